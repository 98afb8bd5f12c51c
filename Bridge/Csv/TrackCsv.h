#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "Bridge/Csv/CsvWriter.h"
#include "Core/Data/BeamSpot.h"
#include "Core/Data/Hits.h"
#include "Core/Data/Tracks.h"

namespace bt {

/// The table `event,track,layer,hit`, with one row for each hit on a track. `track` counts within the event,
/// and `hit` within the event's hits on that layer.
class TrackCsvFile : public CsvWriter {
public:
  static constexpr const char* usualName = "tracks.csv";

  explicit TrackCsvFile(const std::string& path);

  /// Throws InputError if a track names a hit that its event lacks.
  void append(std::span<const std::uint64_t> eventNumbers, const HitLists& tracks, const Hits& hits);
};

/// The table `event,track,charge,pt,eta,phi,d0,z0,hits,chi2`, with one row for each track.
class TrackParameterFile : public CsvWriter {
public:
  static constexpr const char* usualName = "track_parameters.csv";

  explicit TrackParameterFile(const std::string& path);

  /// For tracks whose point is their perigee. d0 counts from the beam line, which without a beam spot is the
  /// z axis; z0 is the perigee's z.
  void append(std::span<const std::uint64_t> eventNumbers, const Tracks& tracks, const BeamSpot* beamSpot);
};

}  // namespace bt

#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "Bridge/MkFit/FileHeader.h"
#include "Core/Data/BeamSpot.h"
#include "Core/Data/Hits.h"
#include "Core/Data/Particles.h"
#include "Core/Data/Tracks.h"

namespace bt::mkfit {

namespace detail {
class InputFile;
}

/// Consecutive events of a file, in mm. A product whose section the file lacks has no rows.
struct Events {
  Particles particles;
  Hits hits;  ///< layer by layer, in the file's order
  HitTruth hitTruth;
  Seeds seeds;
  Tracks tracks;
  BeamSpot beamSpot;
};

/// Reads mkFit's binary event files, in any order and from any number of threads. A file that is foreign,
/// truncated or corrupt throws InputError, which names the file, the event and the byte.
class EventReader {
public:
  /// Checks the header and finds where each event starts.
  explicit EventReader(const std::string& path);

  const FileHeader& header() const { return header_; }
  std::int64_t events() const { return std::ssize(starts_) - 1; }
  std::int64_t largestEventBytes() const { return largestEventBytes_; }

  Events read(std::int64_t first, int count) const;

  /// One event as it is stored, unchecked.
  std::vector<std::byte> storedBytes(std::int64_t event) const;

private:
  void indexEvents(std::int64_t start, int count);
  void checkRange(std::int64_t first, int count) const;

  std::shared_ptr<const detail::InputFile> file_;
  FileHeader header_;
  std::vector<std::int64_t> starts_;  // of each event, then the end of the last
  std::int64_t largestEventBytes_ = 0;
};

}  // namespace bt::mkfit

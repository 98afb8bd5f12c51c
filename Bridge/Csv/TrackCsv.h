#pragma once

#include <cstdint>
#include <fstream>
#include <span>
#include <string>
#include <string_view>

#include "Core/Data/Hits.h"
#include "Core/Data/Tracks.h"

namespace bt {

/// Writes the table `event,track,layer,hit`, with one row for each hit on a track. `track` counts within the
/// event, and `hit` within the event's hits on that layer. A failed write throws Error.
class TrackCsvFile {
public:
  explicit TrackCsvFile(const std::string& path);

  /// Throws InputError if a track names a hit that its event lacks.
  void append(std::span<const std::uint64_t> eventNumbers, const HitLists& tracks, const Hits& hits);
  /// Copies the rows of another file that this class wrote.
  void appendFile(const std::string& path);
  void close();

private:
  void write(std::string_view text);
  void checkStream() const;

  std::string path_;
  std::ofstream stream_;
};

}  // namespace bt

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "Bridge/MkFit/EventReader.h"
#include "Bridge/TextStream/Descriptor.h"

namespace bt::mkfit {

/// The products of a batch. Each but `hits` may be null, and then its section is empty. Truth is written only
/// if both `particles` and `hitTruth` are there.
struct EventProducts {
  const Hits* hits = nullptr;
  const Particles* particles = nullptr;
  const HitTruth* hitTruth = nullptr;
  const Seeds* seeds = nullptr;
  const Tracks* tracks = nullptr;
  const BeamSpot* beamSpot = nullptr;
};

/// Writes one of mkFit's binary event files, with the sections that the header names. What the format cannot
/// hold throws InputError, and a failed write throws Error.
class EventWriter {
public:
  EventWriter(const std::string& path, const FileHeader& header);

  /// Hits may come in any order. Those of one layer keep theirs.
  void append(const EventProducts& products);
  /// Copies all events of a file that has the same header.
  void append(const EventReader& file);
  /// Until this is done the header counts no events, and readers refuse the file.
  void close();

private:
  void writeHeader();
  void writeEvent(std::span<const std::byte> bytes);
  void write(std::span<const std::byte> bytes);

  FileHeader header_;
  stream::Descriptor file_;
  std::int32_t events_ = 0;
};

/// The oldest version that has room for the header's sections and geometry name.
int oldestVersionFor(const FileHeader& header);

/// Throws InputError if the version is unknown, or cannot hold what the header names.
void check(const FileHeader& header);

}  // namespace bt::mkfit

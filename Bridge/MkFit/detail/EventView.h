#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <vector>

#include "Bridge/MkFit/FileHeader.h"
#include "Bridge/MkFit/detail/Records.h"

namespace bt::mkfit::detail {

/// Stored records. They are copied out one by one, since nothing aligns them.
template <class Record>
struct Records {
  const std::byte* data = nullptr;
  int size = 0;

  const std::byte* address(int index) const { return data + sizeof(Record) * index; }

  Record operator[](int index) const {
    Record record;
    std::memcpy(&record, address(index), sizeof record);
    return record;
  }
};

struct TrackBlock {
  Records<TrackRecord> tracks;
  Records<HitReference> references;  ///< of track 0, of track 1 and so on
  int hits = 0;                      ///< references that are no holes
};

/// The sections of one event. Every count and index in them has been checked.
struct EventView {
  TrackBlock particles;
  Records<StateRecord> trueStates;
  Records<PointRecord> truePoints;
  std::vector<Records<HitRecord>> layers;
  std::vector<int> layerStarts;  ///< the row of each layer's first hit, then the number of hits
  Records<std::uint64_t> masks;
  Records<McHitRecord> mcHits;
  TrackBlock seeds;
  TrackBlock tracks;
  Records<BeamSpotRecord> beamSpot;

  int hits() const { return layerStarts.back(); }
  int rowOf(HitReference hit) const { return layerStarts[hit.layer()] + hit.index(); }
};

/// Where an event lies, for messages.
struct EventPlace {
  std::string path;
  std::int64_t event;
  std::int64_t start;

  /// Throws InputError for a fault this many bytes into the event.
  [[noreturn]] void fail(std::int64_t offset, const std::string& cause) const;
};

/// The view points into `bytes`, which start with the event's size.
EventView viewEvent(std::span<const std::byte> bytes, const FileHeader& header, const EventPlace& place);

}  // namespace bt::mkfit::detail

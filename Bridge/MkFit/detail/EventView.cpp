#include "Bridge/MkFit/detail/EventView.h"

#include "Core/Base/Error.h"

namespace bt::mkfit::detail {
namespace {

class EventParser {
public:
  EventParser(std::span<const std::byte> bytes, const EventPlace& place)
      : begin_{bytes.data()}, next_{begin_}, end_{begin_ + bytes.size()}, place_{&place} {}

  EventView parse(const FileHeader& header) {
    integer("the event's size");
    EventView event;
    event.particles = trackBlock("particles");
    if (header.has(Section::trueStates)) {
      event.trueStates = counted<StateRecord>("true states");
    }
    if (header.has(Section::truePoints)) {
      event.truePoints = counted<PointRecord>("true points");
    }
    parseLayers(event, header.layers);
    if (header.has(Section::hitMasks)) {
      event.masks = records<std::uint64_t>(event.hits(), "hit masks", next_);
    }
    event.mcHits = counted<McHitRecord>("MC hits");
    if (header.has(Section::seeds)) {
      event.seeds = trackBlock("seeds");
    }
    if (header.has(Section::tracks)) {
      event.tracks = trackBlock("tracks");
    }
    if (header.has(Section::beamSpot)) {
      event.beamSpot = records<BeamSpotRecord>(1, "beam spot", next_);
    }
    if (next_ != end_) {
      fail(next_, "the event's sections end ", end_ - next_, " bytes before its stated size");
    }
    checkTruth(event);
    checkReferences(event, event.particles, "a particle");
    checkReferences(event, event.seeds, "a seed");
    checkReferences(event, event.tracks, "a track");
    return event;
  }

private:
  template <class... Parts>
  [[noreturn]] void fail(const std::byte* at, const Parts&... cause) const {
    place_->fail(at - begin_, concat(cause...));
  }

  template <class Record>
  Records<Record> records(std::int64_t count, const char* what, const std::byte* countedAt) {
    if (count < 0 || count > (end_ - next_) / static_cast<std::int64_t>(sizeof(Record))) {
      fail(countedAt, count, " ", what, " do not fit in the ", end_ - next_, " bytes left of the event");
    }
    const Records<Record> found{next_, static_cast<int>(count)};
    next_ = found.address(found.size);
    return found;
  }

  int integer(const char* what) {
    if (end_ - next_ < 4) {
      fail(next_, "the event ends before ", what);
    }
    return records<std::int32_t>(1, what, next_)[0];
  }

  template <class Record>
  Records<Record> counted(const char* what) {
    const std::byte* at = next_;
    return records<Record>(integer(what), what, at);
  }

  TrackBlock trackBlock(const char* what) {
    const std::byte* start = next_;
    const int count = integer(what);
    const int statedBytes = integer(what);
    TrackBlock block;
    block.tracks = records<TrackRecord>(count, what, start);
    std::int64_t references = 0;
    for (int track = 0; track < count; ++track) {
      const int length = block.tracks[track].lastReference + 1;
      if (length < 0) {
        fail(block.tracks.address(track), "number ", track, " of the ", what, " has ", length, " hits");
      }
      references += length;
    }
    block.references = records<HitReference>(references, "hit references", next_);
    if (next_ - start != statedBytes) {
      fail(start, "the ", what, " take ", next_ - start, " bytes, but their block states ", statedBytes);
    }
    return block;
  }

  void parseLayers(EventView& event, int layers) {
    const std::byte* at = next_;
    if (const int stated = integer("the hits"); stated != layers) {
      fail(at, "the event has ", stated, " layers, but the header has ", layers);
    }
    event.layerStarts.push_back(0);
    for (int layer = 0; layer < layers; ++layer) {
      event.layers.push_back(counted<HitRecord>("hits"));
      event.layerStarts.push_back(event.layerStarts.back() + event.layers.back().size);
    }
  }

  void checkTruth(const EventView& event) const {
    for (const Records<HitRecord>& hits : event.layers) {
      for (int hit = 0; hit < hits.size; ++hit) {
        if (const int id = hits[hit].mcHit; id >= event.mcHits.size) {
          fail(hits.address(hit), "a hit names MC hit ", id, ", but there are ", event.mcHits.size);
        }
      }
    }
    const int particles = event.particles.tracks.size;
    for (int id = 0; id < event.mcHits.size; ++id) {
      if (const int particle = event.mcHits[id].particle; particle >= particles) {
        fail(event.mcHits.address(id), "an MC hit names particle ", particle, ", but there are ", particles);
      }
    }
  }

  void checkReferences(const EventView& event, TrackBlock& block, const char* owner) const {
    for (int i = 0; i < block.references.size; ++i) {
      const HitReference hit = block.references[i];
      if (hit.index() < 0) {
        continue;
      }
      if (hit.layer() < 0 || hit.layer() >= std::ssize(event.layers) ||
          hit.index() >= event.layers[hit.layer()].size) {
        fail(block.references.address(i), owner, " names hit ", hit.index(), " of layer ", hit.layer(),
             ", which does not exist");
      }
      ++block.hits;
    }
  }

  const std::byte* begin_;
  const std::byte* next_;
  const std::byte* end_;
  const EventPlace* place_;
};

}  // namespace

void EventPlace::fail(std::int64_t offset, const std::string& cause) const {
  throw InputError(concat(path, ": event ", event, ", byte ", start + offset, ": ", cause));
}

EventView viewEvent(std::span<const std::byte> bytes, const FileHeader& header, const EventPlace& place) {
  return EventParser{bytes, place}.parse(header);
}

}  // namespace bt::mkfit::detail

#include "Core/TrackSelection/detail/Lists.h"

#include "Core/Base/Error.h"
#include "Core/Compute/Primitives.h"

namespace bt::detail::selection {
namespace {

template <class T, class AnyTracks, class ToSpan>
FitColumns<T> fitColumnsOf(AnyTracks& tracks, ToSpan toSpan) {
  FitColumns<T> columns{
      toSpan(tracks.x),        toSpan(tracks.y),       toSpan(tracks.z),    toSpan(tracks.phi),
      toSpan(tracks.cotTheta), toSpan(tracks.qOverPt), toSpan(tracks.chi2), {}};
  for (int i = 0; i < 15; ++i) {
    columns.covariance[i] = toSpan(tracks.covariance[i]);
  }
  return columns;
}

TrackWriter resetColumns(Queue& queue, Tracks& tracks, std::int64_t entries) {
  const int rows = tracks.size();
  const auto fresh = [&](auto& column) { return column.reset(queue, rows); };
  return {resetFitColumns(queue, tracks, rows),
          fresh(tracks.score),
          fresh(tracks.holes),
          fresh(tracks.seed),
          fresh(tracks.seedHits),
          fresh(tracks.algorithm),
          tracks.hitOffsets.reset(queue, rows + 1),
          tracks.hit.reset(queue, entries)};
}

void checkEvents(const Product& tracks, int events) {
  if (tracks.events() != events) {
    throw Error(concat("hits of ", events, " events came with tracks of ", tracks.events()));
  }
}

}  // namespace

LinkedLists::LinkedLists(Queue& queue, const HitLists& lists, const Hits& hits)
    : offsets_{lists.hitOffsets.on(queue)},
      rows_{queue.allocate<int>(lists.hit.size())},
      event_{queue.allocate<int>(lists.size())} {
  checkEvents(lists, hits.events());
  auto strays = queue.zeros<int>(1);
  expandOffsets(queue, lists.offsets.on(queue), event_);
  queue.launch(lists.size(),
               LinkLists{offsets_, lists.hit.on(queue), event_, hits.offsets.on(queue), rows_, strays});
  if (queue.read(strays.span(), 0) != 0) {
    throw InputError("a track names a hit that its event lacks; was it made from other hits?");
  }
}

TrackReader readerOf(Queue& queue, const Tracks& tracks) {
  const auto onDevice = [&](const auto& column) { return column.on(queue); };
  return {fitColumnsOf<const float>(tracks, onDevice),
          onDevice(tracks.score),
          onDevice(tracks.holes),
          onDevice(tracks.seed),
          onDevice(tracks.seedHits),
          onDevice(tracks.algorithm),
          onDevice(tracks.hitOffsets),
          onDevice(tracks.hit)};
}

FitColumns<float> resetFitColumns(Queue& queue, Tracks& tracks, int rows) {
  return fitColumnsOf<float>(tracks, [&](Column<float>& column) { return column.reset(queue, rows); });
}

Tracks keepTracks(Queue& queue, const TrackReader& from, const Column<int>& offsets, Span<const int> keep,
                  Span<const int> rejected) {
  const int rows = keep.size();
  auto hitCounts = queue.allocate<int>(rows);
  auto hitSums = queue.allocate<int>(rows + 1);
  auto places = queue.allocate<int>(rows + 1);
  auto keptOffsets = queue.allocate<int>(offsets.size());
  queue.launch(rows, CountKeptHits{from.hitOffsets, keep, rejected, hitCounts});
  prefixSum(queue, hitCounts, hitSums);
  prefixSum(queue, keep, places);
  pickOffsets(queue, places, offsets.on(queue), keptOffsets);

  Tracks kept;
  kept.offsets = queue.download(keptOffsets.span());
  const TrackWriter to = resetColumns(queue, kept, queue.read(hitSums.span(), rows));
  queue.clear(to.hitOffsets.first(1));
  queue.launch(rows, PlaceListEnds{keep, places, hitSums, to.hitOffsets});
  queue.launch(rows, CopyTracks{from, keep, rejected, places, to});
  return kept;
}

Tracks joinTracks(Queue& queue, std::span<const Tracks* const> parts, int events) {
  std::int64_t entries = 0;
  for (const Tracks* part : parts) {
    checkEvents(*part, events);
    entries += part->hit.size();
  }
  std::vector<int> offsets{0};
  std::vector<std::vector<int>> shifts(parts.size());
  for (int event = 0; event < events; ++event) {
    int next = offsets.back();
    for (std::size_t part = 0; part < parts.size(); ++part) {
      const std::span<const int> own = parts[part]->offsets.host();
      shifts[part].push_back(next - own[event]);
      next += own[event + 1] - own[event];
    }
    offsets.push_back(next);
  }

  Tracks joined;
  joined.offsets = offsets;
  const TrackWriter to = resetColumns(queue, joined, entries);
  auto hitCounts = queue.allocate<int>(joined.size());
  std::vector<Buffer<int>> places;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    const Tracks& from = *parts[part];
    const Buffer<int> shift = queue.upload(shifts[part]);
    places.push_back(queue.allocate<int>(from.size()));
    queue.launch(from.size(), PlaceTracks{from.offsets.on(queue), from.hitOffsets.on(queue), shift,
                                          places.back(), hitCounts});
  }
  prefixSum(queue, hitCounts, to.hitOffsets);
  for (std::size_t part = 0; part < parts.size(); ++part) {
    queue.launch(parts[part]->size(), CopyTracks{readerOf(queue, *parts[part]), {}, {}, places[part], to});
  }
  return joined;
}

}  // namespace bt::detail::selection

#include "Core/Tracking/detail/Conversion.h"

#include "Core/Base/Error.h"
#include "Core/Compute/Primitives.h"
#include "Core/Tracking/detail/OutputKernels.h"

namespace bt::detail {
namespace {

/// Fills the offsets and hit lists of `to`, and returns each output row's row in the table.
Buffer<int> writeHitLists(Queue& queue, const TableOutput& from, HitLists& to) {
  const int inputs = from.input.size();
  auto kept = queue.allocate<int>(inputs);
  auto hitCount = queue.allocate<int>(inputs);
  auto outputOfInput = queue.allocate<int>(inputs + 1);
  auto firstHitOfInput = queue.allocate<int>(inputs + 1);
  queue.launch(inputs, MarkKept{from.table.view(), from.rowOfInput, kept, hitCount});
  prefixSum(queue, kept, outputOfInput);
  prefixSum(queue, hitCount, firstHitOfInput);

  auto offsets = queue.allocate<int>(from.input.offsets.size());
  queue.launch(offsets.size(), PickAt{outputOfInput, from.input.offsets.on(queue), offsets});
  to.offsets = queue.download(offsets.span());

  // The records know it too, but are twelve times larger and by now out of the cache.
  auto hitOfRecord = queue.allocate<int>(from.index.places.size());
  invertPermutation(queue, from.index.places, hitOfRecord);

  auto rowOfOutput = queue.allocate<int>(to.size());
  const Span<int> listOffsets = to.hitOffsets.reset(queue, to.size() + 1);
  queue.clear(listOffsets.first(1));
  queue.launch(from.table.size(),
               WriteHitLists{from.table.view(), outputOfInput, firstHitOfInput, hitOfRecord,
                             from.hits.offsets.on(queue), rowOfOutput, listOffsets,
                             to.hit.reset(queue, queue.read(firstHitOfInput.span(), inputs))});
  return rowOfOutput;
}

template <class T, class AnySeeds, class ToSpan>
SeedColumns<T> seedColumns(AnySeeds& seeds, ToSpan toSpan) {
  SeedColumns<T> columns{toSpan(seeds.x),
                         toSpan(seeds.y),
                         toSpan(seeds.z),
                         toSpan(seeds.qOverPt),
                         toSpan(seeds.phi),
                         toSpan(seeds.theta),
                         {},
                         toSpan(seeds.chi2)};
  for (int i = 0; i < 21; ++i) {
    columns.covariance[i] = toSpan(seeds.covariance[i]);
  }
  return columns;
}

}  // namespace

TrackTable linkHitLists(Queue& queue, const HitLists& lists, const Hits& hits, const HitIndex& index,
                        int fewest, int most) {
  if (lists.events() != hits.events()) {
    throw Error(concat("hits of ", hits.events(), " events came with hit lists of ", lists.events()));
  }
  TrackTable table{queue, lists.size(), lists.hit.size() + 1};  // idle lanes read entry 0
  expandOffsets(queue, lists.offsets.on(queue), table.view().event);
  queue.launch(table.size(),
               LinkHits{lists.hitOffsets.on(queue), lists.hit.on(queue), hits.offsets.on(queue), index.places,
                        index.records, index.firstUnsearched(), fewest, most, table.view()});
  return table;
}

SeedColumns<const float> columnsOf(Queue& queue, const Seeds& seeds) {
  return seedColumns<const float>(seeds, [&](const Column<float>& column) { return column.on(queue); });
}

Tracks writeTracks(Queue& queue, const TableOutput& from) {
  Tracks tracks;
  const Buffer<int> rows = writeHitLists(queue, from, tracks);
  const auto fresh = [&](auto& column) { return column.reset(queue, rows.size()); };
  WriteTracks kernel{from.table.view(),
                     rows,
                     from.input.offsets.on(queue),
                     from.algorithm,
                     fresh(tracks.x),
                     fresh(tracks.y),
                     fresh(tracks.z),
                     fresh(tracks.phi),
                     fresh(tracks.cotTheta),
                     fresh(tracks.qOverPt),
                     fresh(tracks.chi2),
                     fresh(tracks.score),
                     fresh(tracks.holes),
                     fresh(tracks.seed),
                     fresh(tracks.seedHits),
                     fresh(tracks.algorithm)};
  for (int i = 0; i < 15; ++i) {
    kernel.covariance[i] = fresh(tracks.covariance[i]);
  }
  queue.launch(rows.size(), kernel);
  return tracks;
}

Seeds writeSeeds(Queue& queue, const TableOutput& from) {
  Seeds seeds;
  const Buffer<int> rows = writeHitLists(queue, from, seeds);
  const auto fresh = [&](auto& column) { return column.reset(queue, rows.size()); };
  queue.launch(rows.size(), WriteSeeds{from.table.view(), rows, seedColumns<float>(seeds, fresh)});
  fill(queue, fresh(seeds.algorithm), from.algorithm);
  return seeds;
}

}  // namespace bt::detail

#include "Core/Transport/detail/Harvesting.h"

#include "Core/Compute/Primitives.h"
#include "Core/Transport/detail/ProductKernels.h"

namespace bt::transport {
namespace {

/// The order of `count` records by the keys that `Rank` gives them. Fills the product's offsets.
template <class Rank>
Buffer<SortKey> sorted(Queue& queue, const Tallies& tallies, int count, int events, Product& product) {
  Buffer<SortKey> keys = queue.allocate<SortKey>(count);
  Buffer<SortKey> merged = queue.allocate<SortKey>(count);
  queue.launch(count, Rank{tallies, keys});
  for (std::int64_t run = 1; run < count; run *= 2) {
    const MergeRuns pass{keys, merged, static_cast<int>(run)};
    queue.launch((count - 1) / pass.chunk() + 1, pass);
    std::swap(keys, merged);
  }
  queue.launch(events + 1, FindEventStarts{keys, product.offsets.reset(queue, events + 1)});
  return keys;
}

CaloHits hitsOf(Queue& queue, const Tallies& tallies, const Tables& tables, Span<const int> particleOffsets,
                std::span<const double> weights) {
  CaloHits hits;
  const int count = tallies.deposits.size();
  const Buffer<SortKey> order = sorted<RankDeposits>(queue, tallies, count, particleOffsets.size() - 1, hits);
  const Buffer<double> eventWeights = queue.upload(weights);
  const auto rows = [&](auto& column) { return column.reset(queue, count); };
  queue.launch(count, WriteHits{tables.geometry().on(queue), tallies, order, particleOffsets, eventWeights,
                                rows(hits.cell), rows(hits.binU), rows(hits.binV), rows(hits.binW),
                                rows(hits.layer), rows(hits.primary), rows(hits.energy), rows(hits.x),
                                rows(hits.y), rows(hits.z), rows(hits.time), rows(hits.weight)});
  return hits;
}

Escapes escapesOf(Queue& queue, const Tallies& tallies, Span<const int> particleOffsets) {
  Escapes escapes;
  const int count = tallies.escapes.size();
  const Buffer<SortKey> order =
      sorted<RankEscapes>(queue, tallies, count, particleOffsets.size() - 1, escapes);
  const auto rows = [&](auto& column) { return column.reset(queue, count); };
  queue.launch(count, WriteEscapes{tallies.escapes, order, particleOffsets, rows(escapes.pdgId),
                                   rows(escapes.primary), rows(escapes.energy), rows(escapes.directionX),
                                   rows(escapes.directionY), rows(escapes.directionZ), rows(escapes.x),
                                   rows(escapes.y), rows(escapes.z), rows(escapes.time)});
  return escapes;
}

EnergySums sumsOf(Queue& queue, const Harvest& harvest, const Tables& tables) {
  const TallyPlan& plan = tables.plan();
  const int events = harvest.starts.size();
  const int bins = tables.config().profile.bins;
  const Buffer<int> firstLayerTally = queue.upload(plan.firstLayerTally);
  const EventSums from{harvest.sums, harvest.starts, firstLayerTally, plan.size, bins};
  EnergySums sums;
  sums.materialNames = plan.materialNames;
  sums.groupNames = plan.groupNames;

  Buffer<int> layerCounts = queue.allocate<int>(events);
  const auto offsets = [&](Column<int>& column) { return column.reset(queue, events + 1); };
  const auto rows = [&](auto& column, std::int64_t each = 1) { return column.reset(queue, events * each); };
  queue.launch(events + 1,
               WriteSums{from, offsets(sums.offsets), offsets(sums.materialOffsets),
                         offsets(sums.profileOffsets), layerCounts, rows(sums.injected), rows(sums.deposited),
                         rows(sums.escaped), rows(sums.abandoned), rows(sums.tracks), rows(sums.leptonSteps),
                         rows(sums.photonSteps), rows(sums.loopers), rows(sums.stuck), rows(sums.outside),
                         rows(sums.materialEnergy, std::ssize(plan.materialNames)),
                         rows(sums.depthEnergy, bins), rows(sums.radiusEnergy, bins)});
  const Span<int> layerOffsets = offsets(sums.layerOffsets);
  prefixSum(queue, layerCounts, layerOffsets);
  const int layers = queue.read(layerOffsets, events);
  queue.launch(events,
               WriteLayers{from, layerOffsets, sums.layerGroup.reset(queue, layers),
                           sums.layerNumber.reset(queue, layers), sums.layerEnergy.reset(queue, layers)});
  return sums;
}

}  // namespace

Showers productsOf(Queue& queue, const Harvest& harvest, const Tables& tables,
                   Span<const int> particleOffsets, std::span<const double> weights) {
  return {hitsOf(queue, harvest.tallies, tables, particleOffsets, weights),
          escapesOf(queue, harvest.tallies, particleOffsets), sumsOf(queue, harvest, tables)};
}

}  // namespace bt::transport

#include "Core/Tracking/detail/HitIndex.h"

#include <bit>

#include "Core/Base/Error.h"
#include "Core/Compute/Primitives.h"

namespace bt::detail {
namespace {

HitColumns columnsOf(Queue& queue, const Hits& hits, int layers) {
  HitColumns columns{hits.layer.on(queue), hits.x.on(queue), hits.y.on(queue), hits.z.on(queue), {}, layers};
  for (int i = 0; i < 6; ++i) {
    columns.covariance[i] = hits.covariance[i].on(queue);
  }
  return columns;
}

/// Two to four cells for each hit, narrow in phi as search windows are. A row is at least about half as high
/// as the windows that the layer's strips and its depth ask for.
GridRecord gridFor(int hitsPerLayer, const LayerRecord& layer, int firstCell) {
  const int bits = std::bit_width(static_cast<unsigned>(hitsPerLayer)) + 1;
  const float height = 2 * sqrt(layer.varianceQ) + 0.5F * layer.halfThickness;
  int qBits = std::max(0, (bits - 4) / 2);
  while (qBits > 0 && static_cast<float>(1 << qBits) * height > layer.qMax - layer.qMin) {
    --qBits;
  }
  return {.firstCell = firstCell, .phiBins = 1 << (bits - qBits), .qBins = static_cast<float>(1 << qBits)};
}

void pack(Queue& queue, const Hits& hits, const DetectorView& detector, HitIndex& index) {
  const Span<const int> cluster{reinterpret_cast<const int*>(hits.cluster.on(queue).data()),
                                hits.cluster.size()};
  queue.launch(hits.x.size(), PackHits{columnsOf(queue, hits, detector.layers.size()), hits.module.on(queue),
                                       cluster, detector, index.places, index.records});
}

}  // namespace

HitIndex packHits(Queue& queue, const Hits& hits, const DetectorView& detector) {
  HitIndex index{.records = queue.allocate<HitRecord>(hits.x.size())};
  pack(queue, hits, detector, index);
  return index;
}

HitIndex indexHits(Queue& queue, const Hits& hits, const DetectorTables& tables, int algorithm,
                   const HitMask* mask, Span<int> invalidCount) {
  if (mask != nullptr && mask->used.size() != hits.size()) {
    throw InputError(concat("a mask for ", mask->used.size(), " hits came with ", hits.size(), " hits"));
  }
  const DetectorView detector = tables.on(queue);
  const Span<const LayerRecord> layers = detector.layers;
  const Span<const LayerRecord> layersOnHost = tables.host().layers;
  const auto offsets = hits.offsets.host();
  std::vector<GridRecord> grids;
  std::int64_t cells = 0;
  for (int event = 0; event < hits.events(); ++event) {
    const int perLayer = (offsets[event + 1] - offsets[event]) / layers.size();
    for (int layer = 0; layer < layers.size(); ++layer) {
      const GridRecord& grid =
          grids.emplace_back(gridFor(perLayer, layersOnHost[layer], static_cast<int>(cells)));
      cells += grid.phiBins * static_cast<std::int64_t>(grid.qBins);
    }
  }

  // Lanes with nothing to look at fetch record 0, so there always is one.
  const int count = hits.size();
  HitIndex index{count > 0 ? queue.allocate<HitRecord>(count) : queue.zeros<HitRecord>(1),
                 queue.allocate<int>(count),
                 queue.allocate<int>(cells + 2),
                 queue.upload(grids),
                 queue.zeros<CoarsestRecord>(std::int64_t{hits.events()} * layers.size()),
                 queue.zeros<int>(1)};
  auto event = queue.allocate<int>(count);
  auto cell = queue.allocate<int>(count);
  const HitColumns columns = columnsOf(queue, hits, layers.size());
  static_assert(std::endian::native == std::endian::little);
  const Span<const int> maskWords{reinterpret_cast<const int*>(hits.mask.on(queue).data()), 2 * count};

  expandOffsets(queue, hits.offsets.on(queue), event);
  queue.launch(count,
               FindHitCells{columns, maskWords, mask != nullptr ? mask->used.on(queue) : Span<const int>{},
                            algorithm, event, layers, index.grids, static_cast<int>(cells), cell,
                            index.coarsest, invalidCount, index.outsideCount});
  groupByKey(queue, cell, index.cellOffsets, index.places);
  pack(queue, hits, detector, index);
  return index;
}

}  // namespace bt::detail

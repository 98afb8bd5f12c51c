#include "Core/Seeding/detail/PointIndex.h"

#include <bit>

#include "Core/Base/Error.h"
#include "Core/Compute/Primitives.h"
#include "Core/Seeding/detail/StripKernels.h"

namespace bt::detail {
namespace {

void setBeam(EventRecord& record, const BeamSpot& beamSpot, int event) {
  const auto offsets = beamSpot.offsets.host();
  if (event >= beamSpot.events() || offsets[event + 1] != offsets[event] + 1) {
    throw InputError("each event needs one beam spot");
  }
  record.beamX = beamSpot.x.host()[offsets[event]];
  record.beamY = beamSpot.y.host()[offsets[event]];
  record.beamZ = beamSpot.z.host()[offsets[event]];
  record.beamOffset = sqrt(square(record.beamX) + square(record.beamY));
  if (!isFinite(record.beamOffset + record.beamZ)) {
    throw InputError("the beam spot's position is not finite");
  }
}

void sortIntoCells(Queue& queue, Span<const PointRecord> points, PointIndex& index) {
  auto cells = queue.allocate<int>(points.size());
  auto places = queue.allocate<int>(points.size());
  queue.launch(points.size(), FindPointCells{{points, {}, index.events, index.stations}, cells});
  stableGroupByKey(queue, cells, index.cellOffsets, places);
  index.points = queue.allocate<PointRecord>(points.size());
  queue.launch(points.size(), PlacePoints{points, places, index.points});
}

void crossStrips(Queue& queue, const SeedingHits& hits, int maxWindowHits, PointIndex& index,
                 Span<int> counters) {
  const int size = index.points.size();
  auto counts = queue.allocate<int>(size);
  auto offsets = queue.allocate<int>(size + 1);
  queue.launch(size, CrossStrips{hits, index.view(), maxWindowHits, counts, {}, {}, counters});
  prefixSum(queue, counts, offsets);
  auto crossings = queue.allocate<PointRecord>(queue.read(offsets.span(), size));
  queue.launch(size, CrossStrips{hits, index.view(), maxWindowHits, counts, offsets, crossings, counters});
  sortIntoCells(queue, crossings, index);
}

}  // namespace

PointIndex indexPoints(Queue& queue, const SeedingPlan& plan, const Hits& hits, const HitMask* mask,
                       const BeamSpot* beamSpot, Span<int> counters) {
  const int count = hits.size();
  if (mask != nullptr && mask->used.size() != count) {
    throw InputError(concat("a mask for ", mask->used.size(), " hits came with ", count, " hits"));
  }
  const auto offsets = hits.offsets.host();
  std::vector<EventRecord> events(hits.events());
  std::int64_t cells = 0;
  for (int event = 0; event < hits.events(); ++event) {
    // Four to eight cells for each hit of an average layer; seeding layers have more hits than that.
    const int perLayer = (offsets[event + 1] - offsets[event]) / plan.stationOfLayer.size();
    const int bits = static_cast<int>(std::bit_width(static_cast<unsigned>(perLayer))) + 2;
    events[event].firstCell = static_cast<int>(cells);
    events[event].etaBins = 1 << (bits + 1) / 2;
    events[event].phiBins = (1 << bits) / events[event].etaBins;
    cells += std::int64_t{plan.stations.size()} << bits;
    if (beamSpot != nullptr) {
      setBeam(events[event], *beamSpot, event);
    }
  }
  PointIndex index{{}, queue.allocate<int>(cells + 1), queue.upload(events), plan.stations.on(queue)};

  SeedingHits columns{hits.layer.on(queue), hits.x.on(queue), hits.y.on(queue), hits.z.on(queue), {}};
  for (int element = 0; element < 6; ++element) {
    columns.covariance[element] = hits.covariance[element].on(queue);
  }
  static_assert(std::endian::native == std::endian::little);
  const Span<const int> maskWords{reinterpret_cast<const int*>(hits.mask.on(queue).data()), 2 * count};
  const Span<const int> stationOfLayer = plan.stationOfLayer.on(queue);
  auto flags = queue.allocate<int>(count);
  auto rows = queue.allocate<int>(count);
  auto eventOfHit = queue.allocate<int>(count);
  queue.launch(count,
               FlagSeedingHits{columns, maskWords, mask != nullptr ? mask->used.on(queue) : Span<const int>{},
                               plan.config.algorithm, square(plan.config.maxHitError), stationOfLayer,
                               index.stations, flags, counters});
  auto points = queue.allocate<PointRecord>(compact(queue, flags, rows));
  expandOffsets(queue, hits.offsets.on(queue), eventOfHit);
  queue.launch(points.size(), MakePoints{columns, rows, eventOfHit, stationOfLayer, index.stations,
                                         plan.scattering.on(queue), index.events, points});
  sortIntoCells(queue, points, index);
  if (plan.cuts.slides) {
    crossStrips(queue, columns, plan.cuts.maxWindowHits, index, counters);
  }
  return index;
}

}  // namespace bt::detail

#include "Core/Reconstruction/Clustering.h"

#include "Core/Base/Error.h"
#include "Core/Compute/Primitives.h"
#include "Core/Reconstruction/detail/ClusterKernels.h"

namespace bt {

void checkTowers(const ClusteringConfig& config) {
  if (!(config.towerEta >= 0.001) || config.phiTowers > 10'000) {
    throw InputError("towers are at least 0.001 wide in eta, and at most 10,000 in phi");
  }
  if (config.reach < 1 || config.reach > (config.phiTowers - 1) / 2) {
    throw InputError(
        concat("a reach of ", config.reach, " does not fit ", config.phiTowers, " towers in phi"));
  }
}

CaloClusters findClusters(Queue& queue, const CaloHits& hits, const ClusteringConfig& config) {
  using namespace detail;
  checkTowers(config);
  const int events = hits.events();
  const int rows = hits.energy.size();
  const Span<const int> offsets = hits.offsets.on(queue);
  const TowerGrid grid{config.towerEta, config.phiTowers};

  Buffer<int> numbers = queue.allocate<int>(rows);
  queue.launch(rows, FindTowers{grid, hits.x.on(queue), hits.y.on(queue), hits.z.on(queue), numbers});
  Buffer<Tower> slots = queue.zeros<Tower>(std::int64_t{slotsPerHit} * rows);
  Buffer<int> earlierHit = queue.allocate<int>(rows);
  const TowerTables towers{offsets, slots};
  queue.launch(events, SumTowers{towers, numbers, hits.energy.on(queue), earlierHit});

  Buffer<int> isSeed = queue.allocate<int>(slots.size());
  Buffer<int> seedsBefore = queue.allocate<int>(std::int64_t{slots.size()} + 1);
  queue.launch(slots.size(), MarkSeeds{grid, towers, config.seedEnergy / config.energyScale, isSeed});
  prefixSum(queue, isSeed, seedsBefore);
  const int count = queue.read(seedsBefore.span(), slots.size());
  Buffer<Tower> seeds = queue.allocate<Tower>(count);
  queue.launch(slots.size(), ListSeeds{slots, seedsBefore, seeds});

  CaloClusters made;
  const Span<int> seedOffsets = made.offsets.reset(queue, events + 1);
  pickOffsets(queue, seedsBefore, offsets, seedOffsets, slotsPerHit);
  queue.launch(count,
               MeasureClusters{config, grid, towers, seedOffsets, seeds, earlierHit, hits.energy.on(queue),
                               hits.primary.on(queue), made.energy.reset(queue, count),
                               made.eta.reset(queue, count), made.phi.reset(queue, count),
                               made.purity.reset(queue, count), made.particle.reset(queue, count)});
  return made;
}

}  // namespace bt

#include <algorithm>

#include "Core/Tracking/IterationConfig.h"

namespace bt {
namespace {

/// The layers on one side of z = 0. Barrels keep their order in r, and discs theirs in |z|.
RegionPlan planForSide(const Detector& detector, float side) {
  const auto& layers = detector.layers;
  const auto farEnd = [&](int index) {
    return std::max(side * layers[index].zMin, side * layers[index].zMax);
  };
  std::vector<int> barrels;
  std::vector<int> discs;
  for (int index = 0; index < std::ssize(layers); ++index) {
    if (layers[index].kind == LayerKind::barrel) {
      barrels.push_back(index);
    } else if (farEnd(index) > 0) {
      discs.push_back(index);
    }
  }
  std::ranges::stable_sort(barrels, {}, [&](int index) { return layers[index].rMin + layers[index].rMax; });
  std::ranges::stable_sort(discs, {}, farEnd);

  // A disc comes before a barrel only if it lies inside it.
  RegionPlan plan;
  auto disc = discs.begin();
  for (const int barrel : barrels) {
    for (; disc != discs.end() && farEnd(*disc) < farEnd(barrel) && layers[*disc].rMin < layers[barrel].rMin;
         ++disc) {
      plan.layers.push_back(*disc);
    }
    plan.layers.push_back(barrel);
  }
  plan.layers.insert(plan.layers.end(), disc, discs.end());
  return plan;
}

}  // namespace

IterationConfig genericIteration(const Detector& detector) {
  IterationConfig iteration;
  iteration.seedCleaner = "shared_hits";
  iteration.seedPartitioner = "z_sign";
  iteration.preFitFilter = "min_hits";
  iteration.duplicateCleaner = "shared_hits";
  iteration.regions = {planForSide(detector, -1), planForSide(detector, 1)};
  for (const int side : {0, 1}) {
    if (iteration.regions[side].layers.empty()) {  // a detector on one side only
      iteration.regions[side] = iteration.regions[1 - side];
    }
  }
  return iteration;
}

}  // namespace bt

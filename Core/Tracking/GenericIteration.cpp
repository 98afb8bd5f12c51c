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

bool hasDeepOrInterleavedLayers(const Detector& detector) {
  constexpr float thickestSensor = 2;  // mm
  for (const Layer& layer : detector.layers) {
    const bool barrel = layer.kind == LayerKind::barrel;
    const auto cutsThrough = [&](const Layer& disc) {
      return disc.kind == LayerKind::endcap && disc.zMin > layer.zMin && disc.zMax < layer.zMax &&
             disc.rMax > layer.rMax + thickestSensor;
    };
    if ((barrel ? layer.rMax - layer.rMin : layer.zMax - layer.zMin) > thickestSensor ||
        (barrel && std::ranges::any_of(detector.layers, cutsThrough))) {
      return true;
    }
  }
  return false;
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
  // No one order suits all tracks where layers are deep, or where barrels and discs reach into each other.
  iteration.orderByPath = hasDeepOrInterleavedLayers(detector);
  if (std::ranges::any_of(detector.layers, [](const Layer& layer) { return !layer.modules.empty(); })) {
    iteration.scorer = "local_likelihood";
    iteration.search.holes = 4;  // tracks slip between modules
    iteration.search.consecutiveHoles = 3;
  }
  iteration.backward = iteration.search;
  return iteration;
}

}  // namespace bt

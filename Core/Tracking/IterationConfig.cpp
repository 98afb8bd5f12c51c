#include "Core/Tracking/IterationConfig.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "Core/Base/Error.h"

namespace bt {
namespace {

template <class T>
void checkRange(const std::string& key, T value, std::type_identity_t<T> low, std::type_identity_t<T> high) {
  if (!(value >= low && value <= high)) {
    throw InputError(concat(key, " is ", value, ", but must be from ", low, " to ", high));
  }
}

void checkLayer(const std::string& key, int layer, const Detector& detector) {
  if (layer < 0 || layer >= std::ssize(detector.layers)) {
    throw InputError(concat(key, " names layer ", layer, ", but detector '", detector.name,
                            "' has layers 0 to ", detector.layers.size() - 1));
  }
}

void check(const SearchLimits& limits) {
  checkRange("m_params.maxCandsPerSeed", limits.candidates, 1, maxCandidatesPerSeed);
  checkRange("m_params.maxHolesPerCand", limits.holes, 0, maxLayersPerPlan);
  checkRange("m_params.maxConsecHoles", limits.consecutiveHoles, 0, maxLayersPerPlan);
  checkRange("m_params.chi2Cut_min", limits.chi2, 1e-3F, 1e6F);
  checkRange("m_params.minHitsQF", limits.minHits, 0, 255);
  checkRange("m_params.minPtCut", limits.minPt, 0, 1e6F);
  checkRange("m_params.retrySharedHits", limits.retrySharedHits, 0, maxLayersPerPlan);
  checkRange("m_params.retryMaxLoss", limits.retryLoss, 0, 1e6F);
  checkRange("m_params.scoreWindow", limits.scoreWindow, 0, std::numeric_limits<float>::infinity());
}

void check(const std::string& key, const RegionPlan& plan, const Detector& detector) {
  checkRange("the length of " + key + ".m_layer_plan", std::ssize(plan.layers), 1, maxLayersPerPlan);
  checkRange(key + ".m_fwd_search_pickup", plan.pickup, 0, static_cast<int>(plan.layers.size()) - 1);
  std::set<int> seen;
  for (const int layer : plan.layers) {
    checkLayer(key + ".m_layer_plan", layer, detector);
    if (!seen.insert(layer).second) {
      throw InputError(concat(key, ".m_layer_plan has layer ", layer, " twice"));
    }
  }
}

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

void check(const IterationConfig& iteration, const Detector& detector) {
  checkRange("m_track_algorithm", iteration.algorithm, 0, 63);
  checkRange("sc_fracSharedHits", iteration.seedSharedFraction, 0, 1);
  checkRange("dc_fracSharedHits", iteration.trackSharedFraction, 0, 1);
  check(iteration.search);
  if (iteration.scorer.empty()) {
    throw InputError("m_default_track_scorer_name is empty, but the search needs a scorer");
  }
  checkRange("the length of m_steering_params", std::ssize(iteration.regions), 1, maxRegions);
  if (iteration.regions.size() > 1 && iteration.seedPartitioner.empty()) {
    throw InputError("m_seed_partitioner_name is empty, but there is more than one region");
  }
  for (std::size_t region = 0; region < iteration.regions.size(); ++region) {
    check(concat("m_steering_params[", region, "]"), iteration.regions[region], detector);
  }
  for (const LayerWindow& window : iteration.windows) {
    checkLayer("m_layer_configs", window.layer, detector);
    const std::string key = concat("m_layer_configs, layer ", window.layer, ": m_select_");
    checkRange(key + "max_dphi", window.maxPhi, 0, 3.1416F);
    checkRange(key + "min_dphi", window.minPhi, 0, window.maxPhi);
    checkRange(key + "max_dq (in mm)", window.maxQ, 0, 1e6F);
    checkRange(key + "min_dq (in mm)", window.minQ, 0, window.maxQ);
  }
}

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

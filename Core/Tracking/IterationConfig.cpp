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

void check(const std::string& key, const SearchLimits& limits) {
  checkRange(key + ".maxCandsPerSeed", limits.candidates, 1, maxCandidatesPerSeed);
  checkRange(key + ".maxHolesPerCand", limits.holes, 0, maxLayersPerPlan);
  checkRange(key + ".maxConsecHoles", limits.consecutiveHoles, 0, maxLayersPerPlan);
  checkRange(key + ".chi2Cut_min", limits.chi2, 1e-3F, 1e6F);
  checkRange(key + ".chi2CutOverlap", limits.overlapChi2, 0, 1e6F);
  checkRange(key + ".pTCutOverlap", limits.overlapMinPt, 0, 1e6F);
  checkRange(key + ".minHitsQF", limits.minHits, 0, 255);
  checkRange(key + ".minPtCut", limits.minPt, 0, 1e6F);
  checkRange(key + ".maxClusterSize", limits.maxClusterSize, 0, 1'000'000);
  checkRange(key + ".minChargePerCM", limits.minCharge, 0, 1e9F);
  checkRange(key + ".maxHitsPerWindow", limits.maxWindowHits, 1, 1'000'000);
  checkRange(key + ".retrySharedHits", limits.retrySharedHits, 0, maxLayersPerPlan);
  checkRange(key + ".retryMaxLoss", limits.retryLoss, 0, 1e6F);
  checkRange(key + ".scoreWindow", limits.scoreWindow, 0, std::numeric_limits<float>::infinity());
}

void checkWindowFit(const std::string& key, const std::vector<float>& values) {
  if (!values.empty() && values.size() != 12) {
    throw InputError(concat(key, " has ", values.size(), " numbers, but must have 12 or none"));
  }
  for (const float value : values) {
    checkRange("a number of " + key, value, -1e9F, 1e9F);
  }
}

void check(const std::string& key, const RegionPlan& plan, const Detector& detector) {
  checkRange("the length of " + key + ".m_layer_plan", std::ssize(plan.layers), 1, maxLayersPerPlan);
  const int last = static_cast<int>(plan.layers.size()) - 1;
  checkRange(key + ".m_fwd_search_pickup", plan.pickup, 0, last);
  checkRange(key + ".m_bkw_fit_last", plan.lastFitted, 0, last);
  checkRange(key + ".m_bkw_search_pickup", plan.backwardPickup, -1, maxLayersPerPlan);
  std::set<int> seen;
  for (const int layer : plan.layers) {
    checkLayer(key + ".m_layer_plan", layer, detector);
    if (!seen.insert(layer).second) {
      throw InputError(concat(key, ".m_layer_plan has layer ", layer, " twice"));
    }
  }
}

}  // namespace

void check(const IterationConfig& iteration, const Detector& detector) {
  checkRange("m_track_algorithm", iteration.algorithm, 0, 1000);
  checkRange("sc_fracSharedHits", iteration.seedSharedFraction, 0, 1);
  checkRange("dc_fracSharedHits", iteration.trackSharedFraction, 0, 1);
  const SoftDuplicateCuts& soft = iteration.cleaning.soft;
  const bool rampRises = soft.fullBelowPt > 0 && soft.fullBelowPt < soft.noneAbovePt;
  if (!rampRises) {
    throw InputError("dc_lowPtRampStart must be above 0 and below dc_lowPtRampEnd");
  }
  checkRange("m_backward_fit_min_hits", iteration.fewestHitsKept, -1, 1000);
  check("m_params", iteration.search);
  check("m_backward_params", iteration.backward);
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
    checkRange(key + "min_dq (in mm)", window.minQ, 0, 1e6F);
    checkWindowFit(concat("m_layer_configs, layer ", window.layer, ": m_winpars_fwd"), window.forward);
    checkWindowFit(concat("m_layer_configs, layer ", window.layer, ": m_winpars_bkw"), window.backward);
  }
}

}  // namespace bt

#include "Bridge/TrackingJson/IterationJson.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <map>
#include <numeric>
#include <optional>
#include <set>

#include "Bridge/Framework/FormatVersion.h"
#include "Bridge/Framework/Schema.h"
#include "Bridge/TrackingJson/detail/OlderIterations.h"
#include "Core/Base/Units.h"
#include "Core/Tracking/StandardFunctions.h"

namespace bt {
namespace {

/// Version 1 is mkFit's own layout, so its files need not say so, and ours do not.
constexpr int iterationFormat = 1;

/// Stands for an infinite score window, which JSON cannot spell.
constexpr float noLimit = 1e30F;

/// The shortest decimal form keeps 0.7 mm from becoming 0.0699999988 cm.
double inCm(float mm) {
  return Json{mm}.asDouble() / units::cm;
}

/// An entry of m_layer_configs.
struct StoredWindow {
  std::optional<int> layer;
  float minPhi = LayerWindow{}.minPhi;
  float maxPhi = LayerWindow{}.maxPhi;
  double minQ = inCm(LayerWindow{}.minQ);
  double maxQ = inCm(LayerWindow{}.maxQ);
  std::vector<float> forward{}, backward{};

  bool operator==(const StoredWindow&) const = default;
};

/// An entry of m_steering_params.
struct StoredRegion {
  std::optional<int> number;
  RegionPlan plan;
};

constexpr const char* noEffect = "Has no effect";

/// mkFit's keys that have no effect here. They are checked for their type, and saved again.
struct UnusedKeys {
  struct Limits {
    int seedLayers = 3;
    bool recheckOverlap = false;
    bool hitSelectionV2 = false;

    void describe(Schema& schema) {
      schema.field("nlayers_per_seed", seedLayers, noEffect);
      schema.field("recheckOverlap", recheckOverlap, noEffect);
      schema.field("useHitSelectionV2", hitSelectionV2, noEffect);
    }
  };

  void describeTopLevel(Schema& schema) {
    schema.field("m_iteration_index", index, noEffect);
    schema.field("m_region_order", regionOrder, noEffect).range(0, maxRegions - 1);
    // Only files from mkFit's development have these.
    for (auto& [key, value] : laterNumbers) {
      schema.field(key, value, noEffect);
    }
  }

  void describe(Schema& schema) {
    describeTopLevel(schema);
    schema.field("m_params", search, noEffect);
    schema.field("m_backward_params", backward, noEffect);
  }

  int index = 0;
  std::vector<int> regionOrder;
  Limits search, backward;
  std::map<std::string, std::optional<double>> laterNumbers{{"m_backward_fit_outlier_chi2", {}},
                                                            {"m_backward_fit_max_outliers", {}},
                                                            {"m_backward_fit_outlier_min_pt", {}}};
};

/// An iteration in the shape of mkFit's files.
class StoredIteration {
public:
  StoredIteration(const IterationConfig& iteration, const Detector& detector)
      : plain_{iteration}, detector_{detector} {
    for (SearchLimits* limits : {&plain_.search, &plain_.backward}) {
      limits->scoreWindow = std::min(limits->scoreWindow, noLimit);
    }
    for (const RegionPlan& plan : iteration.regions) {
      regions_.push_back({static_cast<int>(regions_.size()), plan});
    }
    // One window for each layer, so that a patch can name it by the layer's number.
    for (int layer = 0; layer < std::ssize(detector.layers); ++layer) {
      windows_.push_back({.layer = layer});
    }
    for (const LayerWindow& window : iteration.windows) {
      windows_.at(window.layer) = {window.layer,      window.minPhi,  window.maxPhi,  inCm(window.minQ),
                                   inCm(window.maxQ), window.forward, window.backward};
    }
    if (!iteration.unusedKeys.empty()) {
      Schema schema;
      unused_.describe(schema);
      schema.read(parseJson(iteration.unusedKeys, {}));
    }
    if (unused_.regionOrder.size() != regions_.size()) {
      unused_.regionOrder.resize(regions_.size());
      std::iota(unused_.regionOrder.begin(), unused_.regionOrder.end(), 0);
    }
  }

  void describe(Schema& schema) {
    unused_.describeTopLevel(schema);
    schema.field("m_track_algorithm", plain_.algorithm, "Selects seeds and a bit of the hit masks")
        .atLeast(0);
    schema.field("m_seed_cleaner_name", plain_.seedCleaner, "Removes seeds before the search");
    schema.field("m_seed_partitioner_name", plain_.seedPartitioner, "Gives each seed its region");
    schema.field("m_pre_bkfit_filter_name", plain_.preFitFilter, "Removes tracks before the fit");
    schema.field("m_post_bkfit_filter_name", plain_.postFitFilter, "Removes tracks after the fit");
    schema.field("m_duplicate_cleaner_name", plain_.duplicateCleaner, "Removes repeated tracks");
    schema.field("m_default_track_scorer_name", plain_.scorer, "Ranks candidates");
    schema.field("m_final_pick_track_scorer_name", plain_.pickScorer, "Ranks finished candidates");
    schema.field("m_post_bkfit_track_scorer_name", plain_.postFitScorer, "Scores tracks after the fit");
    schema.field("m_duplicate_cleaner_track_scorer_name", plain_.duplicateScorer,
                 "Scores tracks for the duplicate cleaner");
    schema.field("m_requires_seed_hit_sorting", plain_.sortSeedHits, "Sort each seed's hits by layer number");
    schema.field("m_backward_search", plain_.backwardSearch, "Search inwards after the backward fit");
    schema.field("m_backward_drop_seed_hits", plain_.dropSeedHits, "Look for the seed's hits again");
    schema
        .field("m_backward_fit_min_hits", plain_.fewestHitsKept, "Hits that stay when the seed's are dropped")
        .atLeast(-1);
    schema.field("m_order_layers_by_path", plain_.orderByPath,
                 "Visit layers as each seed's helix meets them");
    describeCleaning(schema);
    schema.object("m_params", "Limits of the search", [this](Schema& keys) {
      describe(keys, plain_.search);
      unused_.search.describe(keys);
    });
    schema.object("m_backward_params", "Limits of the backward search", [this](Schema& keys) {
      describe(keys, plain_.backward);
      unused_.backward.describe(keys);
    });
    schema.field("m_n_regions", regionCount_, "The length of m_steering_params");
    schema.list("m_steering_params", regions_, "One plan for each region",
                [this](Schema& keys, StoredRegion& region) { describe(keys, region); });
    schema.list("m_layer_configs", windows_, "Bounds on search windows",
                [this](Schema& keys, StoredWindow& window) { describe(keys, window); });
  }

  /// Throws InputError if keys contradict each other.
  IterationConfig iteration() {
    IterationConfig result = plain_;
    for (SearchLimits* limits : {&result.search, &result.backward}) {
      if (limits->scoreWindow >= noLimit) {
        limits->scoreWindow = std::numeric_limits<float>::infinity();
      }
    }
    Schema schema;
    unused_.describe(schema);
    result.unusedKeys = schema.write().dump();
    result.regions = plans();
    result.windows = windows();
    return result;
  }

private:
  void describeCleaning(Schema& schema) {
    constexpr double widest = 1e3;
    CleaningCuts& cuts = plain_.cleaning;
    schema.field("sc_ptthr_hpt", cuts.hardPt, "Seeds above this are hard").unit("GeV").atLeast(0);
    for (const auto& [name, distance] : {std::pair{"bh", &cuts.barrelHard},
                                         {"eh", &cuts.endcapHard},
                                         {"bl", &cuts.barrelSoft},
                                         {"el", &cuts.endcapSoft}}) {
      schema.field(concat("sc_drmax_", name), distance->angle, "For seed cleaners").range(0, widest);
      schema.field(concat("sc_dzmax_", name), distance->z, "For seed cleaners").unit("cm").range(0, widest);
    }
    schema.field("sc_fracSharedHits", plain_.seedSharedFraction, "For seed cleaners").range(0, 1);
    schema.field("dc_fracSharedHits", plain_.trackSharedFraction, "For duplicate cleaners").range(0, 1);
    schema.field("dc_drth_central", cuts.central, "For duplicate cleaners").range(0, widest);
    schema.field("dc_drth_obarrel", cuts.outerBarrel, "For duplicate cleaners").range(0, widest);
    schema.field("dc_drth_forward", cuts.forward, "For duplicate cleaners").range(0, widest);

    SoftDuplicateCuts& soft = cuts.soft;
    constexpr const char* help = "For the pT-adaptive duplicate cleaner";
    schema.field("dc_fracSharedHitsLowPt", soft.sharedFraction, help).range(-widest, 1);
    schema.field("dc_lowPtRampStart", soft.fullBelowPt, help).unit("GeV");
    schema.field("dc_lowPtRampEnd", soft.noneAbovePt, help).unit("GeV");
    schema.field("dc_lowPtMaxRelDiffInvPt", soft.maxPtDifference, help);
    schema.field("dc_lowPtRequireSameCharge", soft.sameCharge, help);
    schema.field("dc_lowPtMaxD0", soft.maxD0, help).unit("cm");
    schema.field("dc_lowPtMaxDRTimesPt", soft.maxAngleTimesPt, help).unit("GeV");
    schema.field("dc_minUniqueHitsToKeep", soft.ownHitsToStay, help);
    schema.field("dc_minPtUniqueHitsToKeep", soft.hardPt, help).unit("GeV");
  }

  void requireKnownLayer(Schema& schema, const std::function<int()>& layer) const {
    schema.check([this, layer] {
      if (layer() < 0 || layer() >= std::ssize(detector_.layers)) {
        throw InputError(concat("names layer ", layer(), ", but detector '", detector_.name,
                                "' has layers 0 to ", detector_.layers.size() - 1));
      }
    });
  }

  static void describe(Schema& schema, SearchLimits& limits) {
    schema.field("maxCandsPerSeed", limits.candidates, "Candidates kept for a seed")
        .range(1, maxCandidatesPerSeed);
    schema.field("maxHolesPerCand", limits.holes, "Holes on a candidate").range(0, maxLayersPerPlan);
    schema.field("maxConsecHoles", limits.consecutiveHoles, "Holes in a row").range(0, maxLayersPerPlan);
    schema.field("chi2Cut_min", limits.chi2, "A hit is compatible below this").above(0);
    schema.field("chi2CutOverlap", limits.overlapChi2, "The same for a second hit on a layer").atLeast(0);
    schema.field("pTCutOverlap", limits.overlapMinPt, "Softer candidates take no second hit")
        .unit("GeV")
        .atLeast(0);
    schema.field("minHitsQF", limits.minHits, "For track filters").atLeast(0);
    schema.field("minPtCut", limits.minPt, "Softer candidates stop").unit("GeV").atLeast(0);
    schema.field("maxClusterSize", limits.maxClusterSize, "Strip hits of so many rows are not taken")
        .atLeast(0);
    schema.field("minChargePerCM", limits.minCharge, "Hits with less charge are not taken").atLeast(0);
    schema.field("maxHitsPerWindow", limits.maxWindowHits, "Hits that a candidate tries on a layer")
        .atLeast(1);
    schema.field("scoreWindow", limits.scoreWindow, "How far a candidate may trail the best").atLeast(0);
    schema.field("bestHit", limits.bestHit, "Follow one candidate, with the hit of lowest chi2");
    schema.field("retrySharedHits", limits.retrySharedHits, "Shared hits that make a track search again")
        .atLeast(0);
    schema.field("retryMaxLoss", limits.retryLoss, "Most score that a track gives up to stop sharing")
        .atLeast(0);
  }

  void describe(Schema& schema, StoredRegion& region) const {
    schema.field("m_region", region.number, "The position of this entry");
    schema.list("m_layer_plan", region.plan.layers, "Layers in the order of the search",
                [this](Schema& keys, int& layer) {
                  keys.field("m_layer", layer, "Layer number").required();
                  requireKnownLayer(keys, [&layer] { return layer; });
                });
    schema.field("m_fwd_search_pickup", region.plan.pickup, "The search starts after this position")
        .atLeast(0);
    schema.field("m_bkw_fit_last", region.plan.lastFitted, "The backward fit ends at this position")
        .atLeast(0);
    schema.field("m_bkw_search_pickup", region.plan.backwardPickup, "The backward search starts before it")
        .range(-1, maxLayersPerPlan);
    schema.field("m_track_scorer_name", region.plan.scorer, "Overrides the iteration's scorer");
  }

  void describe(Schema& schema, StoredWindow& window) const {
    constexpr double widest = 1e5;
    schema.field("m_layer", window.layer, "Layer number");
    requireKnownLayer(schema, [&window] { return window.layer.value_or(0); });
    schema.field("m_select_min_dphi", window.minPhi, "Least half width in phi").unit("rad").atLeast(0);
    schema.field("m_select_max_dphi", window.maxPhi, "Greatest half width in phi").unit("rad").atLeast(0);
    schema.field("m_select_min_dq", window.minQ, "Least half width in z or r").unit("cm").range(0, widest);
    schema.field("m_select_max_dq", window.maxQ, "Greatest half width in z or r").unit("cm").range(0, widest);
    schema.field("m_winpars_fwd", window.forward, "Fits of the windows and the chi2 cut, outwards");
    schema.field("m_winpars_bkw", window.backward, "The same inwards");
  }

  std::vector<RegionPlan> plans() const {
    if (regionCount_ && *regionCount_ != std::ssize(regions_)) {
      throw InputError(concat("m_n_regions is ", *regionCount_, ", but m_steering_params has ",
                              regions_.size(), " entries"));
    }
    std::vector<RegionPlan> all;
    for (const StoredRegion& region : regions_) {
      if (region.number && *region.number != std::ssize(all)) {
        throw InputError(concat("entry ", all.size(), " of m_steering_params has m_region ", *region.number,
                                "; list the regions in order"));
      }
      all.push_back(region.plan);
    }
    return all;
  }

  std::vector<LayerWindow> windows() const {
    std::vector<LayerWindow> all;
    std::set<int> seen;
    for (const StoredWindow& window : windows_) {
      if (!window.layer) {
        throw InputError(concat("entry ", seen.size(), " of m_layer_configs lacks m_layer"));
      }
      if (!seen.insert(*window.layer).second) {
        throw InputError(concat("m_layer_configs has layer ", *window.layer, " twice"));
      }
      if (window != StoredWindow{.layer = window.layer}) {
        all.push_back({*window.layer, window.minPhi, window.maxPhi,
                       static_cast<float>(window.minQ * units::cm),
                       static_cast<float>(window.maxQ * units::cm), window.forward, window.backward});
      }
    }
    return all;
  }

  IterationConfig plain_;  // the keys that need no conversion
  const Detector& detector_;
  UnusedKeys unused_;
  std::optional<int> regionCount_;
  std::vector<StoredRegion> regions_;
  std::vector<StoredWindow> windows_;
};

template <class Function>
void checkFunctionName(const Json& object, const std::string& key, const Catalogs& catalogs) {
  const Json* name = object.isObject() ? object.find(key) : nullptr;
  if (name == nullptr || name->isNull() || name->asString().empty()) {
    return;
  }
  try {
    catalogs.at<Function>(name->asString());
  } catch (const InputError& error) {
    name->fail(concat(key, ": ", error.what()));
  }
}

/// TrackFinder would refuse these names too, but cannot tell their lines.
void checkFunctionNames(const Json& patch, const Catalogs& catalogs) {
  checkFunctionName<SeedCleaner>(patch, "m_seed_cleaner_name", catalogs);
  checkFunctionName<SeedPartitioner>(patch, "m_seed_partitioner_name", catalogs);
  for (const char* key : {"m_default_track_scorer_name", "m_final_pick_track_scorer_name",
                          "m_post_bkfit_track_scorer_name", "m_duplicate_cleaner_track_scorer_name"}) {
    checkFunctionName<TrackScorer>(patch, key, catalogs);
  }
  checkFunctionName<TrackFilter>(patch, "m_pre_bkfit_filter_name", catalogs);
  checkFunctionName<TrackFilter>(patch, "m_post_bkfit_filter_name", catalogs);
  checkFunctionName<DuplicateCleaner>(patch, "m_duplicate_cleaner_name", catalogs);
  const Json* regions = patch.find("m_steering_params");
  if (regions != nullptr && regions->isList()) {
    for (const Json& region : regions->elements()) {
      checkFunctionName<TrackScorer>(region, "m_track_scorer_name", catalogs);
    }
  } else if (regions != nullptr && regions->isObject()) {
    for (const Json::Member& region : regions->members()) {
      checkFunctionName<TrackScorer>(region.value, "m_track_scorer_name", catalogs);
    }
  }
}

void checkPartitioner(const IterationConfig& iteration, const Detector& detector, const Catalogs& catalogs) {
  if (!iteration.seedPartitioner.empty()) {
    if (const auto& test = catalogs.at<SeedPartitioner>(iteration.seedPartitioner).checkDetector) {
      test(detector);
    }
  }
}

/// As mkFit saves it, with nothing left to a default.
bool isWholeFile(const Json& patch) {
  const auto hasList = [&](const char* key) { return patch.find(key) != nullptr && patch.at(key).isList(); };
  return patch.isObject() && hasList("m_region_order") && hasList("m_steering_params") &&
         hasList("m_layer_configs");
}

Json allKeysOf(const IterationConfig& iteration, const Detector& detector) {
  StoredIteration stored{iteration, detector};
  Schema schema;
  stored.describe(schema);
  return schema.write();
}

/// Leaves out the keys that mkFit's files lack, where they have their plain values.
void erasePlainAdditions(Json& object, const Json& plain) {
  for (const char* key :
       {"m_order_layers_by_path", "sc_fracSharedHits", "scoreWindow", "bestHit", "retrySharedHits",
        "retryMaxLoss", "minChargePerCM", "maxHitsPerWindow", "dc_fracSharedHitsLowPt", "dc_lowPtRampStart",
        "dc_lowPtRampEnd", "dc_lowPtMaxRelDiffInvPt", "dc_lowPtRequireSameCharge", "dc_lowPtMaxD0",
        "dc_lowPtMaxDRTimesPt", "dc_minUniqueHitsToKeep", "dc_minPtUniqueHitsToKeep"}) {
    if (plain.find(key) != nullptr && plain.at(key) == object.at(key)) {
      object.erase(key);
    }
  }
}

}  // namespace

IterationConfig patchIteration(const IterationConfig& base, const Json& given, const Detector& detector,
                               const Catalogs& catalogs) {
  if (given.isNull()) {
    return base;
  }
  checkFormatVersionIfGiven(given, "iteration", iterationFormat);
  const Json patch = detail::withCurrentKeys(given);
  const bool whole = isWholeFile(patch);
  if (whole && patch.at("m_layer_configs").elements().size() != detector.layers.size()) {
    patch.at("m_layer_configs")
        .fail(concat("this iteration is for another geometry: m_layer_configs has ",
                     patch.at("m_layer_configs").elements().size(), " layers, but detector '", detector.name,
                     "' has ", detector.layers.size()));
  }
  StoredIteration stored{whole ? IterationConfig{} : base, detector};
  IterationConfig result;
  Schema schema;
  stored.describe(schema);
  schema.ignore("format");
  schema.check([&] {
    result = stored.iteration();
    check(result, detector);
  });
  schema.read(patch);
  checkFunctionNames(patch, catalogs);
  try {
    checkPartitioner(result, detector, catalogs);
  } catch (const InputError& error) {
    const Json* name = patch.find("m_seed_partitioner_name");
    (name != nullptr ? *name : patch).fail(concat("m_seed_partitioner_name: ", error.what()));
  }
  return result;
}

Json iterationToJson(const IterationConfig& iteration, const Detector& detector) {
  Json json = allKeysOf(iteration, detector);
  json["m_n_regions"] = iteration.regions.size();
  const Json plain = allKeysOf({}, detector);
  erasePlainAdditions(json, plain);
  for (const char* key : {"m_params", "m_backward_params"}) {
    erasePlainAdditions(json[key], plain.at(key));
  }
  return json;
}

}  // namespace bt

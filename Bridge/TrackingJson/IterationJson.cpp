#include "Bridge/TrackingJson/IterationJson.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <set>

#include "Bridge/Framework/Schema.h"
#include "Core/Base/Units.h"
#include "Core/Tracking/StandardFunctions.h"

namespace bt {
namespace {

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

  bool operator==(const StoredWindow&) const = default;
};

/// An entry of m_steering_params.
struct StoredRegion {
  std::optional<int> number;
  RegionPlan plan;
};

/// An iteration in the shape of mkFit's files.
class StoredIteration {
public:
  StoredIteration(const IterationConfig& iteration, const Detector& detector)
      : plain_{iteration}, lastLayer_{static_cast<int>(detector.layers.size()) - 1} {
    plain_.search.scoreWindow = std::min(plain_.search.scoreWindow, noLimit);
    for (const RegionPlan& plan : iteration.regions) {
      regions_.push_back({static_cast<int>(regions_.size()), plan});
    }
    // One window for each layer, so that a patch can name it by the layer's number.
    for (int layer = 0; layer <= lastLayer_; ++layer) {
      windows_.push_back({.layer = layer});
    }
    for (const LayerWindow& window : iteration.windows) {
      windows_.at(window.layer) = {window.layer, window.minPhi, window.maxPhi, inCm(window.minQ),
                                   inCm(window.maxQ)};
    }
  }

  void describe(Schema& schema) {
    schema.field("m_iteration_index", index_, "Has no effect");
    schema.field("m_track_algorithm", plain_.algorithm, "Selects seeds and a bit of the hit masks")
        .range(0, 63);
    schema.field("m_seed_cleaner_name", plain_.seedCleaner, "Removes seeds before the search");
    schema.field("m_seed_partitioner_name", plain_.seedPartitioner, "Gives each seed its region");
    schema.field("m_default_track_scorer_name", plain_.scorer, "Ranks candidates");
    schema.field("m_pre_bkfit_filter_name", plain_.preFitFilter, "Removes tracks before the fit");
    schema.field("m_post_bkfit_filter_name", plain_.postFitFilter, "Removes tracks after the fit");
    schema.field("m_duplicate_cleaner_name", plain_.duplicateCleaner, "Removes repeated tracks");
    schema.field("sc_fracSharedHits", plain_.seedSharedFraction, "For seed cleaners").range(0, 1);
    schema.field("dc_fracSharedHits", plain_.trackSharedFraction, "For duplicate cleaners").range(0, 1);
    schema.object("m_params", "Limits of the search",
                  [this](Schema& keys) { describe(keys, plain_.search); });
    schema.field("m_n_regions", regionCount_, "The length of m_steering_params");
    schema.list("m_steering_params", regions_, "One plan for each region",
                [this](Schema& keys, StoredRegion& region) { describe(keys, region); });
    schema.list("m_layer_configs", windows_, "Bounds on search windows",
                [this](Schema& keys, StoredWindow& window) { describe(keys, window); });
  }

  /// Throws InputError if keys contradict each other.
  IterationConfig iteration() const {
    IterationConfig result = plain_;
    if (result.search.scoreWindow >= noLimit) {
      result.search.scoreWindow = std::numeric_limits<float>::infinity();
    }
    result.regions = plans();
    result.windows = windows();
    return result;
  }

private:
  static void describe(Schema& schema, SearchLimits& limits) {
    schema.field("maxCandsPerSeed", limits.candidates, "Candidates kept for a seed")
        .range(1, maxCandidatesPerSeed);
    schema.field("maxHolesPerCand", limits.holes, "Holes on a candidate").range(0, maxLayersPerPlan);
    schema.field("maxConsecHoles", limits.consecutiveHoles, "Holes in a row").range(0, maxLayersPerPlan);
    schema.field("chi2Cut_min", limits.chi2, "A hit is compatible below this").above(0);
    schema.field("minHitsQF", limits.minHits, "For track filters").atLeast(0);
    schema.field("minPtCut", limits.minPt, "Softer candidates stop").unit("GeV").atLeast(0);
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
                  keys.field("m_layer", layer, "Layer number").range(0, lastLayer_).required();
                });
    schema.field("m_fwd_search_pickup", region.plan.pickup, "The search starts after this position")
        .atLeast(0);
    schema.field("m_track_scorer_name", region.plan.scorer, "Overrides the iteration's scorer");
  }

  void describe(Schema& schema, StoredWindow& window) const {
    constexpr double widest = 1e5;
    schema.field("m_layer", window.layer, "Layer number").range(0, lastLayer_);
    schema.field("m_select_min_dphi", window.minPhi, "Least half width in phi").unit("rad").atLeast(0);
    schema.field("m_select_max_dphi", window.maxPhi, "Greatest half width in phi").unit("rad").atLeast(0);
    schema.field("m_select_min_dq", window.minQ, "Least half width in z or r").unit("cm").range(0, widest);
    schema.field("m_select_max_dq", window.maxQ, "Greatest half width in z or r").unit("cm").range(0, widest);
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
                       static_cast<float>(window.maxQ * units::cm)});
      }
    }
    return all;
  }

  IterationConfig plain_;  // the keys that need no conversion
  int lastLayer_;
  std::optional<int> index_;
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
  checkFunctionName<TrackScorer>(patch, "m_default_track_scorer_name", catalogs);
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

}  // namespace

IterationConfig patchIteration(const IterationConfig& base, const Json& patch, const Detector& detector,
                               const Catalogs& catalogs) {
  if (patch.isNull()) {
    return base;
  }
  StoredIteration stored{base, detector};
  IterationConfig result;
  Schema schema;
  stored.describe(schema);
  schema.check([&] {
    result = stored.iteration();
    check(result, detector);
  });
  schema.read(patch);
  checkFunctionNames(patch, catalogs);
  return result;
}

Json iterationToJson(const IterationConfig& iteration, const Detector& detector) {
  StoredIteration stored{iteration, detector};
  Schema schema;
  stored.describe(schema);
  Json json = schema.write();
  json["m_n_regions"] = iteration.regions.size();
  return json;
}

}  // namespace bt

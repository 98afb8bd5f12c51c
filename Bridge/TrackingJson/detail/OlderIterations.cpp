#include "Bridge/TrackingJson/detail/OlderIterations.h"

#include <algorithm>

namespace bt::detail {
namespace {

/// Null if the key is not there.
Json take(Json& object, const std::string& key) {
  Json value = object.find(key) != nullptr ? object.at(key) : Json{};
  object.erase(key);
  return value;
}

void setUnlessPresent(Json& object, const std::string& key, const Json& value) {
  if (!value.isNull() && object.find(key) == nullptr) {
    object[key] = value;
  }
}

/// All these layouts, and no later one, have a key for each number of a window's fits.
bool isOlder(const Json& file) {
  const Json* windows = file.isObject() ? file.find("m_layer_configs") : nullptr;
  return windows != nullptr && windows->isList() &&
         std::ranges::any_of(windows->elements(), [](const Json& window) {
           return window.isObject() && window.find("c_dp_sf") != nullptr;
         });
}

void updateWindow(Json& window, int layer) {
  Json::List fits;
  for (const std::string quantity : {"c_dp_", "c_dq_", "c_c2_"}) {
    for (const char* term : {"sf", "0", "1", "2"}) {
      fits.push_back(window.at(quantity + term));
      window.erase(quantity + term);
    }
  }
  setUnlessPresent(window, "m_winpars_fwd", Json::list(fits));
  setUnlessPresent(window, "m_layer", layer);
}

/// The cleaners' thresholds stood among the limits of both searches. The outward search's were used.
void moveThresholds(Json& file, const char* search) {
  if (file.find(search) == nullptr || !file.at(search).isObject()) {
    return;
  }
  setUnlessPresent(file[search], "chi2Cut_min", take(file[search], "chi2Cut"));
  for (const std::string key : {"ptthr_hpt", "drmax_bh", "dzmax_bh", "drmax_eh", "dzmax_eh", "drmax_bl",
                                "dzmax_bl", "drmax_el", "dzmax_el"}) {
    setUnlessPresent(file, "sc_" + key, take(file[search], "c_" + key));
  }
  for (const std::string key : {"fracSharedHits", "drth_central", "drth_obarrel", "drth_forward"}) {
    setUnlessPresent(file, "dc_" + key, take(file[search], key));
  }
}

/// Two flags and the algorithm chose the functions. This is how mkFit read them in December 2021.
void nameFunctions(Json& file) {
  constexpr int pixelPair = 6, detachedTriplet = 7, pixelLess = 9;
  const auto takeFlag = [&](const std::string& name) {
    const Json earlier = take(file, "m_require_" + name);
    const Json later = take(file, "m_requires_" + name);
    return later.isNull() ? !earlier.isNull() && earlier.asBool() : later.asBool();
  };
  const bool filtered = takeFlag("quality_filter");
  const bool tight = takeFlag("dupclean_tight");
  const auto algorithm = file.at("m_track_algorithm").asInt();
  const char* before = algorithm == detachedTriplet ? ""
                       : algorithm == pixelPair     ? "phase1:qfilter_n_hits_pixseed"
                       : algorithm == pixelLess     ? "phase1:qfilter_pixelLessFwd"
                                                    : "phase1:qfilter_n_hits";
  const char* after = algorithm == detachedTriplet ? "phase1:qfilter_n_layers"
                      : algorithm == pixelLess     ? "phase1:qfilter_pixelLessBkwd"
                                                   : "";
  setUnlessPresent(file, "m_seed_cleaner_name", tight || !filtered ? "phase1:default" : "");
  setUnlessPresent(file, "m_pre_bkfit_filter_name", filtered ? before : "");
  setUnlessPresent(file, "m_post_bkfit_filter_name", filtered ? after : "");
  setUnlessPresent(file, "m_duplicate_cleaner_name",
                   tight      ? "phase1:clean_duplicates_sharedhits_pixelseed"
                   : filtered ? "phase1:clean_duplicates_sharedhits"
                              : "phase1:clean_duplicates");
  if (file.find("m_steering_params") != nullptr) {
    setUnlessPresent(file, "m_seed_partitioner_name", "phase1:1");
  }
}

}  // namespace

Json withCurrentKeys(Json file) {
  if (!isOlder(file)) {
    return file;
  }
  for (int layer = 0; Json & window : file["m_layer_configs"].elements()) {
    updateWindow(window, layer++);
  }
  moveThresholds(file, "m_params");
  moveThresholds(file, "m_backward_params");
  if (file.find("m_requires_quality_filter") != nullptr || file.find("m_require_quality_filter") != nullptr) {
    nameFunctions(file);
  }
  setUnlessPresent(file, "m_default_track_scorer_name", "phase1:default");
  return file;
}

}  // namespace bt::detail

#include "Core/Tracking/detail/FinderSetup.h"

#include <algorithm>

namespace bt::detail {
namespace {

template <class Entry>
Entry lookUp(const Catalogs& catalogs, const std::string& name) {
  return name.empty() ? Entry{} : catalogs.at<Entry>(name);
}

RegionScorers scorersOf(const RegionPlan& plan, const IterationConfig& config, const Catalogs& catalogs) {
  const std::string& name = plan.scorer.empty() ? config.scorer : plan.scorer;
  const auto& search = catalogs.at<TrackScorer>(name);
  if (!search.apply) {
    throw InputError(concat("the track scorer '", name, "' gives no scores, so it cannot steer a search"));
  }
  const auto forStep = [&](const std::optional<std::string>& own, bool needed) {
    return lookUp<TrackScorer>(catalogs, own && !own->empty() ? *own : needed ? name : "");
  };
  return {search, forStep(config.pickScorer, search.rescores),
          forStep(config.postFitScorer, search.rescores || config.backwardSearch),
          forStep(config.duplicateScorer, false), name};
}

bool hasMaterial(const Detector& detector) {
  return !detector.materialMap.cells.empty() || std::ranges::any_of(detector.layers, [](const Layer& layer) {
    return layer.radiationLengths + layer.xi > 0;
  });
}

WindowRecord recordOf(const LayerWindow& window, bool backward) {
  WindowRecord record{.minPhi = window.minPhi, .maxPhi = window.maxPhi, .maxQ = window.maxQ};
  const bool useBackward = backward ? !window.backward.empty() : window.forward.empty();
  if (const auto& fits = useBackward ? window.backward : window.forward; !fits.empty()) {
    const auto fitAt = [&](std::size_t first, float unit) {
      const float scale = fits.at(first) * unit;
      return WindowRecord::Fit{scale * fits.at(first + 1), scale * fits.at(first + 2),
                               scale * fits.at(first + 3)};
    };
    record.phi = fitAt(0, 1);
    record.q = fitAt(4, static_cast<float>(units::cm));
    record.chi2 = fitAt(8, 1);
  }
  return record;
}

DirectionSetup directionOf(const IterationConfig& config, bool backward, const Detector& detector,
                           const DetectorTables& tables) {
  constexpr float thickestSensor = 2;  // mm
  const SearchLimits& limits = backward ? config.backward : config.search;
  SearchFeatures features{.clusterCuts = limits.maxClusterSize <= 256 || limits.minCharge > 0};
  const DetectorView view = tables.host();
  for (int index = 0; index < view.layers.size(); ++index) {
    const LayerRecord& layer = view.layers[index];
    features.thick |= 2 * layer.halfThickness > thickestSensor;
    features.blindSpots |= layer.gapMax > layer.gapMin || layer.deadRegions > 0;
  }
  features.overlaps = !view.modules.empty() && limits.overlapChi2 > 0 && !limits.bestHit;

  std::vector<WindowRecord> windows(detector.layers.size(), recordOf({}, backward));
  for (const LayerWindow& window : config.windows) {
    windows[window.layer] = recordOf(window, backward);
    features.windowFits |= !window.forward.empty() || !window.backward.empty();
  }
  return {limits, features, windows};
}

}  // namespace

FinderSetup::FinderSetup(const Detector& geometry, const IterationConfig& config, const Catalogs& catalogs)
    : iteration{config},
      detector{geometry},
      tables{detector},
      forward{directionOf(config, false, detector, tables)},
      backward{directionOf(config, true, detector, tables)},
      seedCleaner{lookUp<SeedCleaner>(catalogs, config.seedCleaner)},
      filterBeforeFit{lookUp<TrackFilter>(catalogs, config.preFitFilter)},
      filterAfterFit{lookUp<TrackFilter>(catalogs, config.postFitFilter)},
      duplicateCleaner{lookUp<DuplicateCleaner>(catalogs, config.duplicateCleaner)},
      partitioner{lookUp<SeedPartitioner>(catalogs, config.seedPartitioner)} {
  if (partitioner.regions != 0 && partitioner.regions != std::ssize(config.regions)) {
    throw InputError(concat("the seed partitioner '", config.seedPartitioner, "' makes ", partitioner.regions,
                            " regions, but m_steering_params has ", config.regions.size()));
  }
  std::vector<LayerTraits> layers;
  layers.reserve(detector.layers.size());
  for (const Layer& layer : detector.layers) {
    layers.push_back({layer.kind == LayerKind::barrel, layer.pixel, layer.stereo, layer.subdetector});
  }
  traits = layers;
  std::vector<int> planned;
  std::vector<int> offsets{0};
  std::vector<int> steps;
  int longest = 0;
  for (const RegionPlan& plan : config.regions) {
    scorers.push_back(scorersOf(plan, config, catalogs));
    const int length = static_cast<int>(plan.layers.size());
    const std::size_t first = steps.size();
    steps.resize(first + detector.layers.size(), offsets.back() + plan.pickup + 1);
    for (int position = plan.pickup; position < length && !config.orderByPath; ++position) {
      steps[first + plan.layers[position]] = offsets.back() + position + 1;
    }
    planned.insert(planned.end(), plan.layers.begin(), plan.layers.end());
    offsets.push_back(offsets.back() + length);
    longest = std::max(longest, length);
  }
  plans = planned;
  planOffsets = offsets;
  stepAfterLayer = steps;
  // A layer gives a hit and an overlap at most, and a hole besides if the backward search tries it again.
  const bool overlaps = forward.features.overlaps || backward.features.overlaps;
  mostStopsAdded = longest * (1 + (overlaps ? 1 : 0) + (config.backwardSearch ? 1 : 0));
  withStops = config.backwardSearch || hasMaterial(detector);
}

}  // namespace bt::detail

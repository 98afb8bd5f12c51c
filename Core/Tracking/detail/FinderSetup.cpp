#include "Core/Tracking/detail/FinderSetup.h"

#include <algorithm>

namespace bt::detail {
namespace {

template <class Entry>
Entry lookUp(const Catalogs& catalogs, const std::string& name) {
  return name.empty() ? Entry{} : catalogs.at<Entry>(name);
}

}  // namespace

FinderSetup::FinderSetup(const Detector& geometry, const IterationConfig& config, const Catalogs& catalogs)
    : iteration{config},
      detector{geometry},
      tables{detector},
      cleanSeeds{lookUp<SeedCleaner>(catalogs, config.seedCleaner).apply},
      filterBeforeFit{lookUp<TrackFilter>(catalogs, config.preFitFilter).apply},
      filterAfterFit{lookUp<TrackFilter>(catalogs, config.postFitFilter).apply},
      removeDuplicates{lookUp<DuplicateCleaner>(catalogs, config.duplicateCleaner).apply},
      partitioner{lookUp<SeedPartitioner>(catalogs, config.seedPartitioner)} {
  if (partitioner.regions != 0 && partitioner.regions != std::ssize(config.regions)) {
    throw InputError(concat("the seed partitioner '", config.seedPartitioner, "' makes ", partitioner.regions,
                            " regions, but m_steering_params has ", config.regions.size()));
  }
  std::vector<LayerTraits> layers;
  for (const Layer& layer : detector.layers) {
    layers.push_back({layer.kind == LayerKind::barrel, layer.pixel, layer.stereo, layer.subdetector});
  }
  traits = layers;
  std::vector<WindowRecord> bounds(detector.layers.size(), {0, LayerWindow{}.maxPhi, 0, LayerWindow{}.maxQ});
  for (const LayerWindow& window : config.windows) {
    bounds[window.layer] = {window.minPhi, window.maxPhi, window.minQ, window.maxQ};
  }
  windows = bounds;
  std::vector<int> steps;
  for (const RegionPlan& plan : config.regions) {
    scorers.push_back(catalogs.at<TrackScorer>(plan.scorer.empty() ? config.scorer : plan.scorer));
    plans.emplace_back(plan.layers);
    const int length = plans.back().size();
    longestPlan = std::max(longestPlan, length);
    const std::size_t first = steps.size();
    steps.resize(first + detector.layers.size(), plan.pickup + 1);
    for (int position = plan.pickup; position < length; ++position) {
      steps[first + plan.layers[position]] = position + 1;
    }
  }
  stepAfterLayer = steps;
}

}  // namespace bt::detail

#include "Core/Seeding/SeedingConfig.h"

#include <algorithm>
#include <bit>
#include <set>

#include "Core/Base/Error.h"
#include "Core/Compute/Math.h"

namespace bt {
namespace {

void require(bool holds, const std::string& cause) {
  if (!holds) {
    throw InputError(cause);
  }
}

void checkLayers(const std::vector<int>& layers, const Detector& detector, const std::string& where) {
  for (const int layer : layers) {
    require(layer >= 0 && layer < std::ssize(detector.layers),
            concat(where, " names layer ", layer, ", but ", detector.name, " has layers 0 to ",
                   detector.layers.size() - 1));
    require(std::ranges::count(layers, layer) == 1, concat(where, " names layer ", layer, " twice"));
  }
}

void checkNumbers(const SeedingConfig& config) {
  const auto positive = [](float value) { return isFinite(value) && value > 0; };
  require(positive(config.minPt), "min_pt must be above 0");
  require(positive(config.maxEta) && config.maxEta <= 8, "max_eta must be above 0, and at most 8");
  require(positive(config.maxD0) && positive(config.maxZ0), "max_d0 and max_z0 must be above 0");
  require(positive(config.maxChi2), "max_chi2 must be above 0");
  require(positive(config.materialScale), "material_scale must be above 0");
  require(positive(config.maxHitError), "max_hit_error must be above 0");
  require(config.spareLayers >= 0 && config.spareLayers <= 8, "spare_layers must be from 0 to 8");
  require(config.maxWindowHits >= 1 && config.maxWindowHits <= 8192,
          "max_window_hits must be from 1 to 8192");
  require(config.seedsPerHit >= 1 && config.seedsPerHit <= 64, "seeds_per_hit must be from 1 to 64");
  require(config.maxSharedHits >= 0, "max_shared_hits must not be negative");
  require(config.algorithm >= 0, "algorithm must not be negative");
}

std::vector<int> defaultLayers(const Detector& detector) {
  const bool anyPixels = std::ranges::any_of(detector.layers, &Layer::pixel);
  std::vector<int> layers;
  for (int layer = 0; layer < std::ssize(detector.layers); ++layer) {
    const bool secondSide = layer > 0 && stereoSideOf(detector, layer - 1) == layer;
    if (anyPixels ? detector.layers[layer].pixel : !secondSide) {
      layers.push_back(layer);
    }
  }
  return layers;
}

/// The layers that the line z = z0 + r cotTheta meets, in order, each at that fraction of its thickness.
std::vector<int> crossedLayers(const Detector& detector, const std::vector<int>& layers, float z0,
                               float cotTheta, float depth) {
  std::vector<std::pair<float, int>> crossings;
  for (const int index : layers) {
    const int stereo = stereoSideOf(detector, index);
    const Layer& layer = detector.layers[stereo >= 0 ? stereo : index];
    const bool barrel = layer.kind == LayerKind::barrel;
    const float r = barrel ? layer.rMin + depth * (layer.rMax - layer.rMin)
                           : (layer.zMin + depth * (layer.zMax - layer.zMin) - z0) / cotTheta;
    const float q = barrel ? z0 + r * cotTheta : r;
    const bool inside = barrel ? q >= layer.zMin && q <= layer.zMax : q >= layer.rMin && q <= layer.rMax;
    if (inside && (q <= layer.gapMin || q >= layer.gapMax)) {
      crossings.emplace_back(r, index);
    }
  }
  std::ranges::sort(crossings);
  std::vector<int> crossed;
  crossed.reserve(crossings.size());
  for (const auto& crossing : crossings) {
    crossed.push_back(crossing.second);
  }
  return crossed;
}

void addChoices(const std::vector<int>& crossed, int size, int spare, std::set<LayerCombination>& all) {
  const int among = std::min(size + spare, static_cast<int>(crossed.size()));
  for (unsigned choice = 0; choice < 1U << among; ++choice) {
    if (std::popcount(choice) == size) {
      LayerCombination combination;
      for (int place = 0; place < among; ++place) {
        if ((choice >> place & 1U) != 0) {
          combination.push_back(crossed[place]);
        }
      }
      all.insert(combination);
    }
  }
}

std::set<LayerCombination> fromGeometry(const Detector& detector, const SeedingConfig& config) {
  checkLayers(config.layers, detector, "layers");
  for (const int size : config.sizes) {
    require(size == 3 || size == 4, concat("sizes has ", size, ", but a seed has 3 or 4 layers"));
  }
  const std::vector<int> layers = config.layers.empty() ? defaultLayers(detector) : config.layers;
  constexpr int etaSteps = 200;
  std::set<std::vector<int>> paths;
  for (int step = -etaSteps; step < etaSteps; ++step) {
    const float growth = bt::exp(config.maxEta * (static_cast<float>(step) + 0.5F) / etaSteps);
    for (const float along : {-0.8F, -0.4F, 0.0F, 0.4F, 0.8F}) {
      for (const float depth : {0.2F, 0.5F, 0.8F}) {
        paths.insert(crossedLayers(detector, layers, along * config.maxZ0, (growth - 1 / growth) / 2, depth));
      }
    }
  }
  std::set<LayerCombination> all;
  for (const auto& path : paths) {
    for (const int size : config.sizes) {
      addChoices(path, size, config.spareLayers, all);
    }
  }
  require(!all.empty(), concat("no track from the beam crosses enough of the seeding layers of ",
                               detector.name, "; change layers or sizes"));
  return all;
}

}  // namespace

int stereoSideOf(const Detector& detector, int layer) {
  if (layer + 1 >= std::ssize(detector.layers)) {
    return -1;
  }
  const Layer& mono = detector.layers[layer];
  const Layer& next = detector.layers[layer + 1];
  const bool overlap =
      next.rMin <= mono.rMax && mono.rMin <= next.rMax && next.zMin <= mono.zMax && mono.zMin <= next.zMax;
  return !mono.stereo && !mono.pixel && next.stereo && next.kind == mono.kind && overlap ? layer + 1 : -1;
}

std::vector<LayerCombination> layerCombinations(const Detector& detector, const SeedingConfig& config) {
  checkNumbers(config);
  std::set<LayerCombination> all;
  for (int index = 0; index < std::ssize(config.combinations); ++index) {
    const LayerCombination& combination = config.combinations[index];
    const std::string where = concat("combination ", index);
    require(combination.size() == 3 || combination.size() == 4,
            concat(where, " has ", combination.size(), " layers, but a seed has 3 or 4"));
    checkLayers(combination, detector, where);
    for (std::size_t place = 1; place < combination.size(); ++place) {
      require(detector.layers[combination[place - 1]].rMin < detector.layers[combination[place]].rMax,
              concat(where, " must go from the inside out, but layer ", combination[place],
                     " lies inside layer ", combination[place - 1]));
    }
    all.insert(combination);
  }
  if (all.empty()) {
    all = fromGeometry(detector, config);
  }
  for (const LayerCombination& combination : all) {
    for (const int layer : combination) {
      require(
          layer == 0 || stereoSideOf(detector, layer - 1) != layer,
          concat("layer ", layer, " is a stereo side; name layer ", layer - 1, ", which stands for both"));
    }
  }
  return {all.begin(), all.end()};
}

}  // namespace bt

#include "Core/Seeding/detail/SeedingPlan.h"

#include <algorithm>
#include <map>
#include <set>

#include "Core/Base/Units.h"

namespace bt::detail {
namespace {

/// Null outside the grid.
template <class Cell>
const Cell* cellAt(const RzGrid<Cell>& grid, float r, float z) {
  if (grid.cells.empty() || r >= grid.rMax || z < grid.zMin || z >= grid.zMax) {
    return nullptr;
  }
  const auto bin = [](float fraction, int bins) {
    return std::min(static_cast<int>(fraction * static_cast<float>(bins)), bins - 1);
  };
  return &grid.cells[bin((z - grid.zMin) / (grid.zMax - grid.zMin), grid.zCells) * grid.rCells +
                     bin(r / grid.rMax, grid.rCells)];
}

StationRecord stationFor(const Layer& layer, StationRole role, float maxHitError) {
  const float rMin = std::max(layer.rMin, 1.0F);
  const float rMax = std::max(layer.rMax, rMin);
  const float etaMin = bt::asinh(std::min(layer.zMin / rMin, layer.zMin / rMax));
  const float etaMax = bt::asinh(std::max(layer.zMax / rMin, layer.zMax / rMax));
  const float steepest = std::max(-layer.zMin, layer.zMax) / rMin;
  // Strips that cross at 0.1 rad measure their length some twenty times worse than their width.
  const float longest = role == plainStation ? maxHitError : 20 * layer.sigmaRPhi;
  const float sigmaZ = std::min(layer.sigmaZ, longest) + std::min(layer.sigmaR, longest) * steepest;
  return {rMin,
          rMax,
          layer.zMin,
          layer.zMax,
          etaMin,
          1 / std::max(etaMax - etaMin, 1e-3F),
          square(layer.sigmaRPhi),
          square(sigmaZ),
          role,
          {}};
}

/// (beta p theta0)^2 for a straight track from the origin. Highland's logarithm is taken at 4% of X0.
float scatteringAt(const Detector& detector, const Layer& layer, float eta) {
  const float growth = bt::exp(eta);
  const float cotTheta = (growth - 1 / growth) / 2;
  const float secant = (growth + 1 / growth) / 2;
  const bool barrel = layer.kind == LayerKind::barrel;
  const float middleZ = (layer.zMin + layer.zMax) / 2;
  const float r = barrel ? (layer.rMin + layer.rMax) / 2 : clamp(middleZ / cotTheta, layer.rMin, layer.rMax);
  const float z = barrel ? clamp(r * cotTheta, layer.zMin, layer.zMax) : middleZ;
  float radiationLengths = layer.radiationLengths;
  if (!detector.materialMap.cells.empty()) {
    const MaterialCell* cell = cellAt(detector.materialMap, r, abs(z));
    radiationLengths = cell != nullptr ? cell->radiationLengths : 0;
  }
  return square(0.0136F * 0.88F) * radiationLengths * (barrel ? secant : secant / max(abs(cotTheta), 0.1F));
}

/// Breadth first, so that a node's children follow one another.
std::vector<NodeRecord> treeOf(const std::vector<LayerCombination>& combinations,
                               const std::vector<int>& stationOfLayer, int stations) {
  using Path = std::vector<int>;
  std::map<Path, std::set<int>> next;
  std::set<Path> complete;
  for (const LayerCombination& combination : combinations) {
    Path path;
    for (auto layer = combination.rbegin(); layer != combination.rend(); ++layer) {
      next[path].insert(stationOfLayer[*layer]);
      path.push_back(stationOfLayer[*layer]);
    }
    complete.insert(path);
  }
  std::vector<Path> paths;
  paths.reserve(stations);
  for (int station = 0; station < stations; ++station) {
    paths.push_back({station});
  }
  std::vector<NodeRecord> nodes;
  while (nodes.size() < paths.size()) {
    const Path path = paths[nodes.size()];
    const std::set<int>& children = next[path];
    nodes.push_back({path.back(), static_cast<int>(paths.size()), static_cast<int>(children.size()),
                     complete.contains(path) ? 1 : 0});
    for (const int child : children) {
      paths.push_back(path);
      paths.back().push_back(child);
    }
  }
  return nodes;
}

}  // namespace

SeedingPlan::SeedingPlan(const Detector& detector, const SeedingConfig& settings) : config{settings} {
  check(detector);
  const std::vector<LayerCombination> combinations = layerCombinations(detector, config);
  std::map<int, StationRole> roles;
  for (const LayerCombination& combination : combinations) {
    mostPoints = std::max(mostPoints, static_cast<int>(combination.size()));
    for (const int layer : combination) {
      const int stereo = stereoSideOf(detector, layer);
      roles[layer] = stereo >= 0 ? monoStation : plainStation;
      if (stereo >= 0) {
        roles[stereo] = stereoStation;
        cuts.slides = true;
      }
    }
  }

  std::vector<int> stationOf(detector.layers.size(), -1);
  std::vector<StationRecord> records;
  std::vector<float> material;
  for (const auto& [index, role] : roles) {
    const Layer& layer = detector.layers[index];
    stationOf[index] = static_cast<int>(records.size());
    const StationRecord& station = records.emplace_back(stationFor(layer, role, config.maxHitError));
    for (int bin = 0; bin < scatteringBins; ++bin) {
      const float eta =
          station.etaMin + (static_cast<float>(bin) + 0.5F) / (scatteringBins * station.inverseEtaRange);
      const float back = role == monoStation ? scatteringAt(detector, detector.layers[index + 1], eta) : 0;
      material.push_back(config.materialScale * (scatteringAt(detector, layer, eta) + back));
    }
  }
  const std::vector<NodeRecord> tree = treeOf(combinations, stationOf, static_cast<int>(records.size()));
  for (std::size_t root = 0; root < records.size(); ++root) {
    mostPartners = std::max(mostPartners, tree[root].children);
  }
  stationOfLayer = stationOf;
  stations = records;
  scattering = material;
  nodes = tree;

  const FieldCell* centre = cellAt(detector.fieldMap, 0, 0);
  const float tesla = abs(centre != nullptr ? centre->z : detector.field.central);
  const float growth = bt::exp(config.maxEta);
  cuts.bending = std::max(tesla, 1e-6F) * static_cast<float>(constants::bending);
  cuts.maxInversePt = 1 / config.minPt;
  cuts.maxCurvature = cuts.bending / config.minPt;
  cuts.maxCotTheta = (growth - 1 / growth) / 2;
  cuts.maxD0 = config.maxD0;
  cuts.maxZ0 = config.maxZ0;
  cuts.maxChi2 = config.maxChi2;
  cuts.maxWindowHits = config.maxWindowHits;
}

}  // namespace bt::detail

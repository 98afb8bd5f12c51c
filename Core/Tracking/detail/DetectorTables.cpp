#include "Core/Tracking/detail/DetectorTables.h"

namespace bt::detail {
namespace {

LayerRecord recordOf(const Layer& layer, const LayerWindow& window) {
  const bool barrel = layer.kind == LayerKind::barrel;
  const float inner = barrel ? layer.rMin : layer.zMin;
  const float outer = barrel ? layer.rMax : layer.zMax;
  const float qMin = barrel ? layer.zMin : layer.rMin;
  const float qMax = barrel ? layer.zMax : layer.rMax;
  return {.barrel = barrel ? 1.0F : 0.0F,
          .radiationLengths = layer.radiationLengths,
          .xi = layer.xi,
          .position = (inner + outer) / 2,
          .halfThickness = (outer - inner) / 2,
          .qMin = qMin,
          .qMax = qMax,
          .varianceRPhi = square(layer.sigmaRPhi),
          .varianceQ = square(barrel ? layer.sigmaZ : layer.sigmaR),
          .normalMargin = max((outer - inner) / 2, 5 * (barrel ? layer.sigmaR : layer.sigmaZ)),
          .inverseLength = 1 / (qMax - qMin),
          .minPhi = window.minPhi,
          .maxPhi = window.maxPhi,
          .minQ = window.minQ,
          .maxQ = window.maxQ};
}

}  // namespace

DetectorTables::DetectorTables(const Detector& detector, const std::vector<LayerWindow>& windows)
    : field{detector.field} {
  std::vector<LayerRecord> records;
  records.reserve(detector.layers.size());
  for (const Layer& layer : detector.layers) {
    records.push_back(recordOf(layer, {}));
  }
  for (const LayerWindow& window : windows) {
    records[window.layer] = recordOf(detector.layers[window.layer], window);
  }
  layers = records;
}

}  // namespace bt::detail

#include "Core/Tracking/detail/DetectorTables.h"

#include <algorithm>

namespace bt::detail {
namespace {

LayerRecord recordOf(const Layer& layer, int firstModule, int firstDeadRegion) {
  constexpr float stripAspect = 50;
  const bool barrel = layer.kind == LayerKind::barrel;
  const float inner = barrel ? layer.rMin : layer.zMin;
  const float outer = barrel ? layer.rMax : layer.zMax;
  const float qMin = barrel ? layer.zMin : layer.rMin;
  const float qMax = barrel ? layer.zMax : layer.rMax;
  const float sigmaQ = barrel ? layer.sigmaZ : layer.sigmaR;
  const bool strips = !layer.pixel && !layer.modules.empty() && sigmaQ > stripAspect * layer.sigmaRPhi;
  return {.barrel = barrel ? 1.0F : 0.0F,
          .radiationLengths = layer.radiationLengths,
          .xi = layer.xi,
          .strips = strips ? 1.0F : 0.0F,
          .position = (inner + outer) / 2,
          .halfThickness = (outer - inner) / 2,
          .qMin = qMin,
          .qMax = qMax,
          .varianceRPhi = square(layer.sigmaRPhi),
          .varianceQ = square(sigmaQ),
          .normalMargin = max((outer - inner) / 2, 5 * (barrel ? layer.sigmaR : layer.sigmaZ)),
          .inverseLength = 1 / (qMax - qMin),
          .gapMin = layer.gapMin,
          .gapMax = layer.gapMax,
          .firstDeadRegion = firstDeadRegion,
          .deadRegions = static_cast<int>(layer.deadRegions.size()),
          .firstModule = firstModule,
          .modules = static_cast<int>(layer.modules.size()),
          .pixel = layer.pixel ? 1 : 0,
          .measuresCharge = layer.measuresCharge ? 1 : 0};
}

ModuleRecord recordOf(const SensorModule& module, LayerKind kind) {
  const auto [x, y, z] = module.normal;
  const float sineOfTilt = kind == LayerKind::barrel ? abs(z) : sqrt(dot(x, x, y, y));
  return {.normal = {x, y, z},
          .tilted = sineOfTilt > 0.01F ? 1.0F : 0.0F,
          .centre = {module.centre[0], module.centre[1], module.centre[2]},
          .reach = sqrt(square(max(module.halfWidth, module.farHalfWidth)) + square(module.halfLength))};
}

DeadRecord recordOf(const DeadRegion& region) {
  const float width = region.phiMax - region.phiMin + (region.phiMax < region.phiMin ? 2 * pi<float> : 0);
  return {region.phiMin + width / 2, width / 2, region.qMin, region.qMax};
}

}  // namespace

DetectorTables::DetectorTables(const Detector& detector) : field_{detector.field, detector.fieldMap} {
  std::vector<LayerRecord> layers;
  std::vector<ModuleRecord> modules;
  std::vector<DeadRecord> deadRegions;
  for (const Layer& layer : detector.layers) {
    layers.push_back(recordOf(layer, static_cast<int>(modules.size()), static_cast<int>(deadRegions.size())));
    for (const SensorModule& module : layer.modules) {
      modules.push_back(recordOf(module, layer.kind));
    }
    for (const DeadRegion& region : layer.deadRegions) {
      deadRegions.push_back(recordOf(region));
    }
  }
  layers_ = layers;
  modules_ = modules;
  deadRegions_ = deadRegions;

  if (const auto& map = detector.materialMap; !map.cells.empty()) {
    std::ranges::transform(map.cells, radiationLengths_.reset(std::ssize(map.cells)).begin(),
                           &MaterialCell::radiationLengths);
    std::ranges::transform(map.cells, xi_.reset(std::ssize(map.cells)).begin(), &MaterialCell::xi);
    setScales(materialMap_, map);
    materialMap_.zMin = map.zMin;
  }
}

template <class ToSpan>
DetectorView DetectorTables::view(ToSpan toSpan) const {
  DetectorView view{toSpan(layers_), toSpan(modules_), toSpan(deadRegions_), field_.view(toSpan),
                    materialMap_};
  view.materialMap.radiationLengths = toSpan(radiationLengths_);
  view.materialMap.xi = toSpan(xi_);
  return view;
}

DetectorView DetectorTables::on(Queue& queue) const {
  return view(
      [&]<class T>(const Column<T>& column) { return column.empty() ? Span<const T>{} : column.on(queue); });
}

DetectorView DetectorTables::host() const {
  return view([](const auto& column) { return column.onHost(); });
}

}  // namespace bt::detail

#include "Core/Tracking/Detector.h"

#include <cmath>

#include "Core/Base/Error.h"
#include "Core/Compute/Math.h"

namespace bt {
namespace {

const char* faultOf(const Layer& layer) {
  if (!std::isfinite(layer.rMin + layer.rMax + layer.zMin + layer.zMax + layer.sigmaRPhi + layer.sigmaR +
                     layer.sigmaZ + layer.radiationLengths + layer.xi + layer.gapMin + layer.gapMax)) {
    return "a value is not finite";
  }
  if (layer.rMin < 0 || layer.rMax < layer.rMin || layer.zMax < layer.zMin) {
    return "its bounds must satisfy 0 <= r_min <= r_max and z_min <= z_max";
  }
  const bool barrel = layer.kind == LayerKind::barrel;
  if (barrel ? layer.zMax == layer.zMin || layer.rMax == 0 : layer.rMax == layer.rMin) {
    return "it has no area";
  }
  if (layer.sigmaRPhi <= 0 || (barrel ? layer.sigmaZ : layer.sigmaR) <= 0 ||
      (barrel ? layer.sigmaR : layer.sigmaZ) < 0) {
    return "its two resolutions along the surface must be positive, and the third not negative";
  }
  if (layer.radiationLengths < 0 || layer.xi < 0) {
    return "its material is negative";
  }
  return layer.gapMax < layer.gapMin ? "its gap ends before it starts" : nullptr;
}

float dotOf(const std::array<float, 3>& a, const std::array<float, 3>& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

const char* faultOf(const SensorModule& module, const Layer& layer) {
  const auto [x, y, z] = module.centre;
  if (!std::isfinite(x + y + z + module.halfWidth + module.farHalfWidth + module.halfLength +
                     module.halfThickness + module.sigmaU)) {
    return "a value is not finite";
  }
  constexpr float axisTolerance = 2e-3F;  // enough for axes written with three decimals
  const bool orthonormal = std::abs(dotOf(module.normal, module.normal) - 1) < axisTolerance &&
                           std::abs(dotOf(module.uAxis, module.uAxis) - 1) < axisTolerance &&
                           std::abs(dotOf(module.normal, module.uAxis)) < axisTolerance;
  if (!orthonormal) {
    return "its normal and its u axis must be unit vectors at right angles";
  }
  if (module.halfWidth <= 0 || module.halfLength <= 0) {
    return "it has no area";
  }
  if (module.farHalfWidth < 0 || module.halfThickness < 0 || module.sigmaU < 0 || module.stripRows < 0) {
    return "a size, its resolution or its number of strip rows is negative";
  }
  constexpr float margin = 1;  // mm
  const float r = std::hypot(x, y);
  if (r < layer.rMin - margin || r > layer.rMax + margin || z < layer.zMin - margin ||
      z > layer.zMax + margin) {
    return "its centre lies outside the layer's bounds";
  }
  return nullptr;
}

const char* faultOf(const DeadRegion& region, const Layer& /*layer*/) {
  constexpr float turn = 2 * pi<float> + 1e-3F;
  const bool inRange = std::abs(region.phiMin) <= turn && std::abs(region.phiMax) <= turn &&
                       region.phiMin - region.phiMax < turn;
  if (!inRange) {
    return "its ends in phi must be from -2 pi to 2 pi, and wrap around once at most";
  }
  return region.qMin <= region.qMax ? nullptr : "it must satisfy q_min <= q_max";
}

template <class Part>
void checkParts(const std::vector<Part>& parts, const char* kind, const Detector& detector,
                std::size_t layer) {
  for (std::size_t index = 0; index < parts.size(); ++index) {
    if (const char* fault = faultOf(parts[index], detector.layers[layer])) {
      throw InputError(
          concat("detector '", detector.name, "', layer ", layer, ", ", kind, " ", index, ": ", fault));
    }
  }
}

const char* faultOf(const MaterialCell& cell) {
  const bool sound =
      std::isfinite(cell.radiationLengths + cell.xi) && cell.radiationLengths >= 0 && cell.xi >= 0;
  return sound ? nullptr : "is negative or not finite";
}

const char* faultOf(const FieldCell& cell) {
  return std::isfinite(cell.z + cell.r) ? nullptr : "is not finite";
}

template <class Cell>
void checkMap(const RzGrid<Cell>& map, const std::string& name) {
  if (map.cells.empty()) {
    return;
  }
  const bool hasArea = map.zMin < map.zMax && map.rMax > 0 && std::isfinite(map.zMax - map.zMin + map.rMax);
  if (!hasArea) {
    throw InputError(name + " needs finite bounds with z_min < z_max and r_max > 0");
  }
  if (map.zCells < 1 || map.rCells < 1 || std::int64_t{map.zCells} * map.rCells != std::ssize(map.cells)) {
    throw InputError(
        concat(name, " has ", map.cells.size(), " values for ", map.zCells, " x ", map.rCells, " cells"));
  }
  for (std::size_t index = 0; index < map.cells.size(); ++index) {
    if (const char* fault = faultOf(map.cells[index])) {
      throw InputError(concat(name, ": cell ", index, " ", fault));
    }
  }
}

void checkLayer(const Detector& detector, std::size_t index) {
  const Layer& layer = detector.layers.at(index);
  if (const char* fault = faultOf(layer)) {
    throw InputError(concat("detector '", detector.name, "', layer ", index, ": ", fault));
  }
  checkParts(layer.modules, "module", detector, index);
  checkParts(layer.deadRegions, "dead region", detector, index);
}

}  // namespace

void check(const Detector& detector) {
  if (detector.layers.empty() || detector.layers.size() > maxLayers) {
    throw InputError(concat("detector '", detector.name, "' has ", detector.layers.size(),
                            " layers; it needs 1 to ", maxLayers));
  }
  for (std::size_t index = 0; index < detector.layers.size(); ++index) {
    checkLayer(detector, index);
  }
  const SolenoidField& field = detector.field;
  if (!std::isfinite(field.central + field.linearZ + field.quadraticZ + field.quadraticR)) {
    throw InputError(concat("detector '", detector.name, "': its field is not finite"));
  }
  if (!std::isfinite(detector.fieldMap.axisX + detector.fieldMap.axisY)) {
    throw InputError(concat("detector '", detector.name, "': the axis of its field map is not finite"));
  }
  checkMap(detector.fieldMap, concat("detector '", detector.name, "': its field map"));
  checkMap(detector.materialMap, concat("detector '", detector.name, "': its material map"));
}

}  // namespace bt

#include "Core/Tracking/Detector.h"

#include <cmath>

#include "Core/Base/Error.h"

namespace bt {
namespace {

const char* faultOf(const Layer& layer) {
  if (!std::isfinite(layer.rMin + layer.rMax + layer.zMin + layer.zMax + layer.sigmaRPhi + layer.sigmaR +
                     layer.sigmaZ + layer.radiationLengths + layer.xi)) {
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
  return nullptr;
}

}  // namespace

void check(const Detector& detector) {
  if (detector.layers.empty() || detector.layers.size() > maxLayers) {
    throw InputError(concat("detector '", detector.name, "' has ", detector.layers.size(),
                            " layers; it needs 1 to ", maxLayers));
  }
  for (std::size_t index = 0; index < detector.layers.size(); ++index) {
    if (const char* fault = faultOf(detector.layers[index])) {
      throw InputError(concat("detector '", detector.name, "', layer ", index, ": ", fault));
    }
  }
  const SolenoidField& field = detector.field;
  if (!std::isfinite(field.central + field.linearZ + field.quadraticZ + field.quadraticR)) {
    throw InputError(concat("detector '", detector.name, "': its field is not finite"));
  }
}

}  // namespace bt

#pragma once

#include <string>
#include <vector>

#include "Core/Compute/Kernel.h"

namespace bt {

enum class LayerKind { barrel, endcap };

/// A box in r and z that holds hits. Tracks are aimed at its middle: a cylinder or a disc. Lengths in mm.
struct Layer {
  LayerKind kind = LayerKind::barrel;
  float rMin = 0;
  float rMax = 0;
  float zMin = 0;
  float zMax = 0;
  /// Resolution of its hits. The simulation smears by it, and search windows allow for it.
  float sigmaRPhi = 0;
  float sigmaR = 0;
  float sigmaZ = 0;
  /// Material of one crossing at normal incidence: x / X0, and the Bethe scale (K / 2) (Z / A) x in GeV.
  float radiationLengths = 0;
  float xi = 0;
};

/// A field along z: Bz = (central + linearZ z + quadraticZ z^2) (1 + quadraticR r^2), in tesla and mm.
struct SolenoidField {
  float central = 0;
  float linearZ = 0;
  float quadraticZ = 0;
  float quadraticR = 0;

  template <class Real>
  BT_KERNEL Real at(Real radiusSquared, Real z) const {
    return (central + z * (linearZ + z * quadraticZ)) * (1.0F + radiusSquared * quadraticR);
  }
};

struct Detector {
  std::string name;
  std::vector<Layer> layers;
  SolenoidField field;
};

inline constexpr int maxLayers = 1024;

/// Throws InputError, naming the layer and the cause, for a detector that cannot be used.
void check(const Detector& detector);

}  // namespace bt

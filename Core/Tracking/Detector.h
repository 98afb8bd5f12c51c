#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "Core/Field/Field.h"

namespace bt {

enum class LayerKind { barrel, endcap };

/// A planar sensor. Its local axes are u, v = normal x u, and the normal. Lengths in mm.
struct SensorModule {
  std::array<float, 3> centre{}, normal{};
  std::array<float, 3> uAxis{};  ///< the precise direction, across the strips
  float halfWidth = 0;           ///< in u, at the edge of lowest v
  float farHalfWidth = 0;        ///< at the other edge; 0 for a rectangle
  float halfLength = 0;
  float halfThickness = 0;
  std::uint32_t id = 0;  ///< the experiment's
  /// Strips that lie end to end along v; those of a trapezoid point at its apex. With 0, the module measures
  /// v with its layer's resolution.
  int stripRows = 0;
  float sigmaU = 0;  ///< resolution along u; 0 for its layer's
};

/// A box in phi and in q (z in a barrel, r in an endcap) where a layer gives no hits. Missing one there is no
/// hole.
struct DeadRegion {
  float phiMin = 0, phiMax = 0, qMin = 0, qMax = 0;
};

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

  int subdetector = 0;  ///< the experiment's number
  bool pixel = false;   ///< else strips, or unknown
  bool stereo = false;  ///< the turned side of double strips
  bool measuresCharge = false;
  float gapMin = 0, gapMax = 0;  ///< a range of q without sensors; none if they are equal
  /// Hits name these by their place. Without any, the layer is an ideal cylinder or disc.
  std::vector<SensorModule> modules{};
  std::vector<DeadRegion> deadRegions{};
};

/// Of one crossing at normal incidence, as in Layer.
struct MaterialCell {
  float radiationLengths = 0, xi = 0;
};

struct Detector {
  std::string name;
  std::vector<Layer> layers;
  SolenoidField field;
  /// If given, stands in for `field`. It is interpolated, and goes on unchanged beyond its edges.
  RzGrid<FieldCell> fieldMap{};
  /// If given, stands in for the layers' own material. It is over |z|, and there is no material outside it.
  RzGrid<MaterialCell> materialMap{};
};

inline constexpr int maxLayers = 1024;

/// Throws InputError, naming the layer and the cause, for a detector that cannot be used.
void check(const Detector& detector);

}  // namespace bt

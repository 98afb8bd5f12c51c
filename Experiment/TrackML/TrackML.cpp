#include "Experiment/TrackML/TrackML.h"

#include <algorithm>
#include <cmath>

#include "Core/Base/Error.h"
#include "Experiment/TrackML/Solenoid.h"

namespace bt::trackml {
namespace {

// Thicknesses and materials are those of ACTS's generic detector, in which the challenge was simulated.

struct Material {
  float radiationLength;  ///< mm
  float xiPerLength;      ///< (K / 2) (Z / A) rho in GeV / mm
};
constexpr float halfK = 0.1535e-4F;  // GeV cm^3 / (mol mm)
constexpr Material silicon{95.7F, halfK * 14 / 28.03F * 2.32F};
constexpr Material beryllium{352.8F, halfK * 4 / 9.012F * 1.848F};

struct Volume {
  int id, layers;
  LayerKind kind;
  bool pixel;
  float silicon;  ///< mm: the support and one sensor
};
constexpr auto barrel = LayerKind::barrel;
constexpr auto endcap = LayerKind::endcap;
constexpr std::array<Volume, 9> volumes{{{8, 4, barrel, true, 1.65F},
                                         {13, 4, barrel, false, 2.25F},
                                         {17, 2, barrel, false, 2.85F},
                                         {9, 7, endcap, true, 1.65F},
                                         {14, 6, endcap, false, 2.75F},
                                         {18, 6, endcap, false, 3.85F},
                                         {7, 7, endcap, true, 1.65F},
                                         {12, 6, endcap, false, 2.75F},
                                         {16, 6, endcap, false, 3.85F}}};

void addMaterial(Layer& layer, const Material& material, float thickness) {
  layer.radiationLengths += thickness / material.radiationLength;
  layer.xi += thickness * material.xiPerLength;
}

float distanceOf(const Layer& layer) {
  return layer.kind == barrel ? layer.rMin : std::abs(layer.zMin);
}

}  // namespace

Detector detectorFrom(std::vector<Layer> layers) {
  // The coil is ATLAS's: 5.3 m long, 2.5 m across, 2 T. The challenge's field is not centred on z = 0:
  // the polynomial of its winning entry (github.com/top-quarks/top-quarks) peaks at z = -165 mm.
  // The way that forward tracks' curvature varies with phi shows the same shift in x and in y.
  constexpr float shift = -165;
  constexpr Solenoid coil{.radius = 1256, .halfLength = 2650, .central = 2, .centreZ = shift};
  Detector detector{.name = "trackml",
                    .layers = {},
                    .field = {.central = static_cast<float>(coil.central)},
                    .fieldMap = fieldMapOf(coil, 1200, 3100)};
  detector.fieldMap.axisX = detector.fieldMap.axisY = shift;
  std::ranges::stable_sort(layers, {}, distanceOf);
  for (const Volume& volume : volumes) {
    const auto belongs = [&](const Layer& layer) {
      return layer.subdetector == volume.id && layer.kind == volume.kind;
    };
    if (const auto count = std::ranges::count_if(layers, belongs); count != volume.layers) {
      throw InputError(concat("TrackML's volume ", volume.id, " has ", volume.layers,
                              volume.kind == barrel ? " barrel layers" : " discs", ", not ", count));
    }
    for (Layer& layer : layers) {
      if (belongs(layer)) {
        layer.pixel = volume.pixel;
        addMaterial(layer, silicon, volume.silicon);
        detector.layers.push_back(layer);
      }
    }
  }
  if (layers.size() != detector.layers.size()) {
    throw InputError(concat("TrackML has ", detector.layers.size(), " layers, not ", layers.size()));
  }
  // The beam pipe and the pixels' support tube count with the nearest layer.
  addMaterial(detector.layers[0], beryllium, 0.8F);
  addMaterial(detector.layers[3], beryllium, 1.8F);
  check(detector);
  return detector;
}

}  // namespace bt::trackml

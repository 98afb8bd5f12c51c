// The layers' bounds are the mkFit team's; a disc's hold those of both ends, which differ by up to 0.3 mm.
// The modules follow CMS's published counts and sizes, and are placed to fill those bounds.

#include "Experiment/Cms/Cms.h"
#include "Experiment/Cms/detail/Assembly.h"
#include "Experiment/Cms/detail/FieldAndMaterial.h"

namespace bt {
namespace {

using namespace detail;

/// CMSSW's numbers.
enum Subdetector { pixelBarrel = 1, pixelDiscs, innerBarrel, innerDiscs, outerBarrel, endcap };

constexpr float innerStripSigmaU = 0.025F;
constexpr double stereoAngle = 0.1;
constexpr double stereoLift = 2.5;
constexpr Sensor pixelSensor{.width = 16.2, .length = 64.8};

struct Bounds {
  float rMin, rMax, zMin, zMax;
};

Layer emptyLayer(Subdetector subdetector, const Bounds& bounds, float sigmaU, double sigmaV) {
  const bool barrel = subdetector == pixelBarrel || subdetector == innerBarrel || subdetector == outerBarrel;
  const bool pixel = subdetector == pixelBarrel || subdetector == pixelDiscs;
  return {.kind = barrel ? LayerKind::barrel : LayerKind::endcap,
          .rMin = bounds.rMin,
          .rMax = bounds.rMax,
          .zMin = bounds.zMin,
          .zMax = bounds.zMax,
          .sigmaRPhi = sigmaU,
          .sigmaR = barrel ? 0 : static_cast<float>(sigmaV),
          .sigmaZ = barrel ? static_cast<float>(sigmaV) : 0,
          .subdetector = subdetector,
          .pixel = pixel,
          .measuresCharge = !pixel};
}

/// On a stereo layer, the sensor is turned and lies behind its mono partner.
void addStrips(Layer& layer, const Sensor& sensor, Placement place) {
  if (layer.stereo) {
    place.stereo = stereoAngle;
    place.lift = stereoLift;
  }
  addModule(layer, sensor, place);
}

/// Ladders of eight modules, at two radii in turn.
Layer pixelCylinder(float rMin, float rMax, int ladders) {
  Layer layer = emptyLayer(pixelBarrel, {rMin, rMax, -267, 267}, pixelSigmaU, pixelSigmaV);
  const double radii[] = {rMin + 0.2, sqrt(square<double>(rMax) - square(pixelSensor.width / 2)) - 0.2};
  for (int ladder = 0; ladder < ladders; ++ladder) {
    for (const double z : centresAlongRod(8, pixelSensor.length, layer.zMin, layer.zMax, 1, 1)) {
      addModule(layer, pixelSensor, {radii[ladder % 2], phiOf(ladder, ladders), z});
    }
  }
  return layer;
}

/// Two rings of blades, turned like a turbine's, with a module on each face. The inner ring is a cone.
Layer pixelDisc(float zMin, float zMax) {
  struct Ring {
    int blades;
    double r, z, cone;
  };
  Layer layer = emptyLayer(pixelDiscs, {45.9F, 160.9F, zMin, zMax}, pixelSigmaU, pixelSigmaV);
  for (const Ring& ring : {Ring{22, 78.3, zMax - 14.1, 12 * degree}, Ring{34, 128.3, zMin + 14.6, 0}}) {
    for (int index = 0; index < 2 * ring.blades; ++index) {
      addModule(layer, pixelSensor,
                {.r = ring.r,
                 .phi = phiOf(index, 2 * ring.blades),
                 .z = ring.z + 4 * alternating(index),
                 .tilt = facingZ - ring.cone,
                 .skew = 20 * degree});
    }
  }
  return layer;
}

/// Strings of skewed modules on both faces of a shell. Along z, the faces take turns.
Layer innerCylinder(const Bounds& bounds, int innerStrings, int outerStrings, bool stereo) {
  constexpr Sensor sensor{.width = 61.4, .length = 116.9, .stripRows = 1};
  Layer layer = emptyLayer(innerBarrel, bounds, innerStripSigmaU, sensor.length / rootOf12);
  layer.stereo = stereo;
  const double radii[] = {bounds.rMin + 4.0, bounds.rMax - 10.5};
  const auto centres =
      centresAlongRod(12, sensor.length, bounds.zMin + 3, bounds.zMax - 3, radii[0], radii[1]);
  for (int row = 0; row < std::ssize(centres); ++row) {
    const int strings = row % 2 == 0 ? innerStrings : outerStrings;
    for (int string = 0; string < strings; ++string) {
      addStrips(layer, sensor,
                {.r = radii[row % 2], .phi = phiOf(string, strings), .z = centres[row], .skew = 9 * degree});
    }
  }
  return layer;
}

/// Rods at two radii in turn, each with twelve modules on its two faces in turn.
Layer outerCylinder(const Bounds& bounds, int rods, bool stereo) {
  constexpr Sensor sensor{.width = 93.7, .length = 186, .stripRows = 1};
  constexpr double face = 3;
  Layer layer = emptyLayer(outerBarrel, bounds, outerStripSigmaU, sensor.length / rootOf12);
  layer.stereo = stereo;
  for (int rod = 0; rod < rods; ++rod) {
    const double r = (bounds.rMin + bounds.rMax) / 2.0 - 0.6 + 16 * alternating(rod);
    const auto centres = centresAlongRod(12, sensor.length, -1082.7, 1082.7, r - face, r + face);
    for (int row = 0; row < std::ssize(centres); ++row) {
      addStrips(layer, sensor, {r + face * alternating(row), phiOf(rod, rods), centres[row]});
    }
  }
  return layer;
}

struct WedgeRing {
  int modules;
  double rMin, rMax;
  double zOffset;  ///< from the middle of its disc or petal
  bool doubleSided;
  float sigmaU = innerStripSigmaU;

  /// Its strips point at the beam, and it overlaps its neighbours by 4% of its width.
  Sensor sensor() const {
    const SinCos<double> half = sinCos(pi<double> / modules);
    const double opening = 2 * 1.04 * half.sin / half.cos;
    return {opening * rMin, rMax - rMin, opening * rMax, 1, sigmaU};
  }
};

/// Adds the rings that lie within the layer. `zShift` gives that of a ring's module.
template <class Rings, class Shift>
void addWedges(Layer& layer, const Rings& rings, Shift zShift) {
  for (const WedgeRing& ring : rings) {
    if (ring.rMin < layer.rMin || (layer.stereo && !ring.doubleSided)) {
      continue;
    }
    for (int index = 0; index < ring.modules; ++index) {
      addStrips(layer, ring.sensor(),
                {.r = (ring.rMin + ring.rMax) / 2,
                 .phi = phiOf(2 * index + 1, 2 * ring.modules),
                 .z = (layer.zMin + layer.zMax) / 2.0 + ring.zOffset + zShift(index, ring.modules),
                 .tilt = facingZ});
    }
  }
}

/// Three rings, with modules on their two faces in turn.
Layer innerDisc(float zMin, bool stereo) {
  constexpr WedgeRing rings[] = {
      {24, 231, 342, 20, true}, {24, 322, 411, 0, true}, {40, 392, 502, -20, false}};
  const Bounds bounds{stereo ? 228 : 229.8F, stereo ? 420 : 504.4F, zMin, zMin + 97};
  // mkFit files without modules have strips of up to this length here.
  Layer layer = emptyLayer(innerDiscs, bounds, innerStripSigmaU, (stereo ? 111 : 138) / rootOf12);
  layer.stereo = stereo;
  addWedges(layer, rings, [](int index, int) { return 8 * alternating(index); });
  return layer;
}

/// Eight front and eight back petals, with up to seven rings on their two faces in turn.
Layer endcapDisc(const Bounds& bounds, bool stereo) {
  constexpr WedgeRing rings[] = {{24, 235, 321, -12, true},
                                 {24, 322, 411, 12, true},
                                 {40, 392.1, 502, -12, false},
                                 {56, 504.2, 620, 12, false, outerStripSigmaU},
                                 {40, 603, 750, -12, true, outerStripSigmaU},
                                 {56, 727, 910, 12, false, outerStripSigmaU},
                                 {80, 888, 1093, -12, false, outerStripSigmaU}};
  // As above, the length is that of the longest strips in files without modules.
  Layer layer = emptyLayer(endcap, bounds, outerStripSigmaU, (stereo ? 222 : 205) / rootOf12);
  layer.stereo = stereo;
  addWedges(layer, rings, [](int index, int modules) {
    const int petal = 8 * (2 * index + 1) / modules;
    return 34 * alternating(petal) + 3 * alternating(index);
  });
  return layer;
}

std::vector<Layer> cylinders() {
  return {pixelCylinder(27.2F, 33.9F, 12),
          pixelCylinder(65.6F, 72.7F, 28),
          pixelCylinder(106.9F, 113.6F, 44),
          pixelCylinder(158.0F, 164.6F, 64),
          innerCylinder({234.5F, 278.8F, -666.7F, 639.3F}, 26, 30, false),
          innerCylinder({234.5F, 278.8F, -666.7F, 639.3F}, 26, 30, true),
          innerCylinder({318.3F, 362.4F, -658.9F, 666.7F}, 34, 38, false),
          innerCylinder({318.3F, 362.4F, -658.9F, 666.7F}, 34, 38, true),
          innerCylinder({398.8F, 440.4F, -664.0F, 652.4F}, 44, 46, false),
          innerCylinder({478.1F, 519.8F, -664.0F, 664.0F}, 52, 56, false),
          outerCylinder({584.1F, 634.3F, -1087.1F, 1087.1F}, 42, false),
          outerCylinder({584.1F, 634.3F, -1087.1F, 1087.1F}, 42, true),
          outerCylinder({668.1F, 717.4F, -1087.0F, 1087.1F}, 48, false),
          outerCylinder({668.1F, 717.4F, -1087.0F, 1087.1F}, 48, true),
          outerCylinder({760.4F, 800.9F, -1083.0F, 1082.9F}, 54, false),
          outerCylinder({848.4F, 888.8F, -1082.9F, 1083.0F}, 60, false),
          outerCylinder({945.4F, 985.7F, -1082.9F, 1082.9F}, 66, false),
          outerCylinder({1060.4F, 1100.6F, -1082.9F, 1082.9F}, 74, false)};
}

std::vector<Layer> discs() {
  std::vector<Layer> layers{pixelDisc(294.4F, 352.1F), pixelDisc(369.4F, 427.0F), pixelDisc(464.5F, 522.1F)};
  for (const float zMin : {743.5F, 873.0F, 1002.5F}) {
    layers.push_back(innerDisc(zMin, false));
    layers.push_back(innerDisc(zMin, true));
  }
  struct Wheel {
    float zMin, zMax, rMin;
    float stereoRMin, stereoRMax, gapMin, gapMax;
  };
  constexpr Wheel wheels[] = {
      {1263.8F, 1373.9F, 233.6F, 233, 761, 420, 599}, {1403.8F, 1514.2F, 233.6F, 233, 761, 420, 599},
      {1543.8F, 1653.9F, 233.6F, 233, 761, 420, 599}, {1683.8F, 1793.9F, 321.1F, 316, 759, 421, 597},
      {1823.7F, 1933.9F, 321.1F, 316, 759, 421, 597}, {1998.7F, 2108.8F, 321.1F, 316, 759, 421, 597},
      {2188.7F, 2298.6F, 392.0F, 599, 759, 0, 0},     {2393.7F, 2503.6F, 392.0F, 599, 759, 0, 0},
      {2608.7F, 2718.8F, 504.1F, 599, 759, 0, 0}};
  for (const Wheel& wheel : wheels) {
    layers.push_back(endcapDisc({wheel.rMin, 1094.1F, wheel.zMin, wheel.zMax}, false));
    layers.push_back(endcapDisc({wheel.stereoRMin, wheel.stereoRMax, wheel.zMin, wheel.zMax}, true));
    layers.back().gapMin = wheel.gapMin;
    layers.back().gapMax = wheel.gapMax;
  }
  return layers;
}

}  // namespace

Detector cmsPhase1() {
  Detector detector{.name = "cms-phase1", .layers = cylinders()};
  closeWithDiscs(detector, discs());
  addCmsFieldAndMaterial(detector);
  return detector;
}

}  // namespace bt

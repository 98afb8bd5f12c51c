// The dimensions are rounded from CMS's layout files in github.com/tkLayout/tkLayout: inner tracker 4.0.4,
// tilted barrel 6.1.6, outer barrel 6.2.7, and double discs 6.1.7 and 6.1.8.

#include <algorithm>
#include <cmath>
#include <span>

#include "Core/Tracking/ModuleOutline.h"
#include "Experiment/Cms/Cms.h"
#include "Experiment/Cms/detail/Assembly.h"
#include "Experiment/Cms/detail/FieldAndMaterial.h"

namespace bt {
namespace {

using namespace detail;

/// CMSSW's numbers.
enum Subdetector { pixelBarrel = 1, pixelDiscs = 2, doubleDiscs = 4, outerBarrel = 5 };

constexpr Sensor narrowPixels{.width = 16.4, .length = 44.2};
constexpr Sensor widePixels{.width = 33, .length = 44.2};

/// The two sensors of an outer module; the first faces the collisions.
struct Stack {
  Sensor first, second;
};

constexpr float pitch100Sigma = 0.029F;
constexpr Stack pixelsAndStrips{{96, 46.944, 0, 32, pitch100Sigma}, {96, 46.944, 0, 2, pitch100Sigma}};
constexpr Stack twoStrips{{91.44, 100.5, 0, 2, outerStripSigmaU}, {91.44, 100.5, 0, 2, outerStripSigmaU}};

/// Takes the layer's bounds and its largest resolutions from its modules.
Layer finished(Layer layer, Subdetector subdetector) {
  layer.subdetector = subdetector;
  layer.pixel = subdetector == pixelBarrel || subdetector == pixelDiscs;
  RzBox box = boundsOf(layer.modules.front());
  float sigmaV = pixelSigmaV;
  layer.sigmaRPhi = pixelSigmaU;
  for (const SensorModule& module : layer.modules) {
    box.include(boundsOf(module));
    layer.sigmaRPhi = std::max(layer.sigmaRPhi, module.sigmaU);
    if (module.stripRows > 0) {
      sigmaV = std::max(sigmaV, static_cast<float>(2.0 * module.halfLength / module.stripRows / rootOf12));
    }
  }
  (layer.kind == LayerKind::barrel ? layer.sigmaZ : layer.sigmaR) = sigmaV;
  constexpr double margin = 0.2;
  layer.rMin = static_cast<float>(box.rMin - margin);
  layer.rMax = static_cast<float>(box.rMax + margin);
  layer.zMin = static_cast<float>(box.zMin - margin);
  layer.zMax = static_cast<float>(box.zMax + margin);
  return layer;
}

/// The two layers that the sensors of outer modules make.
class DoubleLayer {
public:
  explicit DoubleLayer(LayerKind kind) : first_{.kind = kind, .stereo = true}, second_{.kind = kind} {}

  void add(const Stack& stack, double spacing, Placement place) {
    place.lift = -spacing / 2;
    addModule(first_, stack.first, place);
    place.lift = spacing / 2;
    addModule(second_, stack.second, place);
  }

  void addMirrorImages() {
    for (Layer* layer : {&first_, &second_}) {
      const Layer image = mirrored(*layer);
      layer->modules.insert(layer->modules.end(), image.modules.begin(), image.modules.end());
    }
  }

  void appendTo(std::vector<Layer>& layers) const {
    const Subdetector subdetector = first_.kind == LayerKind::barrel ? outerBarrel : doubleDiscs;
    layers.push_back(finished(first_, subdetector));
    layers.push_back(finished(second_, subdetector));
  }

private:
  Layer first_, second_;
};

Layer pixelCylinder(double radius, int ladders, const Sensor& sensor) {
  Layer layer{.kind = LayerKind::barrel};
  for (int ladder = 0; ladder < ladders; ++ladder) {
    for (const double z : centresAlongRod(9, sensor.length, -199.7, 199.7, 1, 1)) {
      addModule(layer, sensor, {radius + 1.5 * alternating(ladder), phiOf(ladder, ladders), z});
    }
  }
  return finished(layer, pixelBarrel);
}

struct PixelRing {
  int modules;
  double rMax;
};

/// The two innermost rings have narrow modules.
Layer pixelDisc(double z, std::span<const PixelRing> rings) {
  Layer layer{.kind = LayerKind::endcap};
  for (int ring = 0; ring < std::ssize(rings); ++ring) {
    const Sensor& sensor = ring < 2 ? narrowPixels : widePixels;
    for (int index = 0; index < rings[ring].modules; ++index) {
      addModule(layer, sensor,
                {rings[ring].rMax - sensor.length / 2, phiOf(index, rings[ring].modules),
                 z + 4 * alternating(ring) + 2 * alternating(index), facingZ});
    }
  }
  return finished(layer, pixelDiscs);
}

/// Rods at two radii in turn, each with modules on its two faces in turn.
struct Rods {
  int count, modulesEach;
  double radius, rodShift, faceShift, halfLength;
  double spacing;  ///< of a module's sensors
};

void addRods(DoubleLayer& layer, const Stack& stack, const Rods& rods) {
  for (int rod = 0; rod < rods.count; ++rod) {
    const double r = rods.radius + rods.rodShift * alternating(rod);
    const auto centres = centresAlongRod(rods.modulesEach, stack.first.length, -rods.halfLength,
                                         rods.halfLength, r - rods.faceShift, r + rods.faceShift);
    for (int row = 0; row < rods.modulesEach; ++row) {
      layer.add(stack, rods.spacing,
                {r + rods.faceShift * alternating(row), phiOf(rod, rods.count), centres[row]});
    }
  }
}

/// Rings of one design, whose modules are at two radii in turn.
struct TiltedRings {
  double innerRadius, outerRadius;
  double outerZShift;
  double tiltDegrees, spacing;
  std::vector<double> z;  ///< of the inner modules
};

void appendTiltedCylinder(std::vector<Layer>& layers, const Rods& flatPart,
                          const std::vector<TiltedRings>& designs) {
  DoubleLayer layer{LayerKind::barrel};
  for (const TiltedRings& rings : designs) {
    for (const double z : rings.z) {
      for (int index = 0; index < flatPart.count; ++index) {
        const bool outer = index % 2 != 0;
        layer.add(pixelsAndStrips, rings.spacing,
                  {outer ? rings.outerRadius : rings.innerRadius, phiOf(index, flatPart.count),
                   outer ? z + rings.outerZShift : z, rings.tiltDegrees * degree});
      }
    }
  }
  layer.addMirrorImages();
  addRods(layer, pixelsAndStrips, flatPart);
  layer.appendTo(layers);
}

/// `outerRadii` are those of its last rings, of 15. The last five have strips on both sensors.
void appendDoubleDisc(std::vector<Layer>& layers, double z, std::span<const double> outerRadii) {
  DoubleLayer layer{LayerKind::endcap};
  int ring = 15 - static_cast<int>(outerRadii.size());
  for (const double rMax : outerRadii) {
    Stack stack = ring < 10 ? pixelsAndStrips : twoStrips;
    if (rMax > 570) {
      stack.first.sigmaU = stack.second.sigmaU = outerStripSigmaU;
    }
    // The fewest that close the ring, in fours.
    const int modules = 4 * static_cast<int>(std::ceil(pi<double> / atan(stack.first.width / 2 / rMax) / 4));
    for (int index = 0; index < modules; ++index) {
      layer.add(stack, ring < 10 ? 4.0 : 1.8,
                {rMax - stack.first.length / 2, phiOf(index, modules),
                 z + 15.755 * alternating(ring) + 7.5 * alternating(index), facingZ});
    }
    ++ring;
  }
  layer.appendTo(layers);
}

std::vector<Layer> cylinders() {
  std::vector<Layer> layers{pixelCylinder(29, 12, narrowPixels), pixelCylinder(60, 24, narrowPixels),
                            pixelCylinder(100, 20, widePixels), pixelCylinder(140, 28, widePixels)};
  appendTiltedCylinder(layers, {18, 7, 233, 11.9, 3.5, 150, 2.6},
                       {{252, 265, 9.8, 47, 2.6, {172.1, 217.1, 268.0}},
                        {249, 259, 11.9, 60, 4.0, {315.2, 374.2, 443.7, 526.8}},
                        {250, 256, 12.3, 74, 4.0, {611.1, 720.2, 850.6, 1004.2, 1182.3}}});
  appendTiltedCylinder(layers, {26, 11, 361.7, 11.9, 3.0, 248, 1.6},
                       {{374, 387, 7.5, 40, 2.6, {269.9, 322.0, 378.4}},
                        {372, 381, 9.0, 55, 2.6, {431.3, 495.7, 567.3, 646.1}},
                        {371, 378, 11.2, 68, 4.0, {725.2, 820.6, 927.6, 1048.1, 1181.5}}});
  appendTiltedCylinder(layers, {36, 15, 514, 11.9, 3.6, 340, 1.6},
                       {{524.5, 536.5, 8.1, 44, 2.6, {363.0, 416.2, 472.7, 533.0, 597.2, 665.1}},
                        {522.5, 530.5, 9.5, 60, 2.6, {727.8, 804.8, 888.2, 978.3, 1075.2, 1179.4}}});
  for (const auto& [rods, radius] : {std::pair{48, 687.0}, {60, 860.0}, {76, 1078.0}}) {
    DoubleLayer layer{LayerKind::barrel};
    addRods(layer, twoStrips, {rods, 24, radius, 15.8, 2.25, 1176, 1.8});
    layer.appendTo(layers);
  }
  return layers;
}

std::vector<Layer> discs() {
  constexpr PixelRing smallDisc[] = {{20, 73.2}, {32, 93}, {24, 127}, {32, 160}};
  constexpr PixelRing largeDisc[] = {{40, 108}, {56, 149}, {36, 188.5}, {40, 232}, {48, 254}};
  constexpr double nearRings[] = {283.3, 331,   364.3, 414,   443.6, 494.2,  522.2, 573.7,
                                  600.1, 655.1, 739.6, 847.6, 919.4, 1029.2, 1093.9};
  constexpr double farRings[] = {378.3, 412.1, 460.7, 494.6, 543.6,  575.2,
                                 625.9, 715.2, 820,   905,   1012.5, 1093.9};
  std::vector<Layer> layers;
  for (const double z : {250.0, 319.8, 409.0, 523.1, 669.1, 855.8, 1094.6, 1400.0}) {
    layers.push_back(pixelDisc(z, smallDisc));
  }
  for (const double z : {1750.0, 1985.4, 2250.8, 2550.0}) {
    layers.push_back(pixelDisc(z, largeDisc));
  }
  for (const double z : {1311.8, 1550.0}) {
    appendDoubleDisc(layers, z, nearRings);
  }
  for (const double z : {1853.4, 2216.2, 2650.0}) {
    appendDoubleDisc(layers, z, farRings);
  }
  return layers;
}

}  // namespace

Detector cmsPhase2() {
  Detector detector{.name = "cms-phase2", .layers = cylinders()};
  closeWithDiscs(detector, discs());
  addCmsFieldAndMaterial(detector);
  return detector;
}

}  // namespace bt

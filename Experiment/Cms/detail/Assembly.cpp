#include "Experiment/Cms/detail/Assembly.h"

namespace bt::detail {
namespace {

using Axis = std::array<double, 3>;

/// Turns both axes, the first towards the second.
void turn(Axis& first, Axis& second, double angle) {
  const SinCos<double> by = angle == facingZ ? SinCos<double>{1, 0} : sinCos(angle);
  for (int i = 0; i < 3; ++i) {
    const double turned = by.cos * first[i] + by.sin * second[i];
    second[i] = by.cos * second[i] - by.sin * first[i];
    first[i] = turned;
  }
}

}  // namespace

void addModule(Layer& layer, const Sensor& sensor, const Placement& place) {
  const SinCos<double> phi = sinCos(place.phi);
  const Axis centre{place.r * phi.cos, place.r * phi.sin, place.z};
  Axis normal{phi.cos, phi.sin, 0};
  Axis u{-phi.sin, phi.cos, 0};
  Axis v{0, 0, 1};
  turn(normal, v, place.tilt);
  turn(normal, u, place.skew);
  turn(u, v, layer.kind == LayerKind::barrel ? place.stereo : -place.stereo);
  // On a disc v now points inwards; half a turn about the normal mends that.
  const double uSign = layer.kind == LayerKind::barrel ? 1 : -1;

  SensorModule module{.halfWidth = static_cast<float>(sensor.width / 2),
                      .farHalfWidth = static_cast<float>(sensor.farWidth / 2),
                      .halfLength = static_cast<float>(sensor.length / 2),
                      .halfThickness = 0.15F,
                      .stripRows = sensor.stripRows,
                      .sigmaU = sensor.sigmaU};
  for (int i = 0; i < 3; ++i) {
    module.centre[i] = static_cast<float>(centre[i] + place.lift * normal[i]);
    module.normal[i] = static_cast<float>(normal[i]);
    module.uAxis[i] = static_cast<float>(uSign * u[i]);
  }
  layer.modules.push_back(module);
}

std::vector<double> centresAlongRod(int count, double length, double zMin, double zMax, double evenRadius,
                                    double oddRadius) {
  // Modules are laid end to end in z / r.
  const auto radius = [&](int index) { return index % 2 == 0 ? evenRadius : oddRadius; };
  double spare = zMin / radius(0) - zMax / radius(count - 1);
  for (int index = 0; index < count; ++index) {
    spare += length / radius(index);
  }
  std::vector<double> centres;
  double start = zMin / radius(0);
  for (int index = 0; index < count; ++index) {
    centres.push_back(start * radius(index) + length / 2);
    start += length / radius(index) - spare / (count - 1);
  }
  return centres;
}

SensorModule mirrored(SensorModule module) {
  // u is also reversed, so that normal x u is the mirror image of v.
  module.centre[2] = -module.centre[2];
  module.normal[2] = -module.normal[2];
  module.uAxis = {-module.uAxis[0], -module.uAxis[1], module.uAxis[2]};
  return module;
}

Layer mirrored(Layer layer) {
  const float zMin = layer.zMin;
  layer.zMin = -layer.zMax;
  layer.zMax = -zMin;
  for (SensorModule& module : layer.modules) {
    module = mirrored(module);
  }
  return layer;
}

void closeWithDiscs(Detector& detector, const std::vector<Layer>& discs) {
  detector.layers.insert(detector.layers.end(), discs.begin(), discs.end());
  for (const Layer& disc : discs) {
    detector.layers.push_back(mirrored(disc));
  }
  for (std::uint32_t layer = 0; layer < detector.layers.size(); ++layer) {
    std::uint32_t id = layer << 16;
    for (SensorModule& module : detector.layers[layer].modules) {
      module.id = ++id;
    }
  }
}

}  // namespace bt::detail

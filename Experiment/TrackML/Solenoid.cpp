#include "Experiment/TrackML/Solenoid.h"

#include <cmath>

#include "Core/Compute/Math.h"

namespace bt::trackml {
namespace {

constexpr float cellSize = 50;

/// The Biot-Savart law, integrated in closed form along the coil and by the midpoint rule around it, where
/// the integrand is periodic and the rule converges geometrically. In arbitrary units.
class CurrentSheet {
public:
  explicit CurrentSheet(const Solenoid& coil) : coil_{coil} {
    for (int step = 0; step < steps; ++step) {
      cosines_[step] = bt::cos(pi<double> * (step + 0.5) / steps);
    }
  }

  struct Field {
    double z = 0, r = 0;
  };

  Field at(double r, double z) const {
    const double a = coil_.radius;
    Field field;
    for (const double cosine : cosines_) {
      const double acrossSquared = a * a + r * r - 2 * a * r * cosine;
      for (const double side : {1.0, -1.0}) {
        const double along = z + side * coil_.halfLength;
        const double weight = side / std::sqrt(acrossSquared + along * along);
        field.z += weight * along * (a - r * cosine) / acrossSquared;
        field.r -= weight * cosine;
      }
    }
    return field;
  }

private:
  static constexpr int steps = 32;

  Solenoid coil_;
  std::array<double, steps> cosines_{};
};

}  // namespace

RzGrid<FieldCell> fieldMapOf(const Solenoid& coil, float rMax, float zMax) {
  RzGrid<FieldCell> map{.zMin = -zMax,
                        .zMax = zMax,
                        .rMax = rMax,
                        .zCells = static_cast<int>(std::ceil(2 * zMax / cellSize)),
                        .rCells = static_cast<int>(std::ceil(rMax / cellSize))};
  const CurrentSheet sheet{coil};
  const double scale = coil.central / sheet.at(0, 0).z;
  for (int row = 0; row < map.zCells; ++row) {
    const double z = double{zMax} * ((2 * row + 1.0) / map.zCells - 1) - coil.centreZ;
    for (int column = 0; column < map.rCells; ++column) {
      const CurrentSheet::Field field = sheet.at(double{rMax} * (column + 0.5) / map.rCells, z);
      map.cells.push_back({static_cast<float>(scale * field.z), static_cast<float>(scale * field.r)});
    }
  }
  return map;
}

}  // namespace bt::trackml

#pragma once

// The detector as the simulation's kernels see it.

#include "Core/Compute/FourVector.h"
#include "Core/Tracking/Detector.h"

namespace bt::detail {

using Vector3 = ThreeVector<double>;

struct TrackerLayer {
  bool barrel, pixel;
  float rMin, rMax, zMin, zMax;
  float sigmaRPhi, sigmaR, sigmaZ;
  float gapMin, gapMax;
  MaterialCell material;
  int firstPlane, planes;
  int firstDeadRegion, deadRegions;

  BT_KERNEL double qOf(const Vector3& point) const {
    return barrel ? point.z : sqrt(point.x * point.x + point.y * point.y);
  }
  BT_KERNEL bool isInGap(double q) const { return q > gapMin && q < gapMax; }
};

/// The middle of a layer without modules: the radius of a cylinder or the z of a disc.
struct Surface {
  double position;
  int layer;
};

/// A module.
struct Plane {
  Vector3 centre, normal, u, v;
  double halfWidth;  ///< at v = 0
  double halfLength;
  double flare;      ///< the width at v is 1 + flare v times that at 0
  double areaSoFar;  ///< of its layer's modules up to this one
  float sigmaU, sigmaV;
  int stripRows;
  int layer;

  BT_KERNEL double widening(double alongV) const { return 1 + flare * alongV; }

  BT_KERNEL bool holds(const Vector3& point, double margin) const {
    const double alongV = dot(v, point - centre);
    return abs(alongV) <= halfLength + margin &&
           abs(dot(u, point - centre)) <= halfWidth * widening(alongV) + margin;
  }
};

/// Cells in z, r and phi, the last running fastest. Each lists, in rising order, the planes that come within
/// half a cell's side of it.
struct PlaneGrid {
  static constexpr int phiCells = 64;

  double side;  ///< in r and z
  double zMin;
  int zCells, rCells;
  Span<const int> offsets, planes;

  BT_KERNEL Span<const int> near(const Vector3& point) const {
    const double z = (point.z - zMin) / side;
    const double r = sqrt(point.x * point.x + point.y * point.y) / side;
    const bool inside = z >= 0 && z < zCells && r < rCells;
    if (!inside) {
      return {};
    }
    const int ring = (static_cast<int>(z) * rCells + static_cast<int>(r)) * phiCells;
    if (offsets[ring] == offsets[ring + phiCells]) {
      return {};
    }
    const double turns = atan2(point.y, point.x) / (2 * pi<double>);
    const int cell = ring + static_cast<int>((turns + 1) * phiCells) % phiCells;
    return planes.slice(offsets[cell], offsets[cell + 1] - offsets[cell]);
  }
};

template <class Cell>
struct GridView {
  double zMin, zSide, rSide;
  int zCells, rCells;
  Span<const Cell> cells;
};

struct TrackerField {
  SolenoidField polynomial;
  GridView<FieldCell> map;
  double axisX = 0, axisY = 0;  ///< of the map; radii count from there

  /// Bz.
  BT_KERNEL double at(double radiusSquared, double z) const {
    return map.cells.empty() ? polynomial.at(radiusSquared, z) : interpolate(radiusSquared, z).z;
  }

  struct Components {
    double z, r;
  };

  /// Linear between the middles of the map's cells.
  BT_KERNEL Components interpolate(double radiusSquared, double z) const {
    const Bracket inZ = bracket((z - map.zMin) / map.zSide, map.zCells);
    const Bracket inR = bracket(sqrt(radiusSquared) / map.rSide, map.rCells);
    Components sum{0, 0};
    for (int i = 0; i < 2; ++i) {
      for (int j = 0; j < 2; ++j) {
        const FieldCell& cell = map.cells[inZ.cell[i] * map.rCells + inR.cell[j]];
        sum.z += inZ.weight[i] * inR.weight[j] * cell.z;
        sum.r += inZ.weight[i] * inR.weight[j] * cell.r;
      }
    }
    return sum;
  }

private:
  struct Bracket {
    int cell[2];
    double weight[2];
  };

  BT_KERNEL static Bracket bracket(double place, int cells) {
    const double inside = place > 0.5 ? min(place - 0.5, cells - 1.0) : 0;
    const int below = static_cast<int>(inside);
    return {{below, min(below + 1, cells - 1)}, {1 - (inside - below), inside - below}};
  }
};

struct TrackerView {
  Span<const TrackerLayer> layers;
  Span<const Surface> cylinders, discs;  ///< by rising position
  Span<const Plane> planes;              ///< by layer
  PlaneGrid grid;
  Span<const DeadRegion> deadRegions;
  TrackerField field;
  GridView<MaterialCell> material;
  double outerRadius, halfLength;  ///< of a cylinder that holds every layer
  double longestStep;              ///< in space; the field is taken at the middle of each step

  BT_KERNEL MaterialCell materialAt(const TrackerLayer& layer, const Vector3& point) const {
    if (material.cells.empty()) {
      return layer.material;
    }
    const double z = (abs(point.z) - material.zMin) / material.zSide;
    const double r = sqrt(point.x * point.x + point.y * point.y) / material.rSide;
    return z >= 0 && z < material.zCells && r < material.rCells
               ? material.cells[static_cast<int>(z) * material.rCells + static_cast<int>(r)]
               : MaterialCell{};
  }

  BT_KERNEL bool isDead(const TrackerLayer& layer, const Vector3& point) const {
    if (layer.deadRegions == 0) {
      return false;
    }
    const double phi = atan2(point.y, point.x);
    const double q = layer.qOf(point);
    for (int index = 0; index < layer.deadRegions; ++index) {
      const DeadRegion& region = deadRegions[layer.firstDeadRegion + index];
      const double span = double{region.phiMax} - region.phiMin;
      const double halfWidth = span / 2 + (span < 0 ? pi<double> : 0);
      const bool inPhi = abs(wrapAngle(phi - region.phiMin - halfWidth)) <= halfWidth;
      if (inPhi && q >= region.qMin && q <= region.qMax) {
        return true;
      }
    }
    return false;
  }
};

}  // namespace bt::detail

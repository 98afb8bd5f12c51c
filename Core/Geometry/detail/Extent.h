#pragma once

// Bounds of solids, for building the searches among daughters.

#include "Core/Geometry/detail/Records.h"

namespace bt::geo::detail {

/// In mm. Rounding errors there are still well below the push past a boundary.
inline constexpr double largestLength = 1e9;

inline double component(const Vector& vector, int axis) {
  return axis == 0 ? vector.x : axis == 1 ? vector.y : vector.z;
}

inline bool isIdentity(const Rotation& rotation, double tolerance = 1e-15) {
  const Rotation one;
  return length(rotation.x - one.x) + length(rotation.y - one.y) + length(rotation.z - one.z) <= tolerance;
}

struct Bounds {
  Vector low{infinite, infinite, infinite};
  Vector high{-infinite, -infinite, -infinite};

  void add(const Vector& point) { add(Bounds{point, point}); }
  void add(const Bounds& other) {
    low = {min(low.x, other.low.x), min(low.y, other.low.y), min(low.z, other.low.z)};
    high = {max(high.x, other.high.x), max(high.y, other.high.y), max(high.z, other.high.z)};
  }
  Vector centre() const { return 0.5 * (low + high); }
};

struct Extent {
  Bounds bounds;
  /// Of the radius about the z axis, measured as in a revolved solid with these sides.
  double innerRadius = 0;
  double outerRadius = infinite;
  Range sides;
};

Extent transformed(const Extent& extent, const Transform& transform);
Extent unionOf(const Extent& a, const Extent& b);
Extent intersectionOf(const Extent& a, const Extent& b);

}  // namespace bt::geo::detail

#pragma once

// Boxes for lanes of any width. Points are measured from the box's centre.

#include "Core/Geometry/detail/Records.h"

namespace bt::geo {

/// The distance to the nearest face; negative outside.
template <RealLane Real>
BT_KERNEL Real boxClearance(const ThreeVector<Real>& half, const ThreeVector<Real>& point) {
  return min(min(half.x - abs(point.x), half.y - abs(point.y)), half.z - abs(point.z));
}

namespace detail {

template <RealLane Real>
BT_KERNEL Real slabExit(Real half, Real position, Real rate) {
  using T = ElementOf<Real>;
  return select(abs(rate) > static_cast<T>(parallel), (copySign(half, rate) - position) / rate,
                Real{static_cast<T>(infinite)});
}

}  // namespace detail

/// The distance from a point inside to the surface, along a unit vector.
template <RealLane Real>
BT_KERNEL Real boxExit(const ThreeVector<Real>& half, const ThreeVector<Real>& point,
                       const ThreeVector<Real>& heading) {
  const Real x = detail::slabExit(half.x, point.x, heading.x);
  const Real y = detail::slabExit(half.y, point.y, heading.y);
  const Real z = detail::slabExit(half.z, point.z, heading.z);
  return max(min(min(x, y), z), Real{0});
}

}  // namespace bt::geo

#include "Core/Geometry/detail/Extent.h"

namespace bt::geo::detail {

Extent transformed(const Extent& extent, const Transform& transform) {
  const Rotation& rotation = transform.rotation;
  const bool keepsRadius =
      transform.origin.x == 0 && transform.origin.y == 0 &&
      (extent.sides.count > 0 ? isIdentity(rotation) : abs(rotation.z.x) + abs(rotation.z.y) < 1e-15);
  Extent result = keepsRadius ? extent : Extent{};
  const Vector half = 0.5 * (extent.bounds.high - extent.bounds.low);
  const auto reach = [&](const Vector& row) { return dot({abs(row.x), abs(row.y), abs(row.z)}, half); };
  const Vector centre = transform * extent.bounds.centre();
  const Vector newHalf{reach(rotation.x), reach(rotation.y), reach(rotation.z)};
  result.bounds = {centre - newHalf, centre + newHalf};
  return result;
}

Extent unionOf(const Extent& a, const Extent& b) {
  Extent result{a.bounds};
  if (a.sides == b.sides) {
    result = {a.bounds, min(a.innerRadius, b.innerRadius), max(a.outerRadius, b.outerRadius), a.sides};
  }
  result.bounds.add(b.bounds);
  return result;
}

Extent intersectionOf(const Extent& a, const Extent& b) {
  Extent result = a.outerRadius < infinite ? a : b;
  const auto larger = [](const Vector& u, const Vector& v) {
    return Vector{max(u.x, v.x), max(u.y, v.y), max(u.z, v.z)};
  };
  result.bounds.low = larger(a.bounds.low, b.bounds.low);
  result.bounds.high = larger(result.bounds.low, -larger(-a.bounds.high, -b.bounds.high));
  return result;
}

}  // namespace bt::geo::detail

#pragma once

#include "Core/Compute/FourVector.h"

namespace bt::geo {

using Vector = ThreeVector<double>;

/// An orthogonal matrix, by rows. It may be a reflection.
struct Rotation {
  Vector x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};

  BT_KERNEL Vector operator*(const Vector& v) const { return {dot(x, v), dot(y, v), dot(z, v)}; }
  BT_KERNEL Vector undo(const Vector& v) const { return addScaled(v.x, x, addScaled(v.y, y, v.z * z)); }
  BT_KERNEL Rotation operator*(const Rotation& first) const {
    return {first.undo(x), first.undo(y), first.undo(z)};
  }
  BT_KERNEL Rotation inverse() const { return {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}; }
};

/// Takes a point from a placed thing's own frame to the frame that it is placed in.
struct Transform {
  Rotation rotation;
  Vector origin{0, 0, 0};

  BT_KERNEL Vector operator*(const Vector& point) const { return rotation * point + origin; }
  BT_KERNEL Transform operator*(const Transform& first) const {
    return {rotation * first.rotation, *this * first.origin};
  }
};

/// Turns vectors anticlockwise about axis 0, 1 or 2.
inline Rotation rotationAbout(int axis, double angle) {
  const auto [sine, cosine] = sinCos(angle);
  if (axis == 0) {
    return {{1, 0, 0}, {0, cosine, -sine}, {0, sine, cosine}};
  }
  if (axis == 1) {
    return {{cosine, 0, sine}, {0, 1, 0}, {-sine, 0, cosine}};
  }
  return {{cosine, -sine, 0}, {sine, cosine, 0}, {0, 0, 1}};
}

}  // namespace bt::geo

#pragma once

// Vectors and relativistic kinematics, with one lane vector for each component.

#include "Core/Compute/Math.h"

namespace bt {

template <class Real>
struct ThreeVector {
  Real x, y, z;

  BT_KERNEL friend ThreeVector operator+(const ThreeVector& a, const ThreeVector& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  BT_KERNEL friend ThreeVector operator-(const ThreeVector& a, const ThreeVector& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
  }
  BT_KERNEL friend ThreeVector operator-(const ThreeVector& a) { return {-a.x, -a.y, -a.z}; }
  BT_KERNEL friend ThreeVector operator*(Real factor, const ThreeVector& a) {
    return {factor * a.x, factor * a.y, factor * a.z};
  }
  /// factor * a + b.
  BT_KERNEL friend ThreeVector addScaled(Real factor, const ThreeVector& a, const ThreeVector& b) {
    return {fma(factor, a.x, b.x), fma(factor, a.y, b.y), fma(factor, a.z, b.z)};
  }
  BT_KERNEL friend Real dot(const ThreeVector& a, const ThreeVector& b) {
    return fma(a.x, b.x, fma(a.y, b.y, a.z * b.z));
  }
  BT_KERNEL friend ThreeVector cross(const ThreeVector& a, const ThreeVector& b) {
    return {fma(a.y, b.z, -(a.z * b.y)), fma(a.z, b.x, -(a.x * b.z)), fma(a.x, b.y, -(a.y * b.x))};
  }
  BT_KERNEL friend Real length(const ThreeVector& a) { return sqrt(dot(a, a)); }
  /// The z axis for a vector of no length.
  BT_KERNEL friend ThreeVector unit(const ThreeVector& a) {
    const Real size = length(a);
    return select(size > Real{0}, (Real{1} / size) * a, ThreeVector{Real{0}, Real{0}, Real{1}});
  }
  BT_KERNEL friend ThreeVector select(MaskOf<Real> mask, const ThreeVector& yes, const ThreeVector& no) {
    return {select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z)};
  }
};

template <class Real>
struct FourVector {
  Real e;
  ThreeVector<Real> p;

  BT_KERNEL friend FourVector operator+(const FourVector& a, const FourVector& b) {
    return {a.e + b.e, a.p + b.p};
  }
  BT_KERNEL friend FourVector operator-(const FourVector& a, const FourVector& b) {
    return {a.e - b.e, a.p - b.p};
  }
  BT_KERNEL friend FourVector operator*(Real factor, const FourVector& a) {
    return {factor * a.e, factor * a.p};
  }
  BT_KERNEL friend FourVector addScaled(Real factor, const FourVector& a, const FourVector& b) {
    return {fma(factor, a.e, b.e), addScaled(factor, a.p, b.p)};
  }
  BT_KERNEL friend Real dot(const FourVector& a, const FourVector& b) {
    return fma(a.e, b.e, -dot(a.p, b.p));
  }
  BT_KERNEL friend FourVector select(MaskOf<Real> mask, const FourVector& yes, const FourVector& no) {
    return {select(mask, yes.e, no.e), select(mask, yes.p, no.p)};
  }
};

template <RealLane Real>
BT_KERNEL FourVector<Real> onShell(const ThreeVector<Real>& momentum, Same<Real> mass) {
  return {sqrt(fma(mass, mass, dot(momentum, momentum))), momentum};
}

/// `vector` is given in the rest frame of a system that has the momentum `frame` and that mass.
template <RealLane Real>
BT_KERNEL FourVector<Real> fromRestFrame(const FourVector<Real>& vector, const FourVector<Real>& frame,
                                         Same<Real> mass) {
  const Real energy = fma(frame.e, vector.e, dot(frame.p, vector.p)) / mass;
  return {energy, addScaled((vector.e + energy) / (frame.e + mass), frame.p, vector.p)};
}

template <RealLane Real>
BT_KERNEL FourVector<Real> toRestFrame(const FourVector<Real>& vector, const FourVector<Real>& frame,
                                       Same<Real> mass) {
  return fromRestFrame(vector, FourVector<Real>{frame.e, -frame.p}, mass);
}

/// The momentum of either product in the rest frame of a two-body decay; 0 if that is closed.
template <RealLane Real>
BT_KERNEL Real twoBodyMomentum(Real mass, Same<Real> first, Same<Real> second) {
  const Real sum = first + second;
  const Real difference = first - second;
  const Real kallen = max(mass - sum, Real{0}) * (mass + sum) * ((mass - difference) * (mass + difference));
  return sqrt(max(kallen, Real{0})) / (mass + mass);
}

/// Two unit vectors that complete a right-handed frame with `axis`, itself a unit vector.
/// Duff et al., "Building an orthonormal basis, revisited" (2017).
template <class Real>
struct Transverse {
  ThreeVector<Real> first, second;

  BT_KERNEL explicit Transverse(const ThreeVector<Real>& axis) {
    const Real sign = copySign(Real{1}, axis.z);
    const Real a = Real{-1} / (sign + axis.z);
    const Real b = axis.x * axis.y * a;
    first = {fma(sign * axis.x, axis.x * a, Real{1}), sign * b, -(sign * axis.x)};
    second = {b, fma(axis.y, axis.y * a, sign), -axis.y};
  }
};

/// The unit vector with that cosine to the z axis, and an azimuth of that many turns.
template <RealLane Real>
BT_KERNEL ThreeVector<Real> direction(Real cosine, Same<Real> turns) {
  const Real sine = sqrt(max(fma(-cosine, cosine, Real{1}), Real{0}));
  const SinCos<Real> azimuth = sinCos(turns * (2 * pi<ElementOf<Real>>));
  return {sine * azimuth.cos, sine * azimuth.sin, cosine};
}

/// The same about another unit vector.
template <RealLane Real>
BT_KERNEL ThreeVector<Real> directionAbout(const ThreeVector<Real>& axis, Same<Real> cosine,
                                           Same<Real> turns) {
  const ThreeVector<Real> local = direction(cosine, turns);
  const Transverse<Real> frame{axis};
  return addScaled(local.x, frame.first, addScaled(local.y, frame.second, local.z * axis));
}

}  // namespace bt

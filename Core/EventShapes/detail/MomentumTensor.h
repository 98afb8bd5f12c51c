#pragma once

#include "Core/Compute/FourVector.h"

namespace bt::detail {

/// A sum of outer products of momenta.
template <class Real>
struct MomentumTensor {
  Real xx{0}, yy{0}, zz{0}, xy{0}, xz{0}, yz{0};

  BT_KERNEL void add(Real weight, const ThreeVector<Real>& p) {
    const ThreeVector<Real> weighted = weight * p;
    xx = fma(weighted.x, p.x, xx);
    yy = fma(weighted.y, p.y, yy);
    zz = fma(weighted.z, p.z, zz);
    xy = fma(weighted.x, p.y, xy);
    xz = fma(weighted.x, p.z, xz);
    yz = fma(weighted.y, p.z, yz);
  }

  /// l1 l2 + l2 l3 + l3 l1 of the eigenvalues, which is the sum of the principal minors.
  BT_KERNEL Real pairedEigenvalues() const {
    return fma(xx, yy, -xy * xy) + fma(xx, zz, -xz * xz) + fma(yy, zz, -yz * yz);
  }
};

template <class Real>
struct PrincipalAxis {
  Real eigenvalue;
  ThreeVector<Real> direction;
};

template <class Real>
struct PrincipalAxes {
  PrincipalAxis<Real> first, second, third;
};

/// One rotation of Jacobi's method: turns the axes a and b until the element `ab` vanishes. `ac` and `bc` tie
/// them to the third axis.
template <class Real>
BT_KERNEL void rotateAway(PrincipalAxis<Real>& a, PrincipalAxis<Real>& b, Real& ab, Real& ac, Real& bc) {
  // Smaller elements change nothing, and their squares would end as slow subnormal numbers.
  const auto matters = abs(ab) > 1e-20 * (a.eigenvalue + b.eigenvalue);
  const Real element = select(matters, ab, Real{0});
  const Real halfGap = 0.5 * (b.eigenvalue - a.eigenvalue);
  const Real root = copySign(sqrt(fma(halfGap, halfGap, element * element)), halfGap);
  const Real tangent = select(matters, element / (halfGap + root), Real{0});
  const Real cosine = Real{1} / sqrt(fma(tangent, tangent, Real{1}));
  const Real sine = tangent * cosine;

  const PrincipalAxis<Real> oldA = a;
  a = {fma(-tangent, element, a.eigenvalue), addScaled(-sine, b.direction, cosine * a.direction)};
  b = {fma(tangent, element, b.eigenvalue), addScaled(sine, oldA.direction, cosine * b.direction)};
  const Real oldAc = ac;
  ac = fma(-sine, bc, cosine * ac);
  bc = fma(sine, oldAc, cosine * bc);
  ab = Real{0};
}

template <class Real>
BT_KERNEL void putLargerFirst(PrincipalAxis<Real>& a, PrincipalAxis<Real>& b) {
  const auto swap = b.eigenvalue > a.eigenvalue;
  const PrincipalAxis<Real> oldA = a;
  a = {select(swap, b.eigenvalue, a.eigenvalue), select(swap, b.direction, a.direction)};
  b = {select(swap, oldA.eigenvalue, b.eigenvalue), select(swap, oldA.direction, b.direction)};
}

/// In order of falling eigenvalue. They are orthonormal also where eigenvalues are equal.
template <class Real>
BT_KERNEL PrincipalAxes<Real> principalAxes(MomentumTensor<Real> tensor) {
  constexpr int sweeps = 4;  // each at least doubles the digits
  PrincipalAxis<Real> x{tensor.xx, {Real{1}, Real{0}, Real{0}}};
  PrincipalAxis<Real> y{tensor.yy, {Real{0}, Real{1}, Real{0}}};
  PrincipalAxis<Real> z{tensor.zz, {Real{0}, Real{0}, Real{1}}};
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    rotateAway(x, y, tensor.xy, tensor.xz, tensor.yz);
    rotateAway(x, z, tensor.xz, tensor.xy, tensor.yz);
    rotateAway(y, z, tensor.yz, tensor.xy, tensor.xz);
  }
  putLargerFirst(x, y);
  putLargerFirst(y, z);
  putLargerFirst(x, y);
  return {x, y, z};
}

}  // namespace bt::detail

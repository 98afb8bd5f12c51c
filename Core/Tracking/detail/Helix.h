#pragma once

// A helix in a field along z. Paths are measured in the transverse plane, and may be negative.

#include "Core/Base/Units.h"
#include "Core/Compute/Math.h"
#include "Core/Compute/Matrix.h"

namespace bt::detail {

/// A point of a track and the momentum there. Deviations from it are the five parameters of Tracks, measured
/// in the upright plane that faces the track, whatever the shape of the layer.
template <class Real>
struct HelixPoint {
  Real x, y, z, cosPhi, sinPhi, cotTheta, qOverPt;

  BT_KERNEL Real radiusSquared() const { return dot(x, x, y, y); }
  /// A transverse vector's components along the track and to its left.
  BT_KERNEL Real along(Real dx, Real dy) const { return dot(dx, cosPhi, dy, sinPhi); }
  BT_KERNEL Real across(Real dx, Real dy) const { return dot(dy, cosPhi, -dx, sinPhi); }

  BT_KERNEL void turn(Real cosine, Real sine) {
    const Real newCos = dot(cosPhi, cosine, -sinPhi, sine);
    sinPhi = dot(sinPhi, cosine, cosPhi, sine);
    cosPhi = newCos;
  }
};

/// Curvature (d phi / d path) per unit of q / pT. A positive particle turns towards smaller phi.
template <class Real>
BT_KERNEL Real bendingIn(Real tesla) {
  return tesla * static_cast<float>(-constants::bending);
}

/// c0 + c1 x + ... + c7 x^7 by Estrin's scheme, whose chain of dependent steps is half as long as Horner's.
template <class Real>
BT_KERNEL Real estrin(Real x, const float (&c)[8]) {
  const Real x2 = square(x);
  const auto cubic = [&](int k) { return fma(fma(x, c[k + 3], c[k + 2]), x2, fma(x, c[k + 1], c[k])); };
  return fma(cubic(4), square(x2), cubic(0));
}

/// Tangents up to this one, as nearly all steps between layers have, need no arc tangent but its series.
inline constexpr float smallTangent = 0.4F;

/// atan(tangent) / tangent, exact to rounding below smallTangent.
template <class Real>
BT_KERNEL Real arcOverTangent(Real tangent) {
  return estrin(square(tangent),
                {1, -1.0F / 3, 1.0F / 5, -1.0F / 7, 1.0F / 9, -1.0F / 11, 1.0F / 13, -1.0F / 15});
}

/// The path for a given w = (2 / curvature) tan(turn / 2), which has no singularity at zero curvature.
template <class Real>
BT_KERNEL Real pathFromTangent(Real w, Real curvature) {
  const Real tangent = 0.5F * curvature * w;
  Real ratio = arcOverTangent(tangent);
  if (const auto large = abs(tangent) > smallTangent; any(large)) {
    ratio = select(large, atan(tangent) / tangent, ratio);
  }
  return w * ratio;
}

/// To where the track goes out through a cylinder around the beam, within half a turn; NaN if it does not.
/// That is a quadratic equation in w.
template <class Real>
BT_KERNEL Real pathToCylinder(const HelixPoint<Real>& point, Real curvature, Real radius) {
  const Real gap = fma(radius, radius, -point.radiusSquared());
  const Real along = point.along(point.x, point.y);
  const Real quadratic = fma(fma(-0.25F * gap, curvature, point.across(point.x, point.y)), curvature, 1.0F);
  return pathFromTangent(gap / (along + sqrt(dot(along, along, quadratic, gap))), curvature);
}

/// To where the track is nearest to (x, y) in the transverse plane.
template <class Real>
BT_KERNEL Real pathToNearest(const HelixPoint<Real>& point, Real curvature, Real x, Real y) {
  const Real along = point.along(x - point.x, y - point.y);
  const Real cosine = fma(-curvature, point.across(x - point.x, y - point.y), 1.0F);
  const Real sine = curvature * along;
  const Real straight = along / cosine;
  Real path = straight * arcOverTangent(curvature * straight);
  if (const auto large = abs(sine) >= smallTangent * cosine; any(large)) {
    path = select(large, atan2(sine, cosine) / curvature, path);
  }
  return path;
}

template <class Real>
BT_KERNEL Real pathToDisc(const HelixPoint<Real>& point, Real z) {
  return (z - point.z) / point.cotTheta;
}

/// The series below hold for turns up to this angle.
inline constexpr float largestTurn = 3.1416F;

/// (-1)^n x^n / (2 n + first)! summed over n, in x = turn^2; exact to rounding up to largestTurn.
template <int First, class Real>
BT_KERNEL Real turnSeries(Real x) {
  static_assert(First == 2 || First == 3);
  float coefficients[8];
  double coefficient = First == 2 ? 1.0 / 2 : 1.0 / 6;
  BT_UNROLL
  for (int n = 0; n < 8; ++n) {
    coefficients[n] = static_cast<float>(coefficient);
    coefficient /= -(2 * n + First + 1) * (2 * n + First + 2);
  }
  return estrin(x, coefficients);
}

template <class Real>
using HelixJacobian = Matrix<Real, 5, 5, patternOf("x.x.x xxxxx x.x.x ...x. ....x")>;

/// Moves the point along its helix, and returns how its five parameters map to the new ones.
template <class Real>
BT_KERNEL HelixJacobian<Real> advance(HelixPoint<Real>& point, Real bending, Real path) {
  const Real curvature = bending * point.qOverPt;
  const Real turn = curvature * path;
  const Real turnSquared = square(turn);
  const Real sag = square(path) * turnSeries<2>(turnSquared);  // (1 - cos) / curvature^2
  const Real lag = turn * path * turnSeries<3>(turnSquared);   // (turn - sin) / curvature / turn
  const Real forward = fma(-lag, turn, path);                  // sin / curvature
  const Real sideways = curvature * sag;
  const Real sine = curvature * forward;
  const Real cosine = fma(-curvature, sideways, 1.0F);

  point.x += dot(forward, point.cosPhi, -sideways, point.sinPhi);
  point.y += dot(forward, point.sinPhi, sideways, point.cosPhi);
  point.z = fma(point.cotTheta, path, point.z);
  point.turn(cosine, sine);

  // A neighbouring helix ends ahead of the new plane by sine du + sideways dphi + lag path dcurvature.
  // Taking that back changes its z and its phi.
  const Real slope = -point.cotTheta;
  const Real zero{0};
  const Real one{1};
  // clang-format off
  return {{cosine,            zero, forward,          zero, sag * bending,
           slope * sine,      one,  slope * sideways, path, slope * lag * path * bending,
           -curvature * sine, zero, cosine,           zero, forward * bending,
           zero,              zero, zero,             one,  zero,
           zero,              zero, zero,             zero, one}};
  // clang-format on
}

}  // namespace bt::detail

#pragma once

// Two-body decays without boosts. A direction in the parent's rest frame is named by a massless vector
// n = (1, axis) of the laboratory. With P the parent's momentum, a product is a P + b n + (0, k), where k is
// across the axis and has the size of the transverse momentum in the rest frame.

#include "Core/Compute/FourVector.h"
#include "Core/Compute/QuickMath.h"

namespace bt::detail {

/// Where the first product goes. Floats will do, since it is normalised again in double.
template <class Real>
struct Heading {
  ThreeVector<Real> axis;    ///< a unit vector
  Real cosine;               ///< to it, in the rest frame
  ThreeVector<Real> across;  ///< at right angles to it; its length is the sine
};

/// From exp(concentration * cos theta).
template <RealLane Real>
BT_KERNEL Heading<Real> alignedHeading(const ThreeVector<Real>& axis, Real concentration, Real forCosine,
                                       Real forAzimuth) {
  // 1 - cos theta, since the cosine may be too close to 1 for a float.
  const Real safe = max(concentration, Real{0.01F});
  const Real aligned = -quickLog(fma(forCosine, quickExp(-2.0F * safe) - 1.0F, Real{1})) / safe;
  const Real versine = clamp(select(concentration < safe, forCosine + forCosine, aligned), Real{0}, Real{2});
  const Real sine = sqrt(versine * (2.0F - versine));
  const SinCos<Real> azimuth = randomAzimuth(forAzimuth);
  const Transverse<Real> frame{axis};
  return {axis, 1.0F - versine,
          addScaled(sine * azimuth.cos, frame.first, (sine * azimuth.sin) * frame.second)};
}

template <class To, class Real>
BT_KERNEL auto convertVector(const ThreeVector<Real>& vector) {
  return ThreeVector<decltype(convert<To>(vector.x))>{convert<To>(vector.x), convert<To>(vector.y),
                                                      convert<To>(vector.z)};
}

/// 1 / sqrt(x) to the last digit, for an x within 1e-5 of 1.
template <RealLane Real>
BT_KERNEL Real inverseRootNearOne(Real x) {
  const Real lack = 1.0 - x;
  return fma(fma(lack, Real{0.375}, Real{0.5}), lack, Real{1});
}

/// For a heading whose axis is of unit length and at right angles to the last digit.
template <RealLane Real>
BT_KERNEL FourVector<Real> firstProductAlong(const Heading<Real>& heading, const FourVector<Real>& parent,
                                             Real mass, Real first, Real second) {
  const auto& [axis, cosine, across] = heading;
  const Real sum = first + second;
  const Real difference = first - second;
  const Real kallen = max(mass - sum, Real{0}) * (mass + sum) * ((mass - difference) * (mass + difference));
  // The momentum at rest, times the mass.
  const Real size = sqrt(abs(kallen)) * (0.5 * inverseRootNearOne(fma(cosine, cosine, dot(across, across))));

  const Real withAxis = max(parent.e - dot(axis, parent.p), 1e-15 * parent.e);
  const Real inverse = 1.0 / (mass * withAxis);
  const Real overMass = inverse * withAxis;
  const Real ofParent = fma(-size, cosine, 0.5 * fma(sum, difference, square(mass))) * square(overMass);
  const Real ofAxis = size * fma(cosine, mass, dot(across, parent.p)) * inverse;
  return {fma(ofParent, parent.e, ofAxis),
          addScaled(ofParent, parent.p, addScaled(ofAxis, axis, (size * overMass) * across))};
}

template <RealLane Real>
BT_KERNEL ThreeVector<Real> firstProduct(const Heading<LaneLike<float, Real>>& heading,
                                         const ThreeVector<Real>& momentum, Real mass, Real first,
                                         Real second) {
  const ThreeVector<Real> roughAxis = convertVector<double>(heading.axis);
  const ThreeVector<Real> axis = inverseRootNearOne(dot(roughAxis, roughAxis)) * roughAxis;
  const ThreeVector<Real> across = convertVector<double>(heading.across);
  const Heading<Real> exact{axis, convert<double>(heading.cosine),
                            addScaled(-dot(across, axis), axis, across)};
  return firstProductAlong(exact, onShell(momentum, mass), mass, first, second).p;
}

}  // namespace bt::detail

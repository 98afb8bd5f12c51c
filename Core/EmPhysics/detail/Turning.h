#pragma once

#include "Core/Compute/FourVector.h"
#include "Core/Compute/QuickMath.h"

namespace bt::em::detail {

/// A particle's direction and a random direction across it. Angles are given by their versine, 1 - cos, whose
/// digits last down to the smallest.
template <class Real>
struct Plane {
  ThreeVector<Real> forward, sideways;

  BT_KERNEL Plane(const ThreeVector<Real>& direction, Real turns) : forward{direction} {
    const Transverse<Real> frame{direction};
    const SinCos<Real> azimuth = randomAzimuth(turns);
    sideways = addScaled(azimuth.cos, frame.first, azimuth.sin * frame.second);
  }

  /// The direction of a vector with these components; some direction if both are 0.
  BT_KERNEL ThreeVector<Real> towards(Real along, Real across) const {
    return unit(addScaled(along, forward, across * sideways));
  }

  /// One step of Newton's method keeps rounding errors in the length from piling up.
  BT_KERNEL ThreeVector<Real> turnedBy(Real cosine, Real sine) const {
    const ThreeVector<Real> turned = addScaled(cosine, forward, sine * sideways);
    return fma(dot(turned, turned), -0.5F, 1.5F) * turned;
  }
};

template <RealLane Real>
BT_KERNEL Real sineOfVersine(Real versine) {
  return sqrt(max(versine * (2.0F - versine), 0.0F));
}

/// What multiple scattering does in one step. The shifts lie in and across the plane of the deflection.
template <class Real>
struct Deflection {
  Real versine, shiftWith, shiftAcross;
};

}  // namespace bt::em::detail

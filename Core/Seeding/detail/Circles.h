#pragma once

// Helices through two or three points. Curvature is positive for a track that turns towards larger phi.
// Errors are those of a kink at the middle point and of the hits, to first order.

#include "Core/Base/Units.h"
#include "Core/Seeding/detail/Records.h"

namespace bt::detail {

/// The arc over a chord, by the series of asin; within 0.1% for turns of up to 1.2 rad.
template <class Real>
BT_KERNEL Real arcOver(Real chord, Real curvature) {
  const Real x = min(square(0.5F * curvature * chord), 1.0F);
  return chord * fma(x, fma(x, fma(x, Real{0.07F}, Real{0.075F}), Real{1.0F / 6}), Real{1});
}

/// A step outwards, seen along the beam.
template <class Real>
struct Chord {
  BT_KERNEL Chord(const Point<Real>& from, const Point<Real>& to)
      : x{to.x - from.x}, y{to.y - from.y}, length{sqrt(dot(x, x, y, y))}, inverse{1.0F / length} {}

  /// Of its angle to the radius at one of its ends.
  BT_KERNEL Real sineAt(const Point<Real>& end) const { return dot(end.x, y, -end.y, x) * inverse / end.r; }

  Real x, y, length, inverse;
};

/// Of the circle through the beam line and both points. That of a track with an impact parameter d0 differs
/// by 2 d0 / (r1 r2).
template <class Real>
BT_KERNEL Real curvatureFromBeam(const Point<Real>& inner, const Point<Real>& outer,
                                 const Chord<Real>& chord) {
  return 2.0F * chord.sineAt(inner) / outer.r;
}

/// The variance of a pion's change in phi, over Point::scattering. That of cot(theta) is `secantSquared`
/// times larger, where `secantSquared` is 1 + cot(theta)^2.
template <class Real>
BT_KERNEL Real kinkScale(Real curvature, Real secantSquared, const SeedCuts& cuts) {
  constexpr auto massSquared = static_cast<float>(constants::pionMass * constants::pionMass);
  const Real inversePtSquared = square(min(abs(curvature) * (1 / cuts.bending), cuts.maxInversePt));
  return inversePtSquared * fma(inversePtSquared, massSquared / secantSquared, Real{1});
}

/// Energy loss and an uneven field change the curvature by about this fraction between layers.
inline constexpr float curvatureDrift = 0.015F;

/// The circle through three points.
template <class Real>
struct Bend {
  BT_KERNEL Bend(const Point<Real>& inner, const Point<Real>& middle, const Point<Real>& outer,
                 const Chord<Real>& first, const Chord<Real>& second) {
    const Real inverseSpan = Chord<Real>{inner, outer}.inverse;
    const Real atMiddle = first.inverse * second.inverse;
    curvature = 2.0F * dot(first.x, second.y, -first.y, second.x) * atMiddle * inverseSpan;
    perKink = 4.0F * square(inverseSpan) * middle.scattering;
    // Neighbouring triplets share two hits, whose errors pull them apart: hence 7 and not 4.
    fromHits = 7.0F * dot(inner.varianceU, square(first.inverse * inverseSpan), middle.varianceU,
                          square(atMiddle), outer.varianceU, square(second.inverse * inverseSpan));
  }

  Real curvature;
  Real perKink, fromHits;  ///< its variance is perKink * kinkScale + fromHits
};

/// z of a point, given the sine of the track's angle to the radius there.
template <class Real>
BT_KERNEL Real slidZ(const Point<Real>& point, Real sine) {
  return fma(point.slide, sine, point.z);
}

}  // namespace bt::detail

#pragma once

// Which part of a layer a candidate searches, and which hits there are compatible with it.

#include "Core/Tracking/IterationConfig.h"
#include "Core/Tracking/detail/Crossing.h"

namespace bt::detail {

/// A layer's LayerWindow for one direction. Each fit is perCurvature / pT + perAngle |theta - pi/2| +
/// constant.
struct alignas(16) WindowRecord {
  struct Fit {
    float perCurvature, perAngle, constant, unused;
  };

  float minPhi, maxPhi, maxQ, unused;
  Fit phi, q, chi2;
};

/// What a search has to allow for. All false is the quickest.
struct SearchFeatures {
  bool thick = false;        ///< layers deeper than a sensor
  bool blindSpots = false;   ///< gaps or dead regions
  bool windowFits = false;   ///< m_winpars
  bool clusterCuts = false;  ///< on size or charge
  bool overlaps = false;
};

/// How far from the track a hit may be, at its own depth.
template <class Real>
struct HitBounds {
  Real phi, q, chi2;
};

/// mkFit's rule: a fitted width counts twice, and stands in for the fixed bound unless it is too small.
template <class Real>
BT_KERNEL HitBounds<Real> boundsOf(Span<const WindowRecord> windows, IntOf<Real> layer,
                                   const HelixPoint<Real>& point, float chi2Cut, bool windowFits) {
  const Quad<Real> fixed = gatherQuad(windows, layer, 0);
  if (!windowFits) {
    return {fixed.b, fixed.c, Real{chi2Cut}};
  }
  const Real curvature = min(abs(point.qOverPt), 10.0F);
  const Real angle = atan(abs(point.cotTheta));
  const auto fitted = [&](int quad) {
    const Quad<Real> fit = gatherQuad(windows, layer, quad);
    return fma(fit.a, curvature, fma(fit.b, angle, fit.c));
  };
  const Real phi = fitted(1);
  const Real q = fitted(2);
  return {select(phi > fixed.a, 2.0F * phi, fixed.b), select(q > 0.0F, 2.0F * q, fixed.c),
          max(fitted(3), chi2Cut)};
}

/// A crossing in the layer's own coordinates, r phi and q.
template <class Real>
struct Footprint {
  Real q, inverseRadius;
  Real varianceRPhi, varianceQ;
  Real depthRPhi, depthQ;  ///< how far the track moves between the layer's middle and its faces
  Real perDepth;           ///< path for a unit of depth

  /// How far the track itself may be from the crossing, whatever the hits' resolution.
  BT_KERNEL Real reachQ() const { return fma(sqrt(varianceQ), 3.0F, depthQ); }
  BT_KERNEL Real reachPhi() const { return fma(sqrt(varianceRPhi), 3.0F, depthRPhi) * inverseRadius; }
  BT_KERNEL Real insideBy(Real low, Real high) const { return min(q - low, high - q); }
};

template <class Real>
BT_KERNEL Footprint<Real> footprintOf(const Crossing<Real>& crossing, const LayerShape<Real>& shape) {
  const HelixPoint<Real>& point = crossing.point;
  const MaskOf<Real> barrel = crossing.barrel;
  const Real radius = sqrt(point.radiusSquared());
  const Real inverseRadius = 1.0F / radius;
  const Real radial = point.along(point.x, point.y) * inverseRadius;
  const Real azimuthal = -point.across(point.x, point.y) * inverseRadius;

  // How r phi and q change along the track, per unit of depth into the layer.
  const Real perDepth = 1.0F / select(barrel, radial, point.cotTheta);
  const Real slopeRPhi = azimuthal * perDepth;
  const Real slopeQ = select(barrel, point.cotTheta, radial) * perDepth;
  const Matrix<Real, 2, 2> toSurface{{select(barrel, perDepth, radial), select(barrel, Real{0}, -slopeRPhi),
                                      select(barrel, slopeQ * azimuthal, -azimuthal),
                                      select(barrel, Real{1}, -slopeQ)}};
  const SymMatrix<Real, 2> spread = similarity(toSurface, crossing.spread.here);
  return {select(barrel, point.z, radius),
          inverseRadius,
          spread(0, 0),
          spread(1, 1),
          shape.normalMargin * abs(slopeRPhi),
          shape.normalMargin * abs(slopeQ),
          abs(perDepth)};
}

template <class Real>
struct Window {
  Real phi, q;
  Real halfPhi, halfQ;
  Real reachRPhi, reachQ;  ///< from the track at a hit's own depth, without the bounds
  MaskOf<Real> capped;     ///< the bounds have made it smaller
};

/// Half a strip's length in its standard deviations, sqrt(3), and a little more.
inline constexpr float stripReach = 1.8F;

/// The box around every hit that could pass the chi2 cut and the bounds. `coarsest` holds the largest
/// variances of the layer's hits.
template <class Real>
BT_KERNEL Window<Real> windowOf(const Crossing<Real>& crossing, const Footprint<Real>& footprint,
                                const LayerShape<Real>& shape, const Vector<Real, 2>& coarsest,
                                Real coarsestInDepth, const HitBounds<Real>& bounds, MaskOf<Real> strips,
                                bool thick) {
  const auto halfWidth = [&](Real track, int i) {
    const Real hit = coarsest[i];
    if (thick) {
      track *= crossing.spread.growthWithin(shape.halfThickness * footprint.perDepth, i);
    }
    const Real gaussian = sqrt(bounds.chi2 * (track + hit));
    if (!any(strips)) {
      return gaussian;
    }
    const Real flat = fma(sqrt(hit), stripReach, sqrt(bounds.chi2 * (track + shape.varianceRPhi)));
    return select(strips, min(gaussian, flat), gaussian);
  };
  const Real halfRPhi = halfWidth(footprint.varianceRPhi, 0);
  const Real halfPhi = halfRPhi * footprint.inverseRadius;
  const Real halfQ = halfWidth(footprint.varianceQ, 1);
  // The track may pass a hit at another depth than the hit's own, if that is a tilted strip, and atDepthOf
  // misses that depth a little where the track curls in a barrel. Both count in units of the layer's margin.
  const Real inDepth = select(strips, Real{stripReach}, sqrt(bounds.chi2)) * sqrt(coarsestInDepth);
  const Real curl =
      select(crossing.barrel, abs(crossing.curvature) * footprint.depthRPhi * footprint.perDepth, 0.0F);
  const Real margins = thick ? min(curl + inDepth / shape.normalMargin, 2.0F) : Real{2};
  return {atan2(crossing.point.y, crossing.point.x),
          footprint.q,
          fma(footprint.depthRPhi, footprint.inverseRadius, clamp(halfPhi, 0.0F, bounds.phi)),
          footprint.depthQ + clamp(halfQ, 0.0F, bounds.q),
          fma(margins, footprint.depthRPhi, halfRPhi),
          fma(margins, footprint.depthQ, halfQ),
          halfPhi > bounds.phi || halfQ > bounds.q};
}

template <class Real>
BT_KERNEL MaskOf<Real> isWithin(const HitBounds<Real>& bounds, const HelixPoint<Real>& point,
                                const Hit<Real>& hit, MaskOf<Real> barrel) {
  const Real phi = atan2(dot(point.x, hit.y, -point.y, hit.x), dot(point.x, hit.x, point.y, hit.y));
  const Real q =
      select(barrel, hit.z - point.z, sqrt(dot(hit.x, hit.x, hit.y, hit.y)) - sqrt(point.radiusSquared()));
  return abs(phi) <= bounds.phi && abs(q) <= bounds.q;
}

/// A strip's error is flat, so the track has to come within three of its own sigmas of the strip's ends. The
/// hit's covariance R is nearly that of a line, whose direction e has (e r)^2 = r R r / tr R for any r.
template <class Real>
BT_KERNEL MaskOf<Real> touchesStrip(const Encounter<Real>& encounter) {
  const SymMatrix<Real, 2>& strip = encounter.residual.covariance;
  const auto along = [&](Real uu, Real uz, Real zz) {
    return sqrt(max(dot(strip(0, 0), uu, 2.0F * strip(1, 0), uz, strip(1, 1), zz), 0.0F));
  };
  const Real u = encounter.residual.value[0];
  const Real z = encounter.residual.value[1];
  const SymMatrix<Real, 2>& track = encounter.covariance;
  return along(u * u, u * z, z * z) <
         dot(strip(0, 0) + strip(1, 1), stripReach, along(track(0, 0), track(1, 0), track(1, 1)), 3.0F);
}

/// Whether the cluster's charge would do for the track's path through the layer, or is not known. The code
/// stands for a charge for each cm of the sensor's thickness; 255 is beyond the scale.
template <class Real>
BT_KERNEL MaskOf<Real> hasCharge(const Hit<Real>& hit, const HelixPoint<Real>& point, Real perDepth,
                                 float least) {
  const IntOf<Real> code = hit.cluster & 0xFF;
  const Real perThickness = fma(convert<float>(code), 8.0F, 1612.0F);
  return code == 0 || code == 255 ||
         perThickness >= least * perDepth * sqrt(fma(point.cotTheta, point.cotTheta, 1.0F));
}

template <class Real>
struct BlindSpots {
  MaskOf<Real> gap, dead;
};

/// Whether the track may be where the layer has no sensors, or dead ones.
template <class Real>
BT_KERNEL BlindSpots<Real> blindSpotsAt(const DetectorView& detector, IntOf<Real> layer, Real phi,
                                        const Footprint<Real>& footprint, MaskOf<Real> wanted) {
  const Quad<Real> spots = gatherQuad(detector.layers, layer, 3);
  const Real reachQ = footprint.reachQ();
  const Real reachPhi = footprint.reachPhi();
  const IntOf<Real> count = select(wanted, bitCast<int>(spots.d), 0);
  MaskOf<Real> dead{false};
  for (int k = 0; any(count > k); ++k) {
    const Quad<Real> box =
        gatherQuad(detector.deadRegions, select(count > k, bitCast<int>(spots.c) + k, 0), 0);
    dead = dead || (count > k && abs(wrapAngle(phi - box.a)) < box.b + reachPhi &&
                    footprint.insideBy(box.c, box.d) > -reachQ);
  }
  return {spots.b > spots.a && footprint.insideBy(spots.a, spots.b) > -reachQ, dead};
}

}  // namespace bt::detail

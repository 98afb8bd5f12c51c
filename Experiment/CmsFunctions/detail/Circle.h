#pragma once

#include "Core/Base/Units.h"
#include "Core/Compute/Items.h"
#include "Core/Compute/Math.h"
#include "Core/Tracking/StandardFunctions.h"

namespace bt::cms {

/// CMS's functions take the field to be this everywhere, in tesla.
inline constexpr double nominalField = 3.8112;

/// A track as seen along the beam. The formulae stay finite for a straight one.
template <class Real>
struct Circle {
  Real x, y, cosPhi, sinPhi;
  Real curvature;  ///< d phi / d path

  BT_KERNEL Real radiusHere() const { return sqrt(x * x + y * y); }

  /// The least distance from a point, negative if that lies inside the circle.
  BT_KERNEL Real impactAt(Real pointX, Real pointY) const {
    const Real dx = x - pointX;
    const Real dy = y - pointY;
    const Real left = dy * cosPhi - dx * sinPhi;
    const Real ahead = dx * cosPhi + dy * sinPhi;
    const Real centre = sqrt(square(1.0F + curvature * left) + square(curvature * ahead));  // in radii
    return (2.0F * select(curvature < 0.0F, -left, left) + abs(curvature) * (dx * dx + dy * dy)) /
           (centre + 1.0F);
  }

  /// How far phi turns between here and the closest approach to a point.
  BT_KERNEL Real turnToPerigee(Real pointX, Real pointY) const {
    const Real dx = x - pointX;
    const Real dy = y - pointY;
    return atan2(-curvature * (dx * cosPhi + dy * sinPhi), 1.0F + curvature * (dy * cosPhi - dx * sinPhi));
  }

  BT_KERNEL Real diameter() const { return 2.0F / max(abs(curvature), 1e-12F); }

  /// The greatest distance from the z axis.
  BT_KERNEL Real reach() const { return diameter() + impactAt(Real{0}, Real{0}); }

  /// The transverse path to a radius, as mkFit estimates it: five arcs, each over a chord as long as the
  /// radial gap that is left. It falls short where the track is nearly tangential.
  BT_KERNEL Real pathTo(Real radius) const {
    Circle at = *this;
    Real path{0};
    for (int arcs = 0; arcs < 5; ++arcs) {
      const Real gap = radius - at.radiusHere();
      const Real arc = gap * (1.0F + square(curvature * gap) * (1.0F / 24));
      const Real halfTurn = 0.5F * curvature * arc;
      const SinCos<Real> half = sinCos(halfTurn);
      const Real chord = select(abs(halfTurn) > 1e-6F, arc * half.sin / halfTurn, arc);
      at.turn(half);
      at.x += chord * at.cosPhi;
      at.y += chord * at.sinPhi;
      at.turn(half);
      path += arc;
    }
    return path;
  }

  BT_KERNEL void turn(const SinCos<Real>& angle) {
    const Real turned = cosPhi * angle.cos - sinPhi * angle.sin;
    sinPhi = sinPhi * angle.cos + cosPhi * angle.sin;
    cosPhi = turned;
  }
};

template <int N>
BT_KERNEL Circle<Floats<N>> loadCircle(Items<N> items, const TrackColumns& rows) {
  constexpr auto bend = static_cast<float>(-constants::bending * nominalField);
  return {items.load(rows.x), items.load(rows.y), items.load(rows.cosPhi), items.load(rows.sinPhi),
          bend * items.load(rows.qOverPt)};
}

/// From the beam spot of the row's event.
template <int N>
BT_KERNEL Floats<N> loadImpact(Items<N> items, const TrackColumns& rows) {
  const Ints<N> event = items.load(rows.event);
  return loadCircle(items, rows).impactAt(gather(rows.beamX, event), gather(rows.beamY, event));
}

}  // namespace bt::cms

#pragma once

// A particle's true motion. The reconstruction has its own helix, so that each is a check on the other.

#include "Core/Base/Units.h"
#include "Core/Compute/Math.h"
#include "Core/Tracking/Detector.h"

namespace bt {

/// Lengths along the path are those of its projection on the x-y plane.
struct TrueState {
  double x, y, z;
  double cosPhi, sinPhi;
  double cotTheta;
  double pt;
  double charge;

  BT_KERNEL double radiusSquared() const { return x * x + y * y; }
  /// r dr/ds: positive on the way out.
  BT_KERNEL double outwardness() const { return x * cosPhi + y * sinPhi; }
  /// p / pT.
  BT_KERNEL double stretch() const { return sqrt(1 + cotTheta * cotTheta); }

  BT_KERNEL void setMomentum(double px, double py, double pz) {
    pt = sqrt(px * px + py * py);
    cosPhi = px / pt;
    sinPhi = py / pt;
    cotTheta = pz / pt;
  }

  /// dphi/ds in the field that is `ahead` of the particle.
  template <class Field>
  BT_KERNEL double curvature(const Field& field, double ahead) const {
    const double rSquared = square(x + ahead * cosPhi) + square(y + ahead * sinPhi);
    return -charge * constants::bending * field.at(rSquared, z + ahead * cotTheta) / pt;
  }

  /// Along an exact helix: the chord points halfway between the two directions.
  BT_KERNEL void advance(double length, double curvature) {
    const double halfTurn = curvature * length / 2;
    const SinCos<double> turn = sinCos(halfTurn);
    const double chord = halfTurn != 0 ? length * turn.sin / halfTurn : length;
    const double chordX = cosPhi * turn.cos - sinPhi * turn.sin;
    const double chordY = sinPhi * turn.cos + cosPhi * turn.sin;
    x += chord * chordX;
    y += chord * chordY;
    z += length * cotTheta;
    cosPhi = chordX * turn.cos - chordY * turn.sin;
    sinPhi = chordY * turn.cos + chordX * turn.sin;
  }

  /// What a field that points away from the beam does over `length`, to first order. It keeps |p|.
  BT_KERNEL void kick(double radialField, double length) {
    const double radius = sqrt(radiusSquared());
    if (radialField == 0 || radius == 0) {
      return;
    }
    const double strength = charge * constants::bending * radialField * length / (pt * radius);
    const double sideways = y * cosPhi - x * sinPhi;
    deflect(strength * outwardness() * cotTheta / stretch(), strength * sideways, pt * stretch());
  }

  /// To where the helix leaves a cylinder; infinite if it never does.
  /// In t = 2 tan(turn / 2) / curvature, r = radius is a quadratic.
  BT_KERNEL double lengthToCylinder(double radius, double curvature) const {
    const double gap = radius * radius - radiusSquared();
    if (gap <= 0) {
      return 0;
    }
    const double sideways = y * cosPhi - x * sinPhi;
    const double discriminant =
        square(outwardness()) + gap * (1 + curvature * sideways - gap * square(curvature) / 4);
    if (discriminant < 0) {
      return detail::infinity<double>;
    }
    const double gapOverT = outwardness() + sqrt(discriminant);
    const double halfBend = abs(curvature) / 2;
    return halfBend > 0 ? atan2(halfBend * gap, gapOverT) / halfBend : gap / gapOverT;
  }

  /// Turns the direction by two small angles at right angles to it, and gives the momentum a new size.
  BT_KERNEL void deflect(double sideways, double upwards, double momentum) {
    const double sinTheta = 1 / stretch();
    const double cosTheta = cotTheta * sinTheta;
    const double forwards = sinTheta - upwards * cosTheta;
    const double scale = momentum / sqrt(1 + sideways * sideways + upwards * upwards);
    setMomentum(scale * (forwards * cosPhi - sideways * sinPhi),
                scale * (forwards * sinPhi + sideways * cosPhi), scale * (cosTheta + upwards * sinTheta));
  }
};

}  // namespace bt

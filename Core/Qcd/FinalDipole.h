#pragma once

// The splitting ij + k -> i + j + k of two final partons, shared by the subtraction and the shower.
// Catani, Dittmaier, Seymour and Trocsanyi, "The dipole formalism for next-to-leading order QCD calculations
// with massive partons" (2002), with their kappa = 0. Without masses these are Catani and Seymour's dipoles.

#include "Core/Compute/Math.h"

namespace bt {

/// Squared masses and momenta are in units of 2 (pi.pj + pi.pk + pj.pk).
///
/// A splitting has the probability alpha_s / (2 pi) * colour factor * kernel * measure() * dy dz, over the
/// virtuality (pi + pj)^2 - mij^2.
template <RealLane Real>
struct FinalDipole {
  using T = ElementOf<Real>;

  Real y;          ///< 2 pi.pj
  Real share;      ///< 1 - z = pj.pk / (pi.pk + pj.pk), kept as such because it is small for a soft j
  Real pairMass2;  ///< (pi + pj)^2
  Real spread;     ///< the Gram determinant over ((pi + pj).pk)^2: kT^2 times velocity^2
  Real velocity;   ///< of k relative to i + j
  Real emitterMass2, spectatorMass2;

  BT_KERNEL FinalDipole(Real pairProduct, Real shareOfJ, Real massI2, Real massJ2, Real massK2)
      : y{pairProduct},
        share{shareOfJ},
        pairMass2{y + massI2 + massJ2},
        emitterMass2{massI2},
        spectatorMass2{massK2} {
    const Real z = T{1} - share;
    const Real recoil = massK2 / square(T{1} - y);
    spread = share * (y * z - massI2 * share) - massJ2 * z * z - recoil * (y * y - T{4} * massI2 * massJ2);
    velocity = sqrt(max(T{1} - T{4} * pairMass2 * recoil, Real{0}));
  }

  BT_KERNEL MaskOf<Real> isPhysical() const {
    return y > T{0} && y < T{1} && share < T{1} && spread > T{0} && velocity > T{0};
  }

  /// Of k relative to ij, when j is a gluon.
  BT_KERNEL Real velocityBefore() const { return sqrt(T{1} - T{4} * emitterMass2 * spectatorMass2); }

  /// When j is a gluon.
  BT_KERNEL Real measure() const { return (T{1} - y) / velocityBefore(); }

  /// Q -> Q g, for the colour factor CF. With masses it is negative at the edge of the phase space.
  BT_KERNEL Real quarkKernel() const {
    return eikonal() - velocityBefore() / velocity * (T{2} - share + T{2} * emitterMass2 / y);
  }

  /// The part of g -> g g in which j may be soft, for CA / 2 in each of the gluon's two dipoles.
  BT_KERNEL Real gluonKernel() const { return eikonal() + (spread / pairMass2 - T{2}) / velocity; }

  /// g -> Q Qbar, for TR / 2 in each of the gluon's two dipoles.
  BT_KERNEL Real pairKernel() const { return (T{1} - T{2} * (spread / pairMass2)) / velocity; }

  /// The measure of g -> Q Qbar.
  BT_KERNEL Real pairMeasure() const { return (T{1} - y) / (T{1} + T{2} * emitterMass2); }

  /// A further factor on g -> Q Qbar that makes the decay of a scalar to g q qbar exact.
  BT_KERNEL Real pairDamping() const { return square(T{1} - y); }

private:
  BT_KERNEL Real eikonal() const { return T{2} / (share + (T{1} - share) * y); }
};

}  // namespace bt

#pragma once

// The dipoles that have an incoming parton, shared by the subtraction and the shower. Catani and Seymour
// (1997), with the mass terms of Catani, Dittmaier, Seymour and Trocsanyi (2002). The incoming parton is
// massless, and has 1 / x times its momentum after the splitting. Every probability below is to be multiplied
// by the ratio of x f(x) after and before.

#include "Core/Compute/FourVector.h"

namespace bt {

/// A final parton splits into i and j, and an incoming one watches. Members and units are FinalDipole's, with
/// 2 pij.pa - 2 mj^2 as the unit.
template <RealLane Real>
struct FinalInitialDipole {
  using T = ElementOf<Real>;

  Real y, share, pairMass2, spread, emitterMass2;
  Real x;

  BT_KERNEL FinalInitialDipole(Real pairProduct, Real shareOfJ, Real massI2, Real massJ2)
      : y{pairProduct},
        share{shareOfJ},
        pairMass2{y + massI2 + massJ2},
        spread{share * (y * (T{1} - share) - massI2 * share) - massJ2 * square(T{1} - share)},
        emitterMass2{massI2},
        x{(T{1} + T{2} * massJ2) / (T{1} + y + T{4} * massJ2)} {}

  BT_KERNEL MaskOf<Real> isPhysical() const { return y > T{0} && share < T{1} && spread > T{0}; }
  BT_KERNEL Real measure() const { return x; }
  BT_KERNEL Real quarkKernel() const { return eikonal() - (T{2} - share + T{2} * emitterMass2 / y); }
  BT_KERNEL Real gluonKernel() const { return eikonal() + (spread / pairMass2 - T{2}); }
  BT_KERNEL Real pairKernel() const { return T{1} - T{2} * (spread / pairMass2); }
  BT_KERNEL Real pairMeasure() const { return x; }
  BT_KERNEL Real pairDamping() const { return square(x); }

private:
  BT_KERNEL Real eikonal() const { return T{2} / (share + y * x); }
};

/// An incoming parton a emits a massless j. The arguments are kappa = pT^2 over the dipole's invariant
/// before, and j's share of the light-cone momentum of a. The probability is alpha_s / (2 pi) * colour factor
/// * kernel * measure * d share d log pT^2.
template <RealLane Real>
struct InitialDipole {
  using T = ElementOf<Real>;

  Real x;
  Real angle;  ///< Catani and Seymour's v or u, which vanishes if j is along a
  Real measure;
  Real eikonal;
  Real massTerm;
  MaskOf<Real> isPhysical;

  /// The spectator is the other incoming parton, and pT is that of j to the beams.
  BT_KERNEL static InitialDipole withIncoming(Real kappa, Real share) {
    const Real overSum = T{1} / (share + kappa);
    const Real rest = T{1} - share;
    return {.x = share * rest * overSum,
            .angle = kappa * rest * overSum,
            .measure = share * overSum,
            .eikonal = T{2} * (share + kappa) / fma(share, share, kappa),
            .massTerm = Real{0},
            .isPhysical = share > T{0} && share < T{1}};
  }

  /// The spectator is final, with that squared mass over the invariant, and kappa = u (1 - x) / x.
  BT_KERNEL static InitialDipole withOutgoing(Real kappa, Real share, Real spectatorMass2) {
    const Real x = T{1} - share;
    const Real u = kappa * x / share;
    return {.x = x,
            .angle = u,
            .measure = Real{1},
            .eikonal = T{2} / (share + u),
            .massTerm = T{2} * spectatorMass2 * u / (T{1} - u),
            .isPhysical = share > T{0} && share < T{1} && u * fma(spectatorMass2, x, share) < share};
  }

  BT_KERNEL friend InitialDipole select(MaskOf<Real> mask, const InitialDipole& yes,
                                        const InitialDipole& no) {
    return {select(mask, yes.x, no.x),
            select(mask, yes.angle, no.angle),
            select(mask, yes.measure, no.measure),
            select(mask, yes.eikonal, no.eikonal),
            select(mask, yes.massTerm, no.massTerm),
            (mask && yes.isPhysical) || (!mask && no.isPhysical)};
  }

  /// For CF.
  BT_KERNEL Real quarkKernel() const { return eikonal - (T{1} + x); }
  /// For CA / 2 in each of the gluon's two dipoles.
  BT_KERNEL Real gluonKernel() const {
    return eikonal + T{2} * ((T{1} - x) * (x + T{1} / x) - T{1}) - massTerm;
  }
  /// For TR: the quark that enters the hard process came from a gluon.
  BT_KERNEL Real fromGluonKernel() const { return T{1} - T{2} * x * (T{1} - x); }
  /// For CF: the gluon came from a quark.
  BT_KERNEL Real fromQuarkKernel() const { return x + T{2} * (T{1} - x) / x - massTerm; }
};

/// The Lorentz transformation that takes one vector to another of the same square, which must not be 0, and
/// leaves alone what is orthogonal to both. Catani and Seymour's mapping for two incoming partons uses it.
template <RealLane Real>
class LorentzMap {
public:
  BT_KERNEL LorentzMap(const FourVector<Real>& from, const FourVector<Real>& to)
      : from_{from},
        to_{to},
        sum_{from + to},
        ofSum_{Real{-2} / dot(sum_, sum_)},
        ofTo_{Real{2} / dot(from, from)} {}

  BT_KERNEL FourVector<Real> operator()(const FourVector<Real>& vector) const {
    return addScaled(ofSum_ * dot(sum_, vector), sum_, addScaled(ofTo_ * dot(from_, vector), to_, vector));
  }

private:
  FourVector<Real> from_, to_, sum_;
  Real ofSum_, ofTo_;
};

}  // namespace bt

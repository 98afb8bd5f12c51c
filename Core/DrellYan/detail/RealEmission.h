#pragma once

#include "Core/DrellYan/detail/Rates.h"
#include "Core/Qcd/BeamDipoles.h"

namespace bt::detail {

/// a + b -> l l + k, in units in which (a + b)^2 is 1. Rates are for alpha_s / (2 pi) times CF or TR times
/// the Born cross section, in dx dv, and 1 stands for leptons that are isotropic.
///
/// One lepton, `withA`, has the helicity that sends it along the quark or antiquark from a's beam.
struct RealEmission {
  using Momentum = FourVector<double>;

  Momentum a, b, k;
  Momentum withA, withB;

  BT_KERNEL RealEmission mirrored() const { return {b, a, k, withB, withA}; }
  BT_KERNEL RealEmission otherHelicity() const { return {a, b, k, withB, withA}; }

  BT_KERNEL double exact(GluonFrom gluon) const {
    const RealEmission at = gluon == GluonFrom::second ? mirrored() : *this;
    const double fromB = square(dot(at.b, at.withA));
    return gluon == GluonFrom::neither ? 3 * (square(dot(a, withB)) + fromB) / (dot(a, k) * dot(b, k))
                                       : 6 * (square(dot(k, at.withB)) + fromB) / dot(at.a, k);
  }

  /// The shower's first emission from the Born term.
  BT_KERNEL double dipoles(GluonFrom gluon) const {
    return gluon == GluonFrom::neither ? dipoleOfA(false) + mirrored().dipoleOfA(false)
           : gluon == GluonFrom::first ? dipoleOfA(true)
                                       : mirrored().dipoleOfA(true);
  }

  /// For a unit of the parton's polar angle over pi, in the frame of a + b.
  BT_KERNEL double remainder(GluonFrom gluon) const {
    return (exact(gluon) - dipoles(gluon)) * 2 * pi<double> * sqrt(dot(a, k) * dot(b, k));
  }

private:
  BT_KERNEL double dipoleOfA(bool isGluon) const {
    const double v = 2 * dot(a, k);
    const double share = 2 * dot(b, k);
    const double x = 1 - v - share;
    const auto dipole = InitialDipole<double>::withIncoming(share * v / x, share);
    const LorentzMap<double> toBorn{withA + withB, addScaled(x, a, b)};
    const double born = 3 * square(2 * dot(b, toBorn(withA)) / x);
    return (isGluon ? dipole.fromGluonKernel() : dipole.quarkKernel()) / v * born;
  }
};

/// The parton's polar angle is in half turns; `lepton` is a unit vector in the pair's rest frame.
BT_KERNEL RealEmission realEmissionAt(double x, double polar, double turns,
                                      const ThreeVector<double>& lepton) {
  const SinCos<double> angle = sinCos(polar * pi<double>);
  const SinCos<double> azimuth = sinCos(turns * (2 * pi<double>));
  const FourVector<double> k =
      0.5 * (1 - x) * FourVector<double>{1, {angle.sin * azimuth.cos, angle.sin * azimuth.sin, angle.cos}};
  const FourVector<double> pair = FourVector<double>{1, {}} - k;
  const double mass = sqrt(x);
  const FourVector<double> first = fromRestFrame(0.5 * mass * FourVector<double>{1, lepton}, pair, mass);
  return {{0.5, {0, 0, 0.5}}, {0.5, {0, 0, -0.5}}, k, first, pair - first};
}

}  // namespace bt::detail

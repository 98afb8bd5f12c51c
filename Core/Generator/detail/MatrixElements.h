#pragma once

// e+ e- -> Q Qbar (g) at tree level, with masses and the full orientation, in units of sqrt(s).
// The electron flies along +z.

#include "Core/Qcd/FinalDipole.h"

namespace bt::detail {

/// A flavour's mass, and the sums of products of its chiral amplitudes for photon and Z exchange.
template <class Real>
struct QuarkLine {
  Real mass;
  Real same;      ///< electron and quark of one chirality
  Real opposite;  ///< of opposite chiralities
  Real mixed;     ///< the interference between the quark's two, which needs a mass

  BT_KERNEL Real velocity() const { return sqrt(1.0 - 4.0 * mass * mass); }

  /// For a quark at that cosine to the electron. Massless QED would give (1 + cosine^2) / 4.
  BT_KERNEL Real born(Real cosine) const {
    const Real along = velocity() * cosine;
    return 0.0625 * (same * square(1.0 + along) + opposite * square(1.0 - along)) + 0.5 * mixed * mass * mass;
  }
};

/// Q Qbar g in the plane of an axis, against which the antiquark flies, and a normal to it.
template <class Real>
struct ThreePartons {
  Real quarkGluon, antiquarkGluon, quarkAntiquark;  ///< scalar products
  Real quarkEnergy, antiquarkEnergy;
  Real antiquarkMomentum, gluonAlong, gluonAcross;
  Real pt2;     ///< the shower's measure of the gluon's emission by the quark
  Real volume;  ///< phase space over that of two partons, times 8 pi^2, for each unit of the square

  BT_KERNEL Real gluonEnergy() const { return quarkGluon + antiquarkGluon; }
  BT_KERNEL Real quarkAlong() const { return antiquarkMomentum - gluonAlong; }
  BT_KERNEL Real quarkMomentum() const { return sqrt(square(quarkAlong()) + square(gluonAcross)); }
};

/// Maps the unit square to the phase space through the quark's dipole. Squaring both numbers levels what the
/// subtraction leaves of the singularities: azimuthal terms that go as 1 / kT.
template <class Real>
BT_KERNEL ThreePartons<Real> threePartons(const QuarkLine<Real>& line, Same<Real> forY, Same<Real> forZ) {
  const Real mass2 = square(line.mass);
  const Real unit = 1.0 - 2.0 * mass2;
  const Real scaled = mass2 / unit;
  const Real largestY = (1.0 - 2.0 * line.mass) / unit;
  const Real y = largestY * forY * forY;
  const Real velocity = FinalDipole<Real>{y, 0.0, scaled, 0.0, scaled}.velocity;
  const Real reach = y / (y + scaled);
  const Real share = reach * (0.5 * (1.0 - velocity) + velocity * forZ * forZ);
  const Real pairSpectator = 0.5 * unit * (1.0 - y);

  ThreePartons<Real> point;
  point.quarkGluon = 0.5 * unit * y;
  point.antiquarkGluon = share * pairSpectator;
  point.quarkAntiquark = (1.0 - share) * pairSpectator;
  point.quarkEnergy = point.quarkGluon + point.quarkAntiquark + mass2;
  point.antiquarkEnergy = pairSpectator + mass2;
  point.antiquarkMomentum = pairSpectator * velocity;
  // In terms of the place between the limits of z, so that nothing cancels at them.
  const Real place = forZ * forZ;
  point.gluonAcross = sqrt(unit * y * reach * place * (1.0 - place));
  point.gluonAlong = reach * (0.5 * point.antiquarkMomentum + (place - 0.5) * (1.0 - point.antiquarkEnergy));
  point.pt2 = max(unit * y * share * (1.0 - share) - mass2 * share * share, Real{0});
  point.volume = unit * pairSpectator / line.velocity() * (4.0 * forY * forZ) * largestY * reach * velocity;
  return point;
}

/// The z components of the axis and of its normal.
template <class Real>
struct Orientation {
  Real axis, normal;
};

/// The squared amplitude over 4 pi alpha_s CF, normalised as QuarkLine::born. The term that is odd under time
/// reversal, which needs both a quark mass and the Z's width, is left out.
template <class Real>
BT_KERNEL Real realEmission(const QuarkLine<Real>& line, const ThreePartons<Real>& point,
                            const Orientation<Real>& orientation) {
  const Real mass2 = square(line.mass);
  const Real overA = 1.0 / point.quarkGluon;
  const Real overB = 1.0 / point.antiquarkGluon;
  const Real quarkPole = overA * (point.quarkAntiquark * overB - mass2 * overA);
  const Real antiquarkPole = overB * (point.quarkAntiquark * overA - mass2 * overB);
  const Real eikonal = quarkPole + antiquarkPole;

  const Real gluonZ = point.gluonAlong * orientation.axis + point.gluonAcross * orientation.normal;
  const Real antiquarkZ = -(point.antiquarkMomentum * orientation.axis);
  const Real quarkZ = -(gluonZ + antiquarkZ);

  // `sign` is 1 if the chiralities agree. The factors are twice the scalar products with the two beams.
  const auto chiral = [&](double sign) {
    const Real quark = point.quarkEnergy + sign * quarkZ;
    const Real antiquark = point.antiquarkEnergy - sign * antiquarkZ;
    const Real fromQuark = (quarkPole + overA) * (point.gluonEnergy() + sign * gluonZ) + quark * overA -
                           (point.antiquarkEnergy + sign * antiquarkZ) * overB;
    const Real fromAntiquark = (antiquarkPole + overB) * (point.gluonEnergy() - sign * gluonZ) +
                               antiquark * overB - (point.quarkEnergy - sign * quarkZ) * overA;
    return 0.25 * (eikonal * quark * antiquark + antiquark * fromQuark + quark * fromAntiquark);
  };
  const Real flip = eikonal - (square(point.gluonEnergy()) - square(gluonZ)) * overA * overB;
  return line.same * chiral(1) + line.opposite * chiral(-1) + 0.5 * line.mixed * mass2 * flip;
}

/// The kernels of the two dipoles over their propagators. Each multiplies a Born term.
template <class Real>
struct DipolePair {
  Real ofQuark, ofAntiquark;
};

template <class Real>
BT_KERNEL DipolePair<Real> dipoles(const QuarkLine<Real>& line, const ThreePartons<Real>& point) {
  const Real overUnit = 1.0 / (1.0 - 2.0 * square(line.mass));
  const Real scaled = square(line.mass) * overUnit;
  const auto dipole = [&](Real withEmitter, Real withSpectator) {
    const Real share = withSpectator / (withSpectator + point.quarkAntiquark);
    return FinalDipole<Real>{2.0 * withEmitter * overUnit, share, scaled, 0.0, scaled}.quarkKernel() /
           withEmitter;
  };
  return {dipole(point.quarkGluon, point.antiquarkGluon), dipole(point.antiquarkGluon, point.quarkGluon)};
}

/// The dipoles as the shower has them: it does not radiate where one is negative. For the softest gluons that
/// is so only deep in the dead cone, far below any cutoff, and there they stay as they are to cancel the
/// pole.
template <class Real>
BT_KERNEL DipolePair<Real> showerDipoles(const QuarkLine<Real>& line, const ThreePartons<Real>& point) {
  const DipolePair<Real> plain = dipoles(line, point);
  const auto soft = point.gluonEnergy() < 0.025 * square(line.velocity());
  return {select(soft, plain.ofQuark, max(plain.ofQuark, Real{0})),
          select(soft, plain.ofAntiquark, max(plain.ofAntiquark, Real{0}))};
}

/// The two counter-terms. A dipole's mapping keeps the direction of its spectator.
template <class Real>
BT_KERNEL DipolePair<Real> timesBorn(const DipolePair<Real>& pair, const QuarkLine<Real>& line,
                                     const ThreePartons<Real>& point, const Orientation<Real>& orientation) {
  const Real quarkZ = point.quarkAlong() * orientation.axis - point.gluonAcross * orientation.normal;
  return {pair.ofQuark * line.born(orientation.axis),
          pair.ofAntiquark * line.born(quarkZ / point.quarkMomentum())};
}

/// The phase space of a point, in the half where the gluon is nearer to the quark. The border is smooth, and
/// the other half is the CP image, which doubles this. Times alpha_s CF / (2 pi) it turns the terms above
/// into corrections to the Born term.
template <class Real>
BT_KERNEL Real foldedVolume(const ThreePartons<Real>& point) {
  return 2.0 * point.volume * point.antiquarkGluon / point.gluonEnergy();
}

/// The weight of MC@NLO's hard events: the real emission less the shower's first.
template <class Real>
BT_KERNEL Real hardRemainder(const QuarkLine<Real>& line, const ThreePartons<Real>& point,
                             const Orientation<Real>& orientation) {
  const DipolePair<Real> shower = timesBorn(showerDipoles(line, point), line, point, orientation);
  return foldedVolume(point) * (realEmission(line, point, orientation) - shower.ofQuark - shower.ofAntiquark);
}

template <class Real>
BT_KERNEL Orientation<Real> orientationOf(Real cosine, Same<Real> cosineOfRoll) {
  return {cosine, sqrt(1.0 - cosine * cosine) * cosineOfRoll};
}

}  // namespace bt::detail

#pragma once

// The inverse mappings of the dipoles in BeamDipoles.h.

#include "Core/Qcd/BeamDipoles.h"
#include "Core/Shower/detail/Recoil.h"

namespace bt::detail {

/// `across` is a unit vector from transverseTo. Masses are those after the splitting.
template <class Real>
BT_KERNEL Recoiled<Real> recoilOnIncoming(const MassiveMomentum<Real>& emitter,
                                          const FourVector<Real>& incoming, Same<Real> pairMass, Same<Real> y,
                                          Same<Real> share, const FourVector<Real>& across) {
  const Real invariant = 2.0 * dot(emitter.momentum, incoming);
  const Real unit = invariant - 2.0 * square(pairMass);
  const Real massJ2 = square(pairMass) / unit;
  const FinalInitialDipole<Real> dipole{y, share, square(emitter.mass) / unit + massJ2, massJ2};
  const Real gain = (y + 2.0 * massJ2) * unit / invariant;  // 1 / x - 1
  const FourVector<Real> pair = addScaled(gain, incoming, emitter.momentum);
  const Real ofIncoming = (y + 2.0 * (massJ2 - share * dipole.pairMass2)) * unit / invariant;
  const FourVector<Real> emitted =
      addScaled(share, pair, addScaled(ofIncoming, incoming, sqrt(dipole.spread * unit) * across));
  return {pair - emitted, emitted, (1.0 + gain) * incoming, dipole.isPhysical()};
}

/// An incoming emitter with a final spectator.
///
/// In Catani and Seymour's mapping the spectator takes all transverse recoil, so a Z would feel only the
/// first emission. Where the emission is nearer to the beam than to a massless spectator, the emitter takes
/// it instead, and hands it to the whole event when that is turned back onto the axis. Both give the same
/// invariants. Plaetzer and Gieseke, "Coherent parton showers with local recoils" (2011).
template <class Real>
BT_KERNEL Recoiled<Real> recoilOnOutgoing(const FourVector<Real>& emitter,
                                          const MassiveMomentum<Real>& spectator, Same<Real> kappa,
                                          Same<Real> share, const FourVector<Real>& across) {
  const Real x = 1.0 - share;
  const Real u = kappa * x / share;
  const Recoiled<Real> local = recoilOnIncoming(spectator, emitter, 0.0, share / x, u, across);

  const Real overGap = 1.0 / (x - u);
  const Real kt = sqrt(2.0 * dot(emitter, spectator.momentum) * kappa * (1.0 - u));
  const FourVector<Real> gain =
      addScaled(share * overGap, emitter,
                addScaled(u * share / x * overGap, spectator.momentum, (kt * overGap) * across));
  const FourVector<Real> loss = (u / x) * spectator.momentum;
  // That mapping has a pole at u = x.
  const auto global = spectator.mass == 0.0 && u < 0.5 * x;
  return {select(global, emitter + gain, local.spectator), select(global, gain + loss, local.emitted),
          select(global, spectator.momentum - loss, local.emitter), local.valid};
}

/// Both are incoming. The rest of the event has yet to be taken to what these three leave.
template <class Real>
BT_KERNEL Recoiled<Real> recoilOfBeams(const FourVector<Real>& emitter, const FourVector<Real>& spectator,
                                       Same<Real> kappa, Same<Real> share, const FourVector<Real>& across) {
  const auto dipole = InitialDipole<Real>::withIncoming(kappa, share);
  const FourVector<Real> earlier = (1.0 / dipole.x) * emitter;
  const Real kt = sqrt(2.0 * dot(emitter, spectator) * kappa);
  const FourVector<Real> emitted = addScaled(share, earlier, addScaled(dipole.angle, spectator, kt * across));
  return {earlier, emitted, spectator, dipole.isPhysical};
}

/// The Lorentz transformation that takes an incoming parton back onto its beam, and leaves the other one
/// alone.
class BackOntoBeam {
public:
  BT_KERNEL BackOntoBeam(const FourVector<double>& incoming, int beam)
      : sign_{1.0 - 2 * beam}, x_{incoming.p.x / along(incoming)}, y_{incoming.p.y / along(incoming)} {}

  BT_KERNEL FourVector<double> operator()(const FourVector<double>& vector) const {
    const double kept = along(vector);
    const double gain = x_ * (0.5 * x_ * kept - vector.p.x) + y_ * (0.5 * y_ * kept - vector.p.y);
    return {vector.e + gain, {vector.p.x - x_ * kept, vector.p.y - y_ * kept, vector.p.z - sign_ * gain}};
  }

private:
  BT_KERNEL double along(const FourVector<double>& vector) const { return vector.e + sign_ * vector.p.z; }

  double sign_, x_, y_;
};

}  // namespace bt::detail

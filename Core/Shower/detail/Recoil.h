#pragma once

#include "Core/Compute/FourVector.h"
#include "Core/Qcd/FinalDipole.h"

namespace bt::detail {

/// A spacelike unit vector orthogonal to two momenta, at that azimuth in their rest frame.
/// It needs no boost to that frame, which would cost digits for a fast pair.
template <class Real>
BT_KERNEL FourVector<Real> transverseTo(const FourVector<Real>& p, const FourVector<Real>& q,
                                        Same<Real> turns) {
  // Across their difference the two velocities agree, and a boost by that part makes the pair collinear.
  const ThreeVector<Real> axis = unit(q.e * p.p - p.e * q.p);
  const ThreeVector<Real> common = addScaled(-dot(p.p, axis), axis, p.p);
  const Real boosted = sqrt(fma(p.e, p.e, -dot(common, common)));
  const Transverse<Real> frame{axis};
  const SinCos<Real> azimuth = sinCos(turns * (2 * pi<double>));
  const ThreeVector<Real> across = addScaled(azimuth.cos, frame.first, azimuth.sin * frame.second);
  const Real ofCommon = dot(across, common) / (boosted * (p.e + boosted));
  return {ofCommon * (p.e + boosted), addScaled(ofCommon, common, across)};
}

template <class Real>
struct MassiveMomentum {
  FourVector<Real> momentum;
  Real mass;
};

template <class Real>
struct Recoiled {
  FourVector<Real> emitter, emitted, spectator;
  MaskOf<Real> valid;  ///< false if the point, chosen in float, is just outside the phase space
};

/// The inverse of the dipole mapping; see FinalDipole. `pairMass` is that of each quark if a gluon splits
/// into two, else 0.
template <class Real>
BT_KERNEL Recoiled<Real> recoil(const MassiveMomentum<Real>& emitter, const MassiveMomentum<Real>& spectator,
                                Same<Real> pairMass, Same<Real> y, Same<Real> share, Same<Real> turns) {
  const Real invariant = 2.0 * dot(emitter.momentum, spectator.momentum);
  const Real unit = invariant - 2.0 * square(pairMass);
  const Real overUnit = 1.0 / unit;
  const Real before2 = square(emitter.mass) * overUnit;
  const Real massJ2 = square(pairMass) * overUnit;
  const Real massI2 = before2 + massJ2;
  const Real massK2 = square(spectator.mass) * overUnit;
  const FinalDipole<Real> dipole{y, share, massI2, massJ2, massK2};

  // The spectator keeps its direction in the dipole's rest frame.
  const Real product = 0.5 * (1.0 - y);  // (pi + pj).pk
  const Real productBefore = 0.5 + massJ2;
  const Real shrink = product * dipole.velocity / sqrt(square(productBefore) - before2 * massK2);
  const Real ofTotal =
      (product + massK2 - shrink * (productBefore + massK2)) / (1.0 + massI2 + massJ2 + massK2);
  const FourVector<Real> total = emitter.momentum + spectator.momentum;
  const FourVector<Real> recoiled = addScaled(shrink, spectator.momentum, ofTotal * total);
  const FourVector<Real> pair = total - recoiled;

  // The emitted parton follows from its scalar products with the pair and with the spectator.
  const Real withPair = massJ2 + 0.5 * y;
  const Real overGram = 1.0 / square(product * dipole.velocity);
  const Real ofPair = (share * square(product) - withPair * massK2) * overGram;
  const Real ofSpectator = (withPair - share * dipole.pairMass2) * product * overGram;
  const Real kt = product * sqrt(dipole.spread * unit * overGram);
  const FourVector<Real> emitted = addScaled(
      ofPair, pair,
      addScaled(ofSpectator, recoiled, kt * transverseTo(emitter.momentum, spectator.momentum, turns)));
  return {pair - emitted, emitted, recoiled, dipole.isPhysical() && isFinite(emitted.e + emitted.p.x)};
}

}  // namespace bt::detail

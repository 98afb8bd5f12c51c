#pragma once

// What a thin layer does to a particle of unit charge that is heavier than an electron. Formulae from the
// Review of Particle Physics, "Passage of particles through matter".

#include "Core/Base/Units.h"
#include "Core/Compute/Math.h"

namespace bt {

/// Variance of the projected scattering angle [rad^2]. Gaussian core only; its root is about 11% accurate
/// from 0.001 to 100 radiation lengths.
template <RealLane Real>
BT_KERNEL Real scatteringVariance(Real inverseMomentumSquared, Real inverseBetaSquared,
                                  Real radiationLengths) {
  using T = ElementOf<Real>;
  const Real depth = radiationLengths * inverseBetaSquared;
  const Real scale = fma(log(depth), T(0.0136 * 0.038), T(0.0136));
  return select(radiationLengths > T(0), square(scale) * (depth * inverseMomentumSquared), T(0));
}

template <RealLane Real>
BT_KERNEL Real scatteringWidth(Real momentum, Real beta, Real radiationLengths) {
  return sqrt(scatteringVariance(Real{1} / square(momentum), Real{1} / square(beta), radiationLengths));
}

/// Mean ionisation loss [GeV] in silicon by Bethe's formula, for beta gamma above 0.1. `xi` is
/// (K / 2) (Z / A) x along the path. The density effect is its high-energy limit, where that is positive.
template <RealLane Real>
BT_KERNEL Real meanEnergyLoss(Real momentum, Same<Real> mass, Real xi) {
  using T = ElementOf<Real>;
  constexpr T twoElectronMasses = T(2 * constants::electronMass);
  constexpr T excitation = T(173e-9);
  constexpr T plasmaEnergy = T(31.05e-9);
  constexpr T densityScale = plasmaEnergy / excitation * plasmaEnergy / excitation / T(2.718281828459045);

  const Real betaGammaSquared = square(momentum * (T(1) / mass));
  const Real gammaSquared = betaGammaSquared + T(1);
  const Real massRatio = T(constants::electronMass) / mass;
  // The largest transfer is 2 m (beta gamma)^2 / recoil, and the density effect divides by exp(delta).
  const Real recoil = fma(massRatio, fma(sqrt(gammaSquared), T(2), massRatio), T(1));
  const Real undamped = min(betaGammaSquared, 1 / densityScale);  // (beta gamma)^2 / exp(delta)
  constexpr T scale = twoElectronMasses / excitation * twoElectronMasses / excitation;
  const Real logarithm = log(scale * undamped * (betaGammaSquared / recoil));
  return xi * max(fma(logarithm, gammaSquared / betaGammaSquared, T(-2)), T(0));
}

}  // namespace bt

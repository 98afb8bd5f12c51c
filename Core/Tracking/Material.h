#pragma once

// What a thin layer does to a particle of unit charge that is heavier than an electron. Formulae from the
// Review of Particle Physics, "Passage of particles through matter".

#include "Core/Base/Units.h"
#include "Core/Compute/Math.h"

namespace bt {

/// Width of the projected scattering angle [rad]. Gaussian core only; about 11% accurate from 0.001 to 100
/// radiation lengths.
template <RealLane Real>
BT_KERNEL Real scatteringWidth(Real momentum, Real beta, Real radiationLengths) {
  using T = ElementOf<Real>;
  const Real correction = fma(log(radiationLengths / square(beta)), T(0.038), T(1));
  const Real width = T(0.0136) / (beta * momentum) * sqrt(radiationLengths) * correction;
  return select(radiationLengths > T(0), width, T(0));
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

  const Real betaGammaSquared = square(momentum / mass);
  const Real gammaSquared = betaGammaSquared + T(1);
  const Real betaSquared = betaGammaSquared / gammaSquared;
  const Real massRatio = T(constants::electronMass) / mass;
  const Real transfer = twoElectronMasses * betaGammaSquared;
  const Real largestTransfer = transfer / fma(massRatio, fma(sqrt(gammaSquared), T(2), massRatio), T(1));
  const Real densityFactor = max(densityScale * betaGammaSquared, T(1));  // exp(delta)
  const Real logarithm = log(transfer / densityFactor * largestTransfer * (1 / (excitation * excitation)));
  return xi / betaSquared * max(fma(betaSquared, T(-2), logarithm), T(0));
}

}  // namespace bt

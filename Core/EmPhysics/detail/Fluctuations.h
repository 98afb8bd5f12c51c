#pragma once

// Urban's model of the fluctuations of the loss below the threshold (Geant4 Physics Reference Manual, "Energy
// loss fluctuations"). Atoms have one level of excitation, and ionisations of spectrum 1 / E^2 from 10 eV up.

#include "Core/Compute/Math.h"

namespace bt::em::detail {

/// More collisions of one kind than this are summed as a Gaussian.
inline constexpr float fewCollisions = 8.0F;

/// By inversion, for a mean of up to fewCollisions.
template <RealLane Real>
BT_KERNEL Real samplePoisson(Real mean, Real uniform) {
  Real term = exp(-mean);
  Real left = uniform - term;
  Real count{0};
  // Rounding may keep the terms' sum below the uniform number; 28 has a chance of 3e-8.
  for (int next = 1; next <= 28 && any(left > 0.0F); ++next) {
    count += oneIf<Real>(left > 0.0F);
    term *= mean * (1.0F / static_cast<float>(next));
    left -= term;
  }
  return count;
}

/// Cut off on both sides, so that it stays positive and keeps its mean.
template <RealLane Real>
BT_KERNEL Real boundedGaussian(Real mean, Real variance, Real gaussian) {
  return clamp(fma(sqrt(variance), gaussian, mean), 0.0F, mean + mean);
}

/// A loss with that mean, from collisions of up to `largest` each. `smear` is a uniform number.
template <RealLane Real, class Random>
BT_KERNEL Real fluctuate(Real meanLoss, Real largest, Real excitationEnergy, Real smear, MaskOf<Real> wanted,
                         Random& random) {
  constexpr float least = 10e-9F;
  constexpr float ionisationShare = 0.56F;
  const auto active = wanted && meanLoss >= least;
  if (!any(active)) {
    return meanLoss;
  }
  const auto flat = random.uniforms(active);
  const Real radius = sqrt(-2.0F * log(flat.value[0]));
  const SinCos<Real> phase = sinCos(flat.value[1] * (2 * pi<float>));
  // Low thresholds would make the distribution too narrow.
  const Real widening = min(1.0F + 0.5e-6F / largest, 1.5F);
  const Real mean = select(active, meanLoss, least) / widening;

  const auto excites = largest > excitationEnergy;
  const Real excitationLoss = select(excites, (1 - ionisationShare) * mean, 0.0F);
  const Real level =
      excitationEnergy * fma(sqrt(min(excitationLoss / (42.0F * excitationEnergy), 1.0F)), 3.9F, 0.1F);
  const Real excitations = excitationLoss / level;
  const auto manyExcitations = excitations > fewCollisions;
  const Real counted = samplePoisson(select(manyExcitations || !active, 0.0F, excitations), flat.value[2]);
  Real loss =
      select(manyExcitations, boundedGaussian(excitationLoss, excitationLoss * level, radius * phase.cos),
             select(counted > 0.0F, fma(smear, -2.0F, counted + 1.0F) * level, 0.0F));

  // Of many ionisations, those up to `border` times the least are summed as a Gaussian.
  const Real span = largest * (1 / least);
  const Real ionisations = (mean - excitationLoss) * (span - 1.0F) / (largest * log(span));
  const auto manyIonisations = ionisations > fewCollisions;
  const Real border = select(
      manyIonisations, span * (ionisations + fewCollisions) / fma(span, fewCollisions, ionisations), 1.0F);
  const Real soft = square(ionisations) / (ionisations + fewCollisions);
  const Real softMean = border * log(border) / (border - 1.0F);
  const Real softLoss =
      boundedGaussian(soft * softMean, soft * fma(-softMean, softMean, border), radius * phase.sin);
  loss += select(manyIonisations, least * softLoss, 0.0F);

  const Real hard =
      select(manyIonisations, ionisations * fewCollisions / (ionisations + fewCollisions), ionisations);
  const Real leastHard = least * border;
  const Real hardSpan = 1.0F - leastHard / largest;
  for (Real left = samplePoisson(select(active, hard, 0.0F), flat.value[3]); any(left > 0.0F);) {
    const auto sizes = random.uniforms(left > 0.0F);
    BT_UNROLL
    for (int i = 0; i < 4; ++i) {
      loss += select(left > 0.0F, leastHard / fma(-hardSpan, sizes.value[i], 1.0F), 0.0F);
      left -= 1.0F;
    }
  }
  return select(active, loss * widening, meanLoss);
}

}  // namespace bt::em::detail

#pragma once

// Urban's model of the fluctuations of the loss below the threshold (Geant4 Physics Reference Manual, "Energy
// loss fluctuations"). Atoms have one level of excitation, and ionisations of spectrum 1 / E^2 from 10 eV up.

#include "Core/Compute/QuickMath.h"
#include "Core/EmPhysics/detail/Uniforms.h"

namespace bt::em::detail {

/// More collisions of one kind than this are summed as a Gaussian.
inline constexpr float fewCollisions = 8.0F;

/// A Poisson number by inversion, for a mean of up to fewCollisions, as the answers to "is there one more?".
template <class Real>
class PoissonCount {
public:
  /// A coarse uniform number leads no further.
  static constexpr int most = 24;

  BT_KERNEL PoissonCount(Real mean, Real uniform) : mean_{mean}, left_{fma(uniform, quickExp(mean), -1.0F)} {}

  BT_KERNEL MaskOf<Real> hasMore() const { return left_ > 0.0F; }

  /// In an unrolled loop the factorial is a constant.
  BT_KERNEL void advance() {
    factorial_ *= static_cast<float>(++counted_);
    power_ *= mean_;
    left_ = fma(power_, -1 / factorial_, left_);
  }

private:
  Real mean_, left_;
  Real power_{1};
  float factorial_ = 1;
  int counted_ = 0;
};

template <RealLane Real>
BT_KERNEL Real samplePoisson(Real mean, Real uniform) {
  PoissonCount<Real> poisson{mean, uniform};
  Real count{0};
  BT_UNROLL
  for (int next = 0; next < poisson.most; ++next) {
    if (next % 8 == 0 && next > 0 && !any(poisson.hasMore())) {
      break;
    }
    count += oneIf<Real>(poisson.hasMore());
    poisson.advance();
  }
  return count;
}

/// The sum of so many sizes of spectrum 1 / x^2, from 1 to 1 / `ratio`. Each takes 16 random bits, and all
/// share `dither` for the digits after those.
template <RealLane Real, class Random>
BT_KERNEL Real sumCollisions(PoissonCount<Real> poisson, Real ratio, Real dither, Random& random) {
  const Real step = (1.0F - ratio) * 0x1p-16F;
  const Real first = fma(dither, step, ratio);
  Real sum{0};
  BT_UNROLL
  for (int next = 0; next < poisson.most; next += 8) {
    if (!any(poisson.hasMore())) {
      break;
    }
    const auto bits = random.block(poisson.hasMore());
    BT_UNROLL
    for (int half = 0; half < 8; ++half) {
      sum += select(poisson.hasMore(), 1.0F / fma(halfOf(bits.word[half / 2], half % 2), step, first), 0.0F);
      poisson.advance();
    }
  }
  return sum;
}

/// The uniform numbers that a loss takes. All but the first may be coarse.
template <class Real>
struct LossUniforms {
  Real radius, turns, excitations, smear, ionisations, dither;
};

/// Cut off on both sides, so that it stays positive and keeps its mean.
template <RealLane Real>
BT_KERNEL Real boundedGaussian(Real mean, Real variance, Real gaussian) {
  return clamp(fma(sqrt(variance), gaussian, mean), 0.0F, mean + mean);
}

/// A loss with that mean, from collisions of up to `largest` each.
template <RealLane Real, class Random>
BT_KERNEL Real fluctuate(Real meanLoss, Real largest, Real excitationEnergy, const LossUniforms<Real>& flat,
                         MaskOf<Real> wanted, Random& random) {
  constexpr float least = 10e-9F;
  constexpr float ionisationShare = 0.56F;
  const auto active = wanted && meanLoss >= least;
  if (!any(active)) {
    return meanLoss;
  }
  const Real radius = sqrt(-2.0F * quickLog(flat.radius));
  const SinCos<Real> phase = randomAzimuth(flat.turns);
  // Low thresholds would make the distribution too narrow.
  const Real widening = min(1.0F + 0.5e-6F / largest, 1.5F);
  const Real mean = select(active, meanLoss, least) / widening;

  const auto excites = largest > excitationEnergy;
  const Real excitationLoss = select(excites, (1 - ionisationShare) * mean, 0.0F);
  const Real level =
      excitationEnergy * fma(sqrt(min(excitationLoss / (42.0F * excitationEnergy), 1.0F)), 3.9F, 0.1F);
  const Real excitations = excitationLoss / level;
  const auto manyExcitations = excitations > fewCollisions;
  const Real counted = samplePoisson(select(manyExcitations || !active, 0.0F, excitations), flat.excitations);
  Real loss =
      select(manyExcitations, boundedGaussian(excitationLoss, excitationLoss * level, radius * phase.cos),
             select(counted > 0.0F, fma(flat.smear, -2.0F, counted + 1.0F) * level, 0.0F));

  // Of many ionisations, those up to `border` times the least are summed as a Gaussian.
  const Real span = largest * (1 / least);
  const Real ionisations = (mean - excitationLoss) * (span - 1.0F) / (largest * quickLog(span));
  const auto manyIonisations = ionisations > fewCollisions;
  const Real border = select(
      manyIonisations, span * (ionisations + fewCollisions) / fma(span, fewCollisions, ionisations), 1.0F);
  const Real soft = square(ionisations) / (ionisations + fewCollisions);
  const Real softMean = border * quickLog(border) / (border - 1.0F);
  const Real softLoss =
      boundedGaussian(soft * softMean, soft * fma(-softMean, softMean, border), radius * phase.sin);
  loss += select(manyIonisations, least * softLoss, 0.0F);

  const Real hard =
      select(manyIonisations, ionisations * fewCollisions / (ionisations + fewCollisions), ionisations);
  const Real leastHard = least * border;
  loss += leastHard * sumCollisions(PoissonCount<Real>{select(active, hard, 0.0F), flat.ionisations},
                                    leastHard / largest, flat.dither, random);
  return select(active, loss * widening, meanLoss);
}

}  // namespace bt::em::detail

#pragma once

#include "Core/EmPhysics/FinalState.h"

namespace bt::em {

/// Moller or Bhabha scattering above the threshold. `first` is the projectile and `second` the knocked-on
/// electron. The share x of the energy is drawn from 1 / x^2, and kept by the rest of the cross section.
template <RealLane Real, class Random>
BT_KERNEL FinalState<Real> ionise(const EmView& view, const Lepton<Real>& lepton,
                                  const ThreeVector<Real>& direction, Random& random) {
  const Real threshold = recordsAt(view.constants, lepton.row()).floats(detail::LeptonConstants::lossQuad).a;
  const Real most = select(lepton.positron, Real{1}, Real{0.5F});
  const Real inverseMost = 1.0F / most;
  const Real inverseSpan = max(lepton.energy / threshold - inverseMost, 0.0F);
  const Real inverseGamma = electronMass / (lepton.energy + electronMass);

  const Real exchange = inverseGamma * (2.0F - inverseGamma);
  const Real mollerHighest = fma(exchange, -1.25F, 2.25F);
  const Real betaSquared = fma(-inverseGamma, inverseGamma, 1.0F);
  const Real y = inverseGamma / (inverseGamma + 1.0F);
  const Real z = fma(y, -2.0F, 1.0F);
  const Real b1 = fma(-y, y, 2.0F);
  const Real b2 = z * fma(y, y, 3.0F);
  const Real b4 = z * z * z;
  const Real b3 = fma(z, z, b4);

  Real share{0};
  for (MaskOf<Real> pending{true}; any(pending);) {
    const auto flat = random.uniforms(pending);
    BT_UNROLL
    for (int trial = 0; trial < 4; trial += 2) {
      const Real x = 1.0F / fma(flat.value[trial], inverseSpan, inverseMost);
      const Real odds = x / (1.0F - x);
      const Real moller = fma(odds, odds - exchange, fma((1.0F - exchange) * x, x, 1.0F));
      const Real bhabha = fma(betaSquared * x, fma(x, fma(x, fma(x, b4, -b3), b2), -b1), 1.0F);
      const Real u = flat.value[trial + 1];
      share = select(pending, x, share);
      pending = pending && inverseSpan > 0.0F &&
                select(lepton.positron, u - bhabha, fma(u, mollerHighest, -moller)) > 0.0F;
    }
  }

  const auto flat = random.uniforms(MaskOf<Real>{true});
  const auto [knocked, left] = detail::splitExactly(lepton.energy, share * lepton.energy, flat.value[1]);
  // For either particle, cos^2 : sin^2 = its share of the energy times (T + 2 m) : the other's times 2 m.
  const Real forward = sqrt(lepton.energy + 2 * electronMass);
  const Real sideways = sqrt(Real{2 * electronMass});
  const Real rootShare = sqrt(share);
  const Real rootRest = sqrt(max(1.0F - share, 0.0F));
  const detail::Plane<Real> plane{direction, flat.value[0]};
  return {{left, plane.towards(rootRest * forward, -(rootShare * sideways))},
          {knocked, plane.towards(rootShare * forward, rootRest * sideways)},
          0.0F};
}

/// Bremsstrahlung above the threshold. `first` is the lepton and `second` the photon. The tabulated spectrum
/// is in ln(k^2 + kp^2), where kp is the energy below which the medium's polarisation suppresses photons.
template <RealLane Real, class Random>
BT_KERNEL FinalState<Real> radiate(const EmView& view, const Lepton<Real>& lepton,
                                   const ThreeVector<Real>& direction, Random& random) {
  const auto flat = random.uniforms(MaskOf<Real>{true});
  const Quad<Real> loss = recordsAt(view.constants, lepton.row()).floats(detail::LeptonConstants::lossQuad);
  const Real energy = lepton.energy;
  const Real leastSquared = square(min(loss.b, energy));
  const Real suppressed = loss.d * square(energy + electronMass);
  const Real span = quickLog(fma(energy, energy, suppressed) / (leastSquared + suppressed));
  const Real softness = detail::sampleSpectrum<detail::BremsstrahlungGrid>(
      view.bremsstrahlungSpectra, lepton.row(), energy, flat.value[0]);
  const Real wanted =
      sqrt(fma(leastSquared + suppressed, quickExp((1.0F - softness) * span) - 1.0F, leastSquared));
  const auto [photon, left] = detail::splitExactly(energy, wanted, flat.value[2]);

  const Real versine = detail::sampleTsaiVersine(energy, random);
  const Real sine = detail::sineOfVersine(versine);
  const Real momentum = sqrt(energy * (energy + 2 * electronMass));
  const Real momentumBeyondEnergy = (2 * electronMass) * energy / (momentum + energy);
  const detail::Plane<Real> plane{direction, flat.value[1]};
  return {{left, plane.towards(fma(photon, versine, left + momentumBeyondEnergy), -(photon * sine))},
          {photon, plane.turnedBy(1.0F - versine, sine)},
          0.0F};
}

/// Annihilation in flight into two photons, by Heitler's cross section. The deposit is a rounding remainder.
template <RealLane Real, class Random>
BT_KERNEL FinalState<Real> annihilate(Real energy, const ThreeVector<Real>& direction, Random& random) {
  const Real gamma = fma(energy, 1 / electronMass, 1.0F);
  const Real inverse = 1.0F / (gamma + 1.0F);
  const Real speed = sqrt(energy / (energy + 2 * electronMass));  // of the centre of mass
  const Real least = inverse / (1.0F + speed);
  const Real span = quickLog((1.0F - least) / least);
  Real share{0.5F};
  Real turns{0};
  for (MaskOf<Real> pending{true}; any(pending);) {
    const auto flat = random.uniforms(pending);
    share = select(pending, least * quickExp(span * flat.value[0]), share);
    turns = select(pending, flat.value[2], turns);
    pending =
        pending && flat.value[1] > fma(fma(gamma, 2.0F, -1.0F / share), inverse * inverse, 1.0F - share);
  }

  const auto [total, deposit] = detail::sumExactly(energy, 2 * electronMass);
  const auto [first, second] = detail::splitExactly(total, share * total);
  const Real betaGamma = speed * (gamma + 1.0F);
  const Real odds = (1.0F - share) / share;
  const Real versine = clamp((odds - 1.0F / (gamma + betaGamma)) / betaGamma, 0.0F, 2.0F);
  const Real otherVersine = clamp((1.0F / odds - 1.0F / (gamma + betaGamma)) / betaGamma, 0.0F, 2.0F);
  const detail::Plane<Real> plane{direction, turns};
  return {{first, plane.turnedBy(1.0F - versine, detail::sineOfVersine(versine))},
          {second, plane.turnedBy(1.0F - otherVersine, -detail::sineOfVersine(otherVersine))},
          deposit};
}

/// Two photons, back to back.
template <RealLane Real, class Random>
BT_KERNEL FinalState<Real> annihilateAtRest(Random& random) {
  const auto flat = random.uniforms(MaskOf<Real>{true});
  const ThreeVector<Real> axis = direction(fma(flat.value[0], 2.0F, -1.0F), flat.value[1]);
  return {{Real{electronMass}, axis}, {Real{electronMass}, -axis}, 0.0F};
}

}  // namespace bt::em

#pragma once

#include "Core/EmPhysics/FinalState.h"
#include "Core/EmPhysics/detail/Uniforms.h"

namespace bt::em {

/// Interactions per mm.
template <class Real>
struct PhotonRates {
  Real photoelectric, compton, pairProduction, rayleigh;

  BT_KERNEL Real total() const { return photoelectric + compton + pairProduction + rayleigh; }

  /// The process for a `pick` that is uniform up to the total, or up to a majorant: none beyond the total.
  BT_KERNEL IntOf<Real> choose(Real pick) const {
    using Int = IntOf<Real>;
    const Real throughCompton = photoelectric + compton;
    Int process = select(pick <= total(), Int{Process::rayleigh}, Int{Process::none});
    process = select(pick <= throughCompton + pairProduction, Int{Process::pairProduction}, process);
    process = select(pick <= throughCompton, Int{Process::compton}, process);
    return select(pick <= photoelectric, Int{Process::photoelectric}, process);
  }
};

template <RealLane Real>
BT_KERNEL PhotonRates<Real> photonRates(const EmView& view, const Photon<Real>& photon) {
  const Quad<Real> rates =
      detail::interpolate<detail::PhotonGrid>(view.photonRates, photon.couple, photon.energy);
  return {rates.a, rates.b, select(photon.energy > 2 * electronMass, rates.c, 0.0F), rates.d};
}

/// No less than the total rate in any couple of the group: the rate for Woodcock tracking.
template <RealLane Real>
BT_KERNEL Real photonMajorant(const EmView& view, IntOf<Real> group, Real energy) {
  return detail::interpolateEnds<detail::PhotonGrid>(view.majorants, group, energy);
}

/// The photoelectric effect. `second` is the electron, and `first` has no energy. The binding energy is
/// deposited. The angle follows Sauter's K-shell formula, sampled as in the manual of PENELOPE.
template <RealLane Real, class Random>
BT_KERNEL FinalState<Real> absorbPhoton(const EmView& view, const Photon<Real>& photon,
                                        const ThreeVector<Real>& direction, Random& random) {
  const auto choice = random.uniforms(MaskOf<Real>{true});
  const IntOf<Real> bin =
      photon.couple * detail::ShellGrid::bins + detail::ShellGrid::locate(photon.energy).bin;
  const Quad<Real> share = recordsAt(view.shells, bin).floats(0);
  const Quad<Real> shell = recordsAt(view.shells, bin).floats(1);
  const Real pick = choice.value[0];
  const Real binding = select(pick < share.a, shell.a,
                              select(pick < share.b, shell.b, select(pick < share.c, shell.c, shell.d)));
  const auto [deposit, energy] = detail::splitExactly(photon.energy, binding);

  const Real tau = max(energy * (1 / electronMass), 1e-6F);
  const Real gamma = tau + 1.0F;
  const Real betaGamma = sqrt(tau * (tau + 2.0F));
  const Real a = 1.0F / (betaGamma * (gamma + betaGamma));  // 1 / beta - 1
  const Real spin = 0.5F * betaGamma * tau * (tau - 1.0F);
  const Real highest = 2.0F * (spin + 1.0F / a);
  Real versine{0};
  for (MaskOf<Real> pending{true}; any(pending);) {
    // Only a third of the trials pass at low energies, so each takes just one word.
    const auto bits = random.block(pending);
    BT_UNROLL
    for (const auto& word : bits.word) {
      const Real u = detail::coarseUniform(word, 0);
      const Real tried = 2.0F * a * fma(a + 2.0F, sqrt(u), u + u) / fma(a, a + 4.0F, 4.0F * (1.0F - u));
      versine = select(pending, tried, versine);
      pending = pending && detail::coarseUniform(word, 1) * highest * (a + tried) >
                               (2.0F - tried) * fma(spin, a + tried, 1.0F);
    }
  }
  const detail::Plane<Real> plane{direction, choice.value[1]};
  return {
      {0.0F, direction}, {energy, plane.turnedBy(1.0F - versine, detail::sineOfVersine(versine))}, deposit};
}

/// Compton scattering on a free electron at rest. `first` is the photon and `second` the electron. The Klein
/// and Nishina cross section is sampled as by Butcher and Messel.
template <RealLane Real, class Random>
BT_KERNEL FinalState<Real> scatterCompton(Real energy, const ThreeVector<Real>& direction, Random& random) {
  const Real kappa = energy * (1 / electronMass);
  const Real least = 1.0F / fma(kappa, 2.0F, 1.0F);
  const Real logLeast = quickLog(least);
  const Real squareSpan = fma(-least, least, 1.0F);
  const Real logShare = logLeast / fma(squareSpan, -0.5F, logLeast);
  Real kept{1};
  Real versine{0};
  Real turns{0};
  for (MaskOf<Real> pending{true}; any(pending);) {
    const auto flat = random.uniforms(pending);
    const Real tried = select(flat.value[0] < logShare, quickExp(logLeast * flat.value[1]),
                              sqrt(fma(-squareSpan, flat.value[1], 1.0F)));
    kept = select(pending, tried, kept);
    turns = select(pending, flat.value[3], turns);
    versine = min((1.0F - kept) / (kept * kappa), 2.0F);
    pending = pending && flat.value[2] * fma(kept, kept, 1.0F) < kept * versine * (2.0F - versine);
  }
  const auto [photon, electron] = detail::splitExactly(energy, kept * energy);
  const detail::Plane<Real> plane{direction, turns};
  const Real sine = detail::sineOfVersine(versine);
  return {{photon, plane.turnedBy(1.0F - versine, sine)},
          {electron, plane.towards(fma(kept, versine, 1.0F - kept), -(kept * sine))},
          0.0F};
}

/// Pair production. `first` is the electron and `second` the positron. The deposit is a rounding remainder.
template <RealLane Real, class Random>
BT_KERNEL FinalState<Real> producePair(const EmView& view, const Photon<Real>& photon,
                                       const ThreeVector<Real>& direction, Random& random) {
  const auto flat = random.uniforms(MaskOf<Real>{true});
  const auto [kinetic, deposit] = detail::sumExactly(photon.energy, -2 * electronMass);
  const Real share =
      detail::sampleSpectrum<detail::PairGrid>(view.pairSpectra, photon.couple, photon.energy, flat.value[0]);
  const auto [softer, harder] = detail::splitExactly(kinetic, 0.5F * share * kinetic);
  const Real electron = select(flat.value[1] < 0.5F, softer, harder);
  const Real positron = select(flat.value[1] < 0.5F, harder, softer);

  const Real electronVersine = detail::sampleTsaiVersine(max(electron, 0.0F), random);
  const Real positronVersine = detail::sampleTsaiVersine(max(positron, 0.0F), random);
  const detail::Plane<Real> plane{direction, flat.value[2]};
  return {{electron, plane.turnedBy(1.0F - electronVersine, detail::sineOfVersine(electronVersine))},
          {positron, plane.turnedBy(1.0F - positronVersine, -detail::sineOfVersine(positronVersine))},
          deposit};
}

/// Rayleigh scattering. `first` is the photon, and `second` has no energy.
template <RealLane Real, class Random>
BT_KERNEL FinalState<Real> scatterRayleigh(const EmView& view, const Photon<Real>& photon,
                                           const ThreeVector<Real>& direction, Random& random) {
  using Grid = detail::RayleighGrid;
  const auto flat = random.uniforms(MaskOf<Real>{true});
  const Real backward =
      detail::sampleSpectrum<Grid>(view.rayleighSpectra, photon.couple, photon.energy, flat.value[0]);
  // Beyond the grid, the spectrum of the momentum transfer no longer changes.
  const Real tabulated = min(photon.energy, Grid::node(int{Grid::bins})) * (1 / detail::rayleighScale);
  const Real transfer = quickExp((1.0F - backward) * quickLog(fma(tabulated, tabulated, 1.0F))) - 1.0F;
  const Real versine =
      clamp(2.0F * transfer / square(photon.energy * (1 / detail::rayleighScale)), 0.0F, 2.0F);
  const detail::Plane<Real> plane{direction, flat.value[1]};
  return {{photon.energy, plane.turnedBy(1.0F - versine, detail::sineOfVersine(versine))},
          {0.0F, direction},
          0.0F};
}

}  // namespace bt::em

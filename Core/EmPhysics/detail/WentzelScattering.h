#pragma once

// Scattering above 100 MeV, after the Wentzel VI model (Ivanchenko, Kadri, Maire and Urban, 2010): soft
// collisions add up to a Gaussian, and hard ones are sampled singly from the screened Rutherford cross
// section. The border between them grows with the path, so that about one step in twenty has a hard one. No
// step has two.

#include "Core/EmPhysics/detail/UrbanScattering.h"

namespace bt::em::detail {

inline constexpr float wentzelEnergy = 0.1F;

/// Besides the two uniform numbers given, the lanes in `active` draw a block.
template <RealLane Real, class Random>
BT_KERNEL Deflection<Real> sampleWentzel(const EmView& view, const Lepton<Real>& lepton, Real path,
                                         Real softUniform, Real shiftTurns, MaskOf<Real> active,
                                         Random& random) {
  const auto flat = random.uniforms(active);
  const auto constants = recordsAt(view.constants, lepton.row());
  const auto [strength, electronShare, screening, size] = constants.floats(LeptonConstants::atomQuad);
  const Quad<Real> split = constants.floats(LeptonConstants::splitQuad);
  const Real threshold = constants.floats(LeptonConstants::lossQuad).a;
  const Real inverseMomentumSquared = 1.0F / (lepton.energy * (lepton.energy + 2 * electronMass));
  const Real collisions = strength * path;
  const Real border = fma(split.a, path, screening);

  // Collisions with electrons above the threshold are ionisation's.
  const Real softLogarithm = max(quickLog(border / screening) - (1.0F - screening / border), 0.0F);
  const Real softMean = collisions * between(softLogarithm, min(softLogarithm, split.c), electronShare) *
                        inverseMomentumSquared;
  const Real soft = -softMean * quickLog(softUniform);

  const Real transfer = border / flat.value[0] - screening;
  const Real tried = transfer * inverseMomentumSquared;
  const Real onNucleus = fma(tried, -0.5F, 1.0F) / square(fma(size, transfer, 1.0F));
  const Real kept = between(onNucleus, oneIf<Real>(transfer < electronMass * threshold), electronShare);
  const Real hard = select(flat.value[1] * border < collisions * kept, tried, 0.0F);
  const Real versine = clamp(
      fma(2.0F * sqrt(soft * hard), quickSinCos(flat.value[2] * pi<float>).cos, soft + hard), 0.0F, 2.0F);

  // Fermi and Eyges: half the path times the angle, and an independent part.
  const Real spread = path * sqrt(softMean * (1.0F / 6));
  const SinCos<Real> azimuth = randomAzimuth(shiftTurns);
  return {versine, fma(spread, azimuth.cos, 0.5F * path * sineOfVersine(versine)), spread * azimuth.sin};
}

}  // namespace bt::em::detail

#pragma once

#include "Core/EmPhysics/EmView.h"
#include "Core/EmPhysics/detail/Numerics.h"
#include "Core/EmPhysics/detail/Turning.h"

namespace bt::em {

template <class Real>
struct Outgoing {
  Real energy;
  ThreeVector<Real> direction;
};

/// The products of an interaction; each function says which particles they are. Their energies and the
/// deposit add up to the incoming energy without any rounding error, counting 2 electronMass for a positron.
/// An energy may be 0: such a photon or electron is to be dropped, and such a positron annihilates at rest.
///
/// The functions take any `Random` that has `uniforms(mask)` and `block(mask)` as RandomStream does. Each
/// lane uses only its own numbers. They end, with meaningless values, in lanes whose energy does not allow
/// the process.
template <class Real>
struct FinalState {
  Outgoing<Real> first, second;
  Real deposit;
};

namespace detail {

/// Versine of the angle between a photon and a lepton of that energy, in bremsstrahlung and pair production:
/// Urban's sum of two exponentials in u = E theta / m, which approximates Tsai's distribution.
template <RealLane Real, class Random>
BT_KERNEL Real sampleTsaiVersine(Real energy, Random& random) {
  const Real inverseLargest = (0.5F * electronMass) / (energy + electronMass);
  Real share{0};
  for (MaskOf<Real> pending{true}; any(pending);) {
    const auto flat = random.uniforms(pending);
    const Real scale = select(flat.value[2] < 0.25F, Real{-1.6F}, Real{-1.6F / 3});
    share = select(pending, scale * quickLog(flat.value[0] * flat.value[1]) * inverseLargest, share);
    pending = pending && share > 1.0F;
  }
  return 2.0F * share * share;
}

}  // namespace detail
}  // namespace bt::em

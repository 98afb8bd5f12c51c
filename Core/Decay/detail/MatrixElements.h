#pragma once

// Squared matrix elements, summed over spins, each divided by an upper bound. A mode's products are ordered
// b, a, and then those that make up X; see chooseElement.

#include "Core/Decay/detail/DecayTree.h"

namespace bt::detail::cascade {

/// The masses that stay fixed while phase space is sampled. `x` is the least that X can have.
template <class Real>
struct FixedMasses {
  Real parent, b, a, x;
};

/// (P.b)(a.X), for a fermion P whose products hold b as their only antifermion, or the reverse.
/// `s` is the squared mass of a and X together.
template <class Real>
BT_KERNEL Real vMinusAWeight(const FixedMasses<Real>& mass, Real s, Real xMass) {
  const Real top = fma(mass.parent, mass.parent, square(mass.b));
  const Real bottom = fma(mass.x, mass.x, square(mass.a));
  const Real best = clamp((top + bottom) * 0.5F, square(mass.a + mass.x), square(mass.parent - mass.b));
  return (top - s) * (s - fma(xMass, xMass, square(mass.a))) / ((top - best) * (best - bottom));
}

/// (1 - y)(1 + 2 y), with y the hadrons' squared mass over the tau's: the lepton tensor times a conserved
/// current that has no structure of its own. Tsai, Phys. Rev. D 4 (1971) 2821. b is the neutrino.
template <class Real>
BT_KERNEL Real tauWeight(const FixedMasses<Real>& mass, Real s) {
  const auto weight = [&](Real squared) {
    return (square(mass.parent) - squared) * (square(mass.parent) + squared + squared);
  };
  return weight(s) / weight(max(square(mass.parent) * 0.25F, square(mass.a + mass.x)));
}

/// The same times two-body phase space, for a single broad hadron. It falls from 1 as the mass grows.
template <class Real>
BT_KERNEL Real tauLineWeight(Real tau, Real hadron) {
  const Real y = square(hadron / tau);
  return square(1.0 - y) * (1.0 + y + y);
}

/// The weights that depend on masses alone, and so serve for any number of hadrons in X; else 1.
template <class Real>
BT_KERNEL Real massWeight(IntOf<Real> element, const FixedMasses<Real>& mass, Real s, Real xMass) {
  Real weight{1};
  if (const auto chosen = element == int{Element::vMinusA}; any(chosen)) {
    weight = select(maskFor<Real>(chosen), vMinusAWeight(mass, s, xMass), weight);
  }
  if (const auto chosen = element == int{Element::tauToHadrons}; any(chosen)) {
    weight = select(maskFor<Real>(chosen), tauWeight(mass, s), weight);
  }
  return weight;
}

/// 2 (P.a)(P.b) - M^2 (a.b), for the leptons of P -> X l nu between two scalars: a constant f+, and no term
/// in the lepton's mass. It is M^2 (Ea Eb + pa.pb), with the scalar product of the three-momenta.
template <class Real>
BT_KERNEL Real scalarCurrentWeight(const FixedMasses<Real>& mass, Real energyA, Real energyB, Real product) {
  const Real largestRecoil = twoBodyMomentum(mass.parent, mass.x, mass.a + mass.b);
  return fma(energyA, energyB, product) * 2.0F / (square(largestRecoil) + square(mass.a) + square(mass.b));
}

/// |pa x pb|^2, for V -> 3 pi. The momenta form a triangle, whose area is greatest with equal sides.
template <class Real>
BT_KERNEL Real threePionWeight(const FixedMasses<Real>& mass, Real squaredCross) {
  return squaredCross * 108.0F / square(square(mass.parent) - square(mass.a + mass.b + mass.x));
}

/// 1 / |F|^2 for a photon of that squared mass that couples through the rho, up to a factor.
template <class Real>
BT_KERNEL Real inverseFormFactor(Real s) {
  constexpr float rhoMass = 0.775F, rhoWidth = 0.149F;
  return square(s - rhoMass * rhoMass) + rhoMass * rhoMass * rhoWidth * rhoWidth;
}

/// The density of P -> b l+ l- in the logarithm of the pair's mass and in its helicity cosine:
/// p^3 beta (1 + cos^2 + (1 - beta^2) sin^2) |F|^2, with p the momentum of b and beta the leptons' speed.
/// Kroll and Wada, Phys. Rev. 98 (1955) 1355; Landsberg, Phys. Rep. 128 (1985) 301.
template <class Real>
BT_KERNEL Real dalitzPairWeight(const FixedMasses<Real>& mass, Real pairMass, Real cosine) {
  constexpr float pole = 0.775F;
  const Real threshold = mass.a + mass.x;
  const Real recoil =
      twoBodyMomentum(mass.parent, mass.b, pairMass) / twoBodyMomentum(mass.parent, mass.b, threshold);
  const Real squaredSpeed = max(1.0F - square(threshold / pairMass), Real{0});
  const Real angular = 1.0F - squaredSpeed * fma(-cosine, cosine, Real{1}) * 0.5F;
  const Real nearestToPole = clamp(Real{pole}, threshold, mass.parent - mass.b);
  return recoil * square(recoil) * sqrt(squaredSpeed) * angular * inverseFormFactor(square(nearestToPole)) /
         inverseFormFactor(square(pairMass));
}

}  // namespace bt::detail::cascade

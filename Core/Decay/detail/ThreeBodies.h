#pragma once

// The Dalitz plot of b, a and X. Trials are judged in floats; what is kept then becomes a mass and a cosine
// that are allowed exactly.

#include "Core/Decay/detail/MatrixElements.h"

namespace bt::detail::cascade {

/// A rejection loop keeps its last trial once it has run out.
inline constexpr unsigned maxTrials = 20000;

/// The system of a and X, which recoils against b.
template <int N>
struct Recoil {
  Doubles<N> mass;
  Floats<N> cosine;  ///< between a, in the system's frame, and b
};

/// The squared mass of what recoils against b.
template <class Real>
BT_KERNEL Real recoilingSquare(const FixedMasses<Real>& mass, Real kineticB) {
  return fma(mass.parent * -2.0F, kineticB, square(mass.parent - mass.b));
}

template <int N>
BT_KERNEL FixedMasses<Floats<N>> roughly(const FixedMasses<Doubles<N>>& mass) {
  return {convert<float>(mass.parent), convert<float>(mass.b), convert<float>(mass.a),
          convert<float>(mass.x)};
}

/// Calls judge(first, second, barrier) with uniform numbers while a lane is pending. A block serves two
/// trials: the barrier has the 18 bits that the other two numbers leave.
template <int N, class Judge>
BT_KERNEL void runTrials(const DecayRandom<N>& random, const MaskOf<Floats<N>>& pending, Judge judge) {
  const auto trial = [&](Words<N> first, Words<N> second) {
    judge(openUnit<N>(first), openUnit<N>(second), openUnit<N>(first << 23 | (second << 23) >> 9 | 1U << 13));
  };
  for (unsigned block = 0; block < maxTrials / 2 && any(pending); ++block) {
    const RandomBlock<N> bits = random.block(DecayDraw::trials + block);
    trial(bits.word[0], bits.word[1]);
    trial(bits.word[2], bits.word[3]);
  }
}

/// Three-body phase space is flat in any two energies, here those of X and a.
template <int N>
BT_KERNEL Recoil<N> sampleDalitzPlot(const DecayRandom<N>& random, Ints<N> element,
                                     const FixedMasses<Doubles<N>>& exact, MaskOf<Ints<N>> lanes) {
  using Real = Floats<N>;
  const FixedMasses<Real> mass = roughly<N>(exact);
  const Real free = convert<float>(max(exact.parent - exact.b - exact.a - exact.x, Doubles<N>{0}));
  const Real share = free / (mass.parent + mass.parent);
  const Real mostX = share * (mass.parent + mass.parent - free - mass.x - mass.x);
  const Real mostA = share * (mass.parent + mass.parent - free - mass.a - mass.a);
  const auto scalar = element == int{Element::scalarCurrent};
  const auto pions = element == int{Element::threePions};
  Real keptB{0};
  Real keptA{0};
  auto pending = lanes && free > 0.0F;
  runTrials(random, pending, [&](Real first, Real second, Real barrier) {
    const Real kineticX = first * mostX;
    const Real kineticA = second * mostA;
    const Real kineticB = free - kineticX - kineticA;
    const Real squaredA = kineticA * (kineticA + mass.a + mass.a);
    const Real squaredB = kineticB * (kineticB + mass.b + mass.b);
    const Real product = (kineticX * (kineticX + mass.x + mass.x) - squaredA - squaredB) * 0.5F;
    const Real squaredCross = fma(squaredA, squaredB, -square(product));
    const auto inside = pending && kineticB > 0.0F && squaredCross > 0.0F;

    Real weight = massWeight(element, mass, recoilingSquare(mass, kineticB), mass.x);
    if (any(scalar)) {
      weight =
          select(scalar, scalarCurrentWeight(mass, kineticA + mass.a, kineticB + mass.b, product), weight);
    }
    if (any(pions)) {
      weight = select(pions, threePionWeight(mass, squaredCross), weight);
    }
    keptA = select(inside, kineticA, keptA);
    keptB = select(inside, kineticB, keptB);
    pending = pending && (!inside || barrier >= weight);
  });

  const Doubles<N> kineticB = convert<double>(keptB);
  const Doubles<N> system =
      clamp(sqrt(recoilingSquare(exact, kineticB)), exact.a + exact.x, exact.parent - exact.b);
  // In the system's frame, times twice its mass: the energy of a, and its squared momentum.
  const Doubles<N> energy = fma(exact.a - exact.x, exact.a + exact.x, square(system));
  const Doubles<N> inner = fma(energy, energy, -square(2.0 * system * exact.a));
  const Doubles<N> along = energy * (exact.parent - exact.b - kineticB) -
                           2.0 * (convert<double>(keptA) + exact.a) * square(system);
  const Real cosine = convert<float>(along) / sqrt(convert<float>(inner) * keptB * (keptB + mass.b + mass.b));
  return {system, clamp(cosine, Real{-1}, Real{1})};
}

template <int N>
BT_KERNEL Recoil<N> sampleLeptonPair(const DecayRandom<N>& random, const FixedMasses<Doubles<N>>& exact,
                                     MaskOf<Ints<N>> lanes) {
  using Real = Floats<N>;
  const FixedMasses<Real> mass = roughly<N>(exact);
  const Real threshold = mass.a + mass.x;
  const Real range = log((mass.parent - mass.b) / threshold);
  Real pair = threshold;
  Real cosine{0};
  auto pending = lanes && range > 0.0F;
  runTrials(random, pending, [&](Real first, Real second, Real barrier) {
    pair = select(pending, threshold * exp(first * range), pair);
    cosine = select(pending, fma(second, Real{2}, Real{-1}), cosine);
    pending = pending && barrier >= dalitzPairWeight(mass, pair, cosine);
  });
  return {clamp(convert<double>(pair), exact.a + exact.x, exact.parent - exact.b), cosine};
}

/// From phase space times the matrix element, in the given lanes.
template <int N>
BT_KERNEL Recoil<N> sampleThreeBodies(const DecayRandom<N>& random, Ints<N> element,
                                      const FixedMasses<Doubles<N>>& mass, MaskOf<Ints<N>> lanes) {
  const auto pair = lanes && element == int{Element::dalitzPair};
  Recoil<N> recoil{0.0, 0.0F};
  if (any(lanes && !pair)) {
    recoil = sampleDalitzPlot<N>(random, element, mass, lanes && !pair);
  }
  if (any(pair)) {
    const Recoil<N> leptons = sampleLeptonPair<N>(random, mass, pair);
    recoil = {select(wide<N>(pair), leptons.mass, recoil.mass), select(pair, leptons.cosine, recoil.cosine)};
  }
  // Two massless bodies side by side would have no rest frame.
  return {max(recoil.mass, 1e-9 * (mass.parent - mass.b)), recoil.cosine};
}

}  // namespace bt::detail::cascade

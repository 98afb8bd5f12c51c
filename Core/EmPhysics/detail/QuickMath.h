#pragma once

// Elementary functions for sampling, at half the cost of those of Math.h. They are right to 5e-7 and have no
// special values. The polynomials are minimax fits, summed in pairs (Estrin) to keep the chains short.

#include "Core/Compute/Random.h"

namespace bt::em::detail {

/// For a normal x > 0. Smaller numbers give about -88, and any others something finite.
template <RealLane Real>
BT_KERNEL Real quickLog(Real x) {
  constexpr std::uint32_t rootOfHalf = 0x3F3504F3;
  const auto bits = bitCast<std::uint32_t>(x) - rootOfHalf;
  const Real f = bitCast<float>((bits & 0x7FFFFFU) + rootOfHalf) - 1.0F;
  const Real square = f * f;
  const Real low = fma(square, fma(f, 0.199068859F, -0.249712273F), fma(f, 0.333347142F, -0.500003219F));
  const Real high = fma(square, -0.100822844F, fma(f, 0.16180478F, -0.172432423F));
  return fma(square, fma(square * square, high, low),
             fma(convert<float>(bitCast<int>(bits) >> 23), 0.693147181F, f));
}

/// The argument is held within +-87, and NaN counts as -87.
template <RealLane Real>
BT_KERNEL Real quickExp(Real x) {
  constexpr float rounder = bt::detail::rounder<float>;
  const Real held = clamp(x, -87.0F, 87.0F);
  const Real doublings = fma(held, 1.44269504F, rounder);
  const Real rest = fma(doublings - rounder, -0.693147181F, held);
  const Real square = rest * rest;
  const Real tail =
      fma(square, fma(rest, 0.00831252337F, 0.0418901481F), fma(rest, 0.166671142F, 0.499992311F));
  return bitCast<float>(bitCast<std::uint32_t>(fma(square, tail, rest + 1.0F)) +
                        (bitCast<std::uint32_t>(doublings) << 23));
}

/// Of an angle from -0.5 to 0.5 turns. The error is absolute, and up to 1e-6.
template <RealLane Real>
BT_KERNEL SinCos<Real> sinCosOfTurns(Real turns) {
  const Real z = turns * turns;
  return {turns * bt::detail::horner(z, 6.28318262F, -41.341423F, 81.5961838F, -76.580101F, 41.2053947F,
                                     -12.2712612F),
          bt::detail::horner(z, 1.0F, -19.7392063F, 64.9391632F, -85.4507675F, 60.1719055F, -25.9814587F,
                             6.54589033F)};
}

/// As RandomStream makes it from a word.
template <class Word>
BT_KERNEL LaneLike<float, Word> fineUniform(Word word) {
  return bt::detail::openUnit<widthOf<Word>>(word);
}

/// Half of a random word, 0 or 1, as a whole number below 2^16.
template <class Word>
BT_KERNEL LaneLike<float, Word> halfOf(Word word, int half) {
  return convert<float>(bitCast<int>(half == 0 ? word & 0xFFFFU : word >> 16));
}

/// The middle of one of 2^16 steps from 0 to 1: enough for an azimuth or a count.
template <class Word>
BT_KERNEL LaneLike<float, Word> coarseUniform(Word word, int half) {
  return fma(halfOf(word, half), 0x1p-16F, 0x1p-17F);
}

}  // namespace bt::em::detail

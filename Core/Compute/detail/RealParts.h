#pragma once

// Taking reals apart and putting them together, for Math.h. Nothing here converts a real to an integer.

#include <limits>

#include "Core/Compute/Lane.h"

namespace bt::detail {

/// Each constant is the sum of its parts, the first being the nearest T.
template <class T>
struct RealFormat;

template <>
struct RealFormat<float> {
  using Word = std::uint32_t;
  static constexpr int fractionBits = 23;
  static constexpr int bias = 127;
  static constexpr float halfPi = 0x1.921fb6p0F;
  static constexpr float halfPiLow = -0x1.777a5cp-25F;
  static constexpr float halfPiLowest = -0x1.ee59dap-50F;
  static constexpr float ln2 = 0x1.62e43p-1F;
  static constexpr float ln2Low = -0x1.05c61p-29F;
  static constexpr float twoThirdsLow = -0x1.555556p-26F;
  static constexpr float largestAngle = 0x1p17F;
  static constexpr float expLimit = 110;  ///< beyond it exp is 0 or infinite
};

template <>
struct RealFormat<double> {
  using Word = std::uint64_t;
  static constexpr int fractionBits = 52;
  static constexpr int bias = 1023;
  static constexpr double halfPi = 0x1.921fb54442d18p0;
  static constexpr double halfPiLow = 0x1.1a62633145c07p-54;
  static constexpr double halfPiLowest = -0x1.f1976b7ed8fbcp-110;
  static constexpr double ln2 = 0x1.62e42fefa39efp-1;
  static constexpr double ln2Low = 0x1.abc9e3b39803fp-56;
  static constexpr double twoThirdsLow = 0x1.5555555555555p-55;
  static constexpr double largestAngle = 0x1p40;
  static constexpr double expLimit = 750;
};

template <class Real>
using FormatOf = RealFormat<ElementOf<Real>>;
template <class Real>
using WordOf = typename FormatOf<Real>::Word;
template <class Real>
using BitsOf = LaneLike<WordOf<Real>, Real>;

template <class T>
inline constexpr T infinity = std::numeric_limits<T>::infinity();
template <class T>
inline constexpr T notANumber = std::numeric_limits<T>::quiet_NaN();
template <class T>
inline constexpr T smallestNormal = std::numeric_limits<T>::min();
/// From here up to twice this, the reals are the whole numbers.
template <class T>
inline constexpr T wholeRange = static_cast<T>(std::uint64_t{1} << RealFormat<T>::fractionBits);
/// Adding it rounds a smaller real to a whole number, which is then in the low bits of the sum.
template <class T>
inline constexpr T rounder = T{1.5} * wholeRange<T>;

/// As clamp, but NaN stays NaN.
template <RealLane Real>
BT_KERNEL Real limitTo(Real x, ElementOf<Real> limit) {
  return max(Real{-limit}, min(Real{limit}, x));
}

/// 2^n for a whole n in the range of normal numbers.
template <RealLane Real>
BT_KERNEL Real powerOfTwo(Real n) {
  const Real biased = n + (rounder<ElementOf<Real>> + FormatOf<Real>::bias);
  return bitCast<ElementOf<Real>>(bitCast<WordOf<Real>>(biased) << FormatOf<Real>::fractionBits);
}

template <class Real>
struct Scientific {
  Real mantissa;  ///< from sqrt(1/2) to sqrt(2)
  Real exponent;
};

/// x = mantissa 2^exponent, for a finite x > 0.
template <RealLane Real>
BT_KERNEL Scientific<Real> scientific(Real x) {
  using T = ElementOf<Real>;
  using Word = WordOf<Real>;
  constexpr int fractionBits = FormatOf<Real>::fractionBits;
  constexpr T bias = FormatOf<Real>::bias;
  const auto subnormal = x < smallestNormal<T>;
  const Word start = bitCast<Word>(static_cast<T>(0.7071067811865476));
  const BitsOf<Real> bits =
      bitCast<Word>(select(subnormal, x * wholeRange<T>, x)) + (bitCast<Word>(T{1}) - start);
  const Real exponent = bitCast<T>((bits >> fractionBits) | bitCast<Word>(wholeRange<T>));
  return {
      bitCast<T>((bits & ((Word{1} << fractionBits) - 1)) + start),
      exponent - select(subnormal, Real{wholeRange<T> + bias + fractionBits}, Real{wholeRange<T> + bias})};
}

/// high + low, with about twice the digits of one real.
template <class Real>
struct Wide {
  Real high, low;
};

/// Knuth's two-sum.
template <RealLane Real>
BT_KERNEL Wide<Real> exactSum(Real a, Same<Real> b) {
  const Real sum = a + b;
  const Real fromB = sum - a;
  return {sum, (a - (sum - fromB)) + (b - fromB)};
}

template <RealLane Real>
BT_KERNEL Wide<Real> exactProduct(Real a, Same<Real> b) {
  const Real product = a * b;
  return {product, fma(a, b, -product)};
}

}  // namespace bt::detail

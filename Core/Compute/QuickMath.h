#pragma once

// Float functions for drawing random numbers, at half the cost of those in Math.h. They have a limited range,
// keep six digits, and give the same bits on every backend.

#include "Core/Compute/Math.h"

namespace bt {

/// For a normal x > 0. Anything else gives some finite number.
template <RealLane Real>
BT_KERNEL Real quickLog(Real x) {
  constexpr std::uint32_t rootOfHalf = 0x3F3504F3U, exponentBits = 0xFF800000U;
  const auto bits = bitCast<std::uint32_t>(x);
  const auto doublings = (bits - rootOfHalf) & exponentBits;
  const Real mantissa = bitCast<float>(bits - doublings);
  const Real s = (mantissa - 1.0F) / (mantissa + 1.0F);
  const Real z = s * s;
  const Real series = fma(z, fma(z, detail::atanhTail(z), Real{2.0F / 3}), Real{2});
  constexpr float perBit = detail::RealFormat<float>::ln2 * 0x1p-23F;
  return fma(s, series, convert<float>(bitCast<int>(doublings)) * perBit);
}

/// Beyond |x| = 80 it stays as it is there.
template <RealLane Real>
BT_KERNEL Real quickExp(Real x) {
  constexpr float ln2 = detail::RealFormat<float>::ln2;
  const Real limited = clamp(x, -80.0F, 80.0F);
  const Real rounded = fma(limited, Real{1 / ln2}, Real{detail::rounder<float>});
  const Real rest = fma(rounded - detail::rounder<float>, Real{-ln2}, limited);
  const Real value = fma(rest * rest, detail::expTail(rest), rest + 1.0F);
  return bitCast<float>(bitCast<std::uint32_t>(value) + (bitCast<std::uint32_t>(rounded) << 23));
}

/// For |x| <= pi, by doubling a quarter of it twice.
template <RealLane Real>
BT_KERNEL SinCos<Real> quickSinCos(Real x) {
  const Real quarter = x * 0.25F;
  const Real z = quarter * quarter;
  const Real sine = fma(quarter * z, detail::sinTail(z), quarter);
  const Real cosine = fma(z, fma(z, detail::cosTail(z), Real{-0.5F}), Real{1});
  const Real halfSine = (sine + sine) * cosine;
  const Real halfCosine = (cosine - sine) * (cosine + sine);
  return {(halfSine + halfSine) * halfCosine, (halfCosine - halfSine) * (halfCosine + halfSine)};
}

/// The sine and cosine of an azimuth, from a number between 0 and 1.
template <RealLane Real>
BT_KERNEL SinCos<Real> randomAzimuth(Real uniform) {
  return quickSinCos(fma(uniform, Real{2 * pi<float>}, Real{-pi<float>}));
}

}  // namespace bt

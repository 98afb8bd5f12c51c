#pragma once

// Elementary functions for lanes of float or double. They have no branches, and give the same bits on every
// backend, which the C library's do not; only the sign and payload of a NaN may differ. Errors are below
// 2 ulp. NaN gives NaN, and infinities give the limits.

#include "Core/Compute/Lane.h"
#include "Core/Compute/detail/Polynomials.h"
#include "Core/Compute/detail/RealParts.h"

namespace bt {

template <class T>
inline constexpr T pi = static_cast<T>(3.141592653589793);

template <class Real>
struct SinCos {
  Real sin, cos;
};

/// NaN beyond |x| = 2^17 in float and 2^40 in double, where an angle has lost most of its digits.
template <RealLane Real>
BT_KERNEL SinCos<Real> sinCos(Real x) {
  using T = ElementOf<Real>;
  using Format = detail::FormatOf<Real>;
  using Word = typename Format::Word;
  const Real rounded = fma(x, Real{static_cast<T>(2 / pi<double>)}, Real{detail::rounder<T>});
  const Real quarters = rounded - detail::rounder<T>;
  Real rest = select(abs(x) <= Format::largestAngle, x, Real{detail::notANumber<T>});
  rest = fma(quarters, Real{-Format::halfPi}, rest);
  rest = fma(quarters, Real{-Format::halfPiLow}, rest);
  rest = fma(quarters, Real{-Format::halfPiLowest}, rest);

  const Real z = rest * rest;
  const Real sine = fma(rest * z, detail::sinTail(z), rest);
  const Real cosine = fma(z, fma(z, detail::cosTail(z), Real{T{-0.5}}), Real{1});

  constexpr int signBit = 8 * sizeof(T) - 1;
  const detail::BitsOf<Real> quadrant = bitCast<Word>(rounded);
  const auto odd = (quadrant & Word{1}) == Word{1};
  const auto sinSign = (quadrant >> 1) << signBit;
  const auto cosSign = sinSign ^ (quadrant << signBit);
  return {bitCast<T>(bitCast<Word>(select(odd, cosine, sine)) ^ sinSign),
          bitCast<T>(bitCast<Word>(select(odd, sine, cosine)) ^ cosSign)};
}

template <RealLane Real>
BT_KERNEL Real sin(Real x) {
  return sinCos(x).sin;
}

template <RealLane Real>
BT_KERNEL Real cos(Real x) {
  return sinCos(x).cos;
}

/// The same angle, from -pi to pi. Any finite x ends in that range, and one that is in it stays as it is.
template <RealLane Real>
BT_KERNEL Real wrapAngle(Real x) {
  using T = ElementOf<Real>;
  using Format = detail::FormatOf<Real>;
  const Real turns = round(x * static_cast<T>(0.5 / pi<double>));
  const Real rest = fma(turns, Real{-4 * Format::halfPi}, x);
  return detail::limitTo(fma(turns, Real{-4 * Format::halfPiLow}, rest), pi<T>);
}

/// From -pi to pi, with the C library's results for zeros and infinities.
template <RealLane Real>
BT_KERNEL Real atan2(Real y, Same<Real> x) {
  using Format = detail::FormatOf<Real>;
  const auto steep = abs(y) > abs(x);
  const auto backward = copySign(Real{1}, x) < Real{0};
  const Real shorter = select(steep, abs(x), abs(y));
  const Real longer = select(steep, abs(y), abs(x));
  const Real ratio = select(shorter == longer, oneIf<Real>(longer > Real{0}), shorter / longer);
  const Real z = ratio * ratio;
  const Real fromAxis = fma(ratio * z, detail::atanTail(z), ratio);
  const Real quarters = select(steep, Real{1}, select(backward, Real{2}, Real{0}));
  const Real rest = fma(quarters, Real{Format::halfPiLow}, select(steep ^ backward, -fromAxis, fromAxis));
  return copySign(fma(quarters, Real{Format::halfPi}, rest), y);
}

template <RealLane Real>
BT_KERNEL Real atan(Real x) {
  return atan2(x, Real{1});
}

/// NaN beyond |x| = 1.
template <RealLane Real>
BT_KERNEL Real acos(Real x) {
  return atan2(sqrt(fma(-x, x, Real{1})), x);
}

namespace detail {

/// `value` for a finite x > 0, and log x for any other.
template <RealLane Real>
BT_KERNEL Real withLimitsOfLog(Real x, Real value) {
  using T = ElementOf<Real>;
  const Real notPositive = select(x == Real{0}, Real{-infinity<T>}, Real{notANumber<T>});
  return select(x > Real{0}, select(x < infinity<T>, value, x), notPositive);
}

/// log x + small, for a finite x > 0. With s = f / (2 + f), log(1 + f) = 2 atanh s, and 2 s = f - s f.
template <RealLane Real>
BT_KERNEL Real logPlus(Real x, Real small) {
  using Format = FormatOf<Real>;
  const Scientific<Real> parts = scientific(x);
  const Real f = parts.mantissa - Real{1};
  const Real s = f / (f + Real{2});
  const Real z = s * s;
  const Real series = fma(z, atanhTail(z), Real{static_cast<ElementOf<Real>>(2.0 / 3)});
  const Real rest = fma(s, fma(z, series, -f), fma(parts.exponent, Real{Format::ln2Low}, small));
  return fma(parts.exponent, Real{Format::ln2}, f + rest);
}

/// log x for a finite x > 0, with the ten more bits that pow needs.
template <RealLane Real>
BT_KERNEL Wide<Real> wideLog(Real x) {
  using Format = FormatOf<Real>;
  const Real twoThirds = static_cast<ElementOf<Real>>(2.0 / 3);
  const Scientific<Real> parts = scientific(x);
  const Real f = parts.mantissa - Real{1};
  const Real inverse = Real{1} / (f + Real{2});
  const Real s = f * inverse;
  const Real sLow = fma(-s, f, fma(s, Real{-2}, f)) * inverse;

  const Wide<Real> z = exactProduct(s, s);
  const Wide<Real> cube = exactProduct(z.high, s);
  const Wide<Real> cubic = exactProduct(cube.high, twoThirds);
  const Wide<Real> scale = exactProduct(parts.exponent, Real{Format::ln2});
  const Wide<Real> series = exactSum(s + s, cubic.high);
  const Wide<Real> sum = exactSum(scale.high, series.high);

  Real low = fma(fma(z.low, s, cube.low), twoThirds, cubic.low + series.low);
  low = fma(sLow + sLow, z.high + Real{1}, low);
  low += fma(parts.exponent, Real{Format::ln2Low}, scale.low + sum.low);
  low = fma(cube.high, fma(z.high, atanhTail(z.high), Real{Format::twoThirdsLow}), low);
  return exactSum(sum.high, low);
}

/// exp(x + small).
template <RealLane Real>
BT_KERNEL Real expOfSum(Real x, Real small) {
  using T = ElementOf<Real>;
  using Format = FormatOf<Real>;
  const Real limited = limitTo(x, Format::expLimit);
  const Real doublings = round(limited * (1 / Format::ln2));
  const Real rest =
      fma(doublings, Real{-Format::ln2}, limited) + fma(doublings, Real{-Format::ln2Low}, small);
  const Real value = fma(rest * rest, expTail(rest), rest) + Real{1};
  // Two factors reach the subnormal numbers and infinity.
  const Real half = floor(doublings * T{0.5});
  return value * powerOfTwo(half) * powerOfTwo(doublings - half);
}

}  // namespace detail

template <RealLane Real>
BT_KERNEL Real log(Real x) {
  return detail::withLimitsOfLog(x, detail::logPlus(x, Real{0}));
}

template <RealLane Real>
BT_KERNEL Real exp(Real x) {
  return detail::expOfSum(x, Real{0});
}

/// A negative base needs a whole exponent. Where a few digits may go, exp(y * log(x)) is cheaper.
template <RealLane Real>
BT_KERNEL Real pow(Real base, Same<Real> exponent) {
  using T = ElementOf<Real>;
  const Real size = abs(base);
  const detail::Wide<Real> logarithm = detail::wideLog(size);
  const detail::Wide<Real> product =
      detail::exactProduct(exponent, detail::withLimitsOfLog(size, logarithm.high));
  const auto inRange = abs(product.high) < detail::FormatOf<Real>::expLimit;
  const Real small = select(inRange, fma(exponent, logarithm.low, product.low), Real{0});
  const Real power =
      select(exponent == Real{0} || size == Real{1}, Real{1}, detail::expOfSum(product.high, small));

  const Real half = exponent * T{0.5};
  const auto whole = floor(exponent) == exponent;
  const Real withSign = select(whole && floor(half) != half, copySign(power, base), power);
  return select(base < Real{0} && !whole, Real{detail::notANumber<T>}, withSign);
}

/// log(x + sqrt(x^2 + 1)), with the argument's rounding errors carried along.
template <RealLane Real>
BT_KERNEL Real asinh(Real x) {
  using T = ElementOf<Real>;
  const Real size = abs(x);
  const detail::Wide<Real> squared = detail::exactProduct(size, size);
  const detail::Wide<Real> radicand = detail::exactSum(squared.high, Real{1});
  const Real root = sqrt(radicand.high);
  const Real rootLow = (fma(-root, root, radicand.high) + (radicand.low + squared.low)) / (root + root);
  const detail::Wide<Real> sum = detail::exactSum(size, root);

  const auto huge = size > detail::wholeRange<T>;  // the sum is 2 x, and the square may overflow
  const Real argument = select(huge, size, sum.high);
  const Real small = select(huge, Real{detail::FormatOf<Real>::ln2}, (sum.low + rootLow) / sum.high);
  return copySign(select(size < detail::infinity<T>, detail::logPlus(argument, small), size), x);
}

}  // namespace bt

#pragma once

// The lane operations for one lane. These define what the SIMD versions must give.

#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "Core/Compute/Kernel.h"

namespace bt {

template <class T, int N>
class Simd;

namespace detail {

template <class L>
struct LaneTraits {
  using Element = L;
  static constexpr int width = 1;
};

template <class T, int N>
struct LaneTraits<Simd<T, N>> {
  using Element = T;
  static constexpr int width = N;
};

}  // namespace detail

template <class T, int N>
using Lane = std::conditional_t<N == 1, T, Simd<T, N>>;
template <class L>
using ElementOf = typename detail::LaneTraits<L>::Element;
template <class L>
inline constexpr int widthOf = detail::LaneTraits<L>::width;
/// An argument that takes its type from another, so that it may be a literal.
template <class L>
using Same = std::type_identity_t<L>;

template <class T>
concept Number = std::is_arithmetic_v<T>;

/// Four floats that are fetched together; see gatherQuad.
template <class Real>
struct Quad {
  Real a, b, c, d;
};

BT_KERNEL bool any(bool mask) {
  return mask;
}

BT_KERNEL bool all(bool mask) {
  return mask;
}

/// Bit i is the flag of lane i: for a loop over the lanes that are set.
BT_KERNEL std::uint64_t laneBits(bool mask) {
  return mask ? 1 : 0;
}

/// The mask for selecting lanes of type L, from one for a type of another size.
template <Number L>
BT_KERNEL bool maskFor(bool mask) {
  return mask;
}

template <Number T>
BT_KERNEL T select(bool mask, T yes, Same<T> no) {
  return mask ? yes : no;
}

/// a * b + c, rounded once.
template <Number T>
BT_KERNEL T fma(T a, Same<T> b, Same<T> c) {
  return std::fma(a, b, c);
}

template <Number T>
BT_KERNEL T sqrt(T x) {
  return std::sqrt(x);
}

template <Number T>
BT_KERNEL T abs(T x) {
  return std::abs(x);
}

/// `b` if either is NaN.
template <Number T>
BT_KERNEL T min(T a, Same<T> b) {
  return a < b ? a : b;
}

/// `b` if either is NaN.
template <Number T>
BT_KERNEL T max(T a, Same<T> b) {
  return a > b ? a : b;
}

template <Number T>
BT_KERNEL T floor(T x) {
  return std::floor(x);
}

/// To the nearest whole number, ties to even.
template <Number T>
BT_KERNEL T round(T x) {
  return std::rint(x);
}

template <Number T>
BT_KERNEL T copySign(T magnitude, Same<T> sign) {
  return std::copysign(magnitude, sign);
}

template <int Bits>
BT_KERNEL std::uint32_t rotateLeft(std::uint32_t x) {
  return (x << Bits) | (x >> (32 - Bits));
}

/// As static_cast. Lanes convert between int and float, int and double, float and double, and integers of
/// one size or from 32 to 64 bits. A real must fit the integer, so clamp it first.
template <Number To, Number From>
BT_KERNEL To convert(From x) {
  return static_cast<To>(x);
}

template <Number To, Number From>
BT_KERNEL To bitCast(From x) {
  static_assert(sizeof(To) == sizeof(From));
  To bits;
  std::memcpy(&bits, &x, sizeof(To));
  return bits;
}

template <Number T>
BT_KERNEL T laneAt(T x, int /*lane*/) {
  return x;
}

/// values[index] in every lane. Every index must be in range.
template <class T>
BT_KERNEL std::remove_const_t<T> gather(Span<T> values, int index) {
  return values[index];
}

namespace detail {

template <class Record, class T>
using ConstLike = std::conditional_t<std::is_const_v<Record>, const T, T>;

/// nvcc moves this in one instruction, where it may carry out a memcpy byte by byte.
template <class T>
struct __attribute__((aligned(16), may_alias)) SixteenBytes {
  T of[16 / sizeof(T)];
};

/// The four elements that start at byte 16 * quad of a record.
template <class T, class Record>
BT_KERNEL Quad<T> loadQuad(const Record& record, int quad) {
  static_assert(alignof(Record) >= 16);
  const SixteenBytes<T> low = reinterpret_cast<const SixteenBytes<T>*>(&record)[quad];
  if constexpr (sizeof(T) == 4) {
    return {low.of[0], low.of[1], low.of[2], low.of[3]};
  } else {
    const SixteenBytes<T> high = reinterpret_cast<const SixteenBytes<T>*>(&record)[quad + 1];
    return {low.of[0], low.of[1], high.of[0], high.of[1]};
  }
}

template <class T, class Record>
BT_KERNEL void storeQuad(Record& record, int quad, const Quad<T>& values) {
  static_assert(alignof(Record) >= 16);
  auto* parts = reinterpret_cast<SixteenBytes<T>*>(&record) + quad;
  if constexpr (sizeof(T) == 4) {
    parts[0] = {{values.a, values.b, values.c, values.d}};
  } else {
    parts[0] = {{values.a, values.b}};
    parts[1] = {{values.c, values.d}};
  }
}

}  // namespace detail

/// Floats `4 * quad` to `4 * quad + 3` of records[index]: cheaper than four gathers.
template <class Record>
BT_KERNEL Quad<float> gatherQuad(Span<Record> records, int index, int quad) {
  return detail::loadQuad<float>(records[index], quad);
}

/// Starts to bring a record of up to 64 bytes into the cache. A GPU hides the wait by itself.
template <class Record>
BT_KERNEL void prefetch([[maybe_unused]] Span<Record> records, [[maybe_unused]] int index) {
#ifndef __CUDA_ARCH__
  const auto* start = reinterpret_cast<const char*>(&records[index]);
  __builtin_prefetch(start);
  __builtin_prefetch(start + sizeof(Record) - 1);
#endif
}

/// The reverse of gatherQuad. No two items may name the same record.
template <class Record>
BT_KERNEL void scatterQuad(Span<Record> records, int index, int quad, const Quad<float>& values) {
  detail::storeQuad(records[index], quad, values);
}

}  // namespace bt

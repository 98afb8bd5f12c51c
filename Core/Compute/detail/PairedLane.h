#pragma once

// Lanes that take more than one vector, as two halves. The processor then has two independent chains of
// instructions to interleave, and doubles can go beside a full vector of floats or random words.

#include "Core/Compute/detail/SimdLane.h"

namespace bt {
namespace detail {

template <std::size_t Bytes, int N>
concept Paired = N* Bytes > simdWidth<std::uint8_t>;

}  // namespace detail

template <int Bytes, int N>
requires detail::Paired<Bytes, N>
class SimdMask<Bytes, N> {
public:
  using Half = SimdMask<Bytes, N / 2>;

  SimdMask() = default;
  BT_KERNEL explicit SimdMask(bool value) : low{value}, high{value} {}
  BT_KERNEL SimdMask(Half first, Half second) : low{first}, high{second} {}

  BT_KERNEL friend SimdMask operator&&(SimdMask a, SimdMask b) { return {a.low && b.low, a.high && b.high}; }
  BT_KERNEL friend SimdMask operator||(SimdMask a, SimdMask b) { return {a.low || b.low, a.high || b.high}; }
  BT_KERNEL friend SimdMask operator^(SimdMask a, SimdMask b) { return {a.low ^ b.low, a.high ^ b.high}; }
  BT_KERNEL friend SimdMask operator!(SimdMask a) { return {!a.low, !a.high}; }
  BT_KERNEL friend bool any(SimdMask a) { return any(a.low || a.high); }
  BT_KERNEL friend bool all(SimdMask a) { return all(a.low && a.high); }
  BT_KERNEL friend std::uint64_t laneBits(SimdMask a) { return laneBits(a.low) | laneBits(a.high) << N / 2; }

  BT_KERNEL int countFirst(int lanes) const {
    return low.countFirst(min(lanes, N / 2)) + high.countFirst(max(lanes - N / 2, 0));
  }

  Half low, high;
};

// NOLINTBEGIN(bugprone-macro-parentheses)
#define BT_PAIRED_UNARY(name)           \
  BT_KERNEL friend Simd name(Simd a) {  \
    return {name(a.low), name(a.high)}; \
  }
#define BT_PAIRED_BINARY(name)                         \
  BT_KERNEL friend Simd name(Simd a, Simd b) {         \
    return {name(a.low, b.low), name(a.high, b.high)}; \
  }
#define BT_PAIRED_OPERATOR(Result, sign)                  \
  BT_KERNEL friend Result operator sign(Simd a, Simd b) { \
    return {a.low sign b.low, a.high sign b.high};        \
  }

template <class T, int N>
requires detail::Paired<sizeof(T), N>
class Simd<T, N> {
public:
  using Half = Simd<T, N / 2>;
  using Mask = SimdMask<sizeof(T), N>;

  Simd() = default;
  BT_KERNEL Simd(T value) : low{value}, high{low} {}
  BT_KERNEL Simd(Half first, Half second) : low{first}, high{second} {}
  template <class Other,
            std::enable_if_t<std::is_floating_point_v<Other> && (sizeof(Other) > sizeof(T)), int> = 0>
  Simd(Other) = delete;

  BT_KERNEL static Simd load(const T* from) { return {Half::load(from), Half::load(from + N / 2)}; }
  BT_KERNEL static Simd iota() { return {Half::iota(), Half::iota() + static_cast<T>(N / 2)}; }
  BT_KERNEL void store(T* to) const {
    low.store(to);
    high.store(to + N / 2);
  }
  BT_KERNEL void storeFirst(int lanes, T* to) const {
    low.storeFirst(min(lanes, N / 2), to);
    if (lanes > N / 2) {
      high.storeFirst(lanes - N / 2, to + N / 2);
    }
  }
  BT_KERNEL void scatterTo(Span<T> values, Simd<int, N> where) const {
    low.scatterTo(values, where.lowHalf());
    high.scatterTo(values, where.highHalf());
  }
  BT_KERNEL Half lowHalf() const { return low; }
  BT_KERNEL Half highHalf() const { return high; }

  BT_PAIRED_OPERATOR(Simd, +)
  BT_PAIRED_OPERATOR(Simd, -)
  BT_PAIRED_OPERATOR(Simd, *)
  BT_PAIRED_OPERATOR(Simd, /)
  BT_PAIRED_OPERATOR(Simd, &)
  BT_PAIRED_OPERATOR(Simd, |)
  BT_PAIRED_OPERATOR(Simd, ^)
  BT_PAIRED_OPERATOR(Mask, ==)
  BT_PAIRED_OPERATOR(Mask, !=)
  BT_PAIRED_OPERATOR(Mask, <)
  BT_PAIRED_OPERATOR(Mask, >)
  BT_PAIRED_OPERATOR(Mask, <=)
  BT_PAIRED_OPERATOR(Mask, >=)
  BT_PAIRED_UNARY(sqrt)
  BT_PAIRED_UNARY(abs)
  BT_PAIRED_UNARY(floor)
  BT_PAIRED_UNARY(round)
  BT_PAIRED_BINARY(copySign)
  BT_PAIRED_BINARY(min)
  BT_PAIRED_BINARY(max)

  BT_KERNEL friend Simd operator-(Simd a) { return {-a.low, -a.high}; }
  BT_KERNEL friend Simd operator<<(Simd a, int bits) { return {a.low << bits, a.high << bits}; }
  BT_KERNEL friend Simd operator>>(Simd a, int bits) { return {a.low >> bits, a.high >> bits}; }
  BT_KERNEL Simd& operator+=(Simd other) { return *this = *this + other; }
  BT_KERNEL Simd& operator-=(Simd other) { return *this = *this - other; }
  BT_KERNEL Simd& operator*=(Simd other) { return *this = *this * other; }

  BT_KERNEL friend Simd select(Mask mask, Simd yes, Simd no) {
    return {select(mask.low, yes.low, no.low), select(mask.high, yes.high, no.high)};
  }
  BT_KERNEL friend Simd fma(Simd a, Simd b, Simd c) {
    return {fma(a.low, b.low, c.low), fma(a.high, b.high, c.high)};
  }
  BT_KERNEL friend T laneAt(Simd x, int lane) {
    T values[N];
    x.store(values);
    return values[lane];
  }

  Half low, high;
};

#undef BT_PAIRED_UNARY
#undef BT_PAIRED_BINARY
#undef BT_PAIRED_OPERATOR
// NOLINTEND(bugprone-macro-parentheses)

namespace detail {

template <class T, int N>
BT_KERNEL Simd<T, 2 * N> joinHalves(Simd<T, N> low, Simd<T, N> high) {
  if constexpr (Paired<sizeof(T), 2 * N>) {
    return {low, high};
  } else {
    return hn::Combine(hn::FixedTag<T, 2 * N>{}, high.raw, low.raw);
  }
}

template <class T, int N>
BT_KERNEL Quad<Simd<T, 2 * N>> joinHalves(const Quad<Simd<T, N>>& low, const Quad<Simd<T, N>>& high) {
  return {joinHalves(low.a, high.a), joinHalves(low.b, high.b), joinHalves(low.c, high.c),
          joinHalves(low.d, high.d)};
}

}  // namespace detail

template <Number To, class From, int N>
requires detail::Paired<sizeof(From), N> BT_KERNEL Simd<To, N> bitCast(Simd<From, N> x) {
  return {bitCast<To>(x.low), bitCast<To>(x.high)};
}

template <int Bits, int N>
requires detail::Paired<sizeof(std::uint32_t), N> BT_KERNEL Simd<std::uint32_t, N> rotateLeft(
    Simd<std::uint32_t, N> x) {
  return {rotateLeft<Bits>(x.low), rotateLeft<Bits>(x.high)};
}

template <Number To, class From, int N>
requires detail::Paired<sizeof(From), N> || detail::Paired<sizeof(To), N> BT_KERNEL Simd<To, N> convert(
    Simd<From, N> x) {
  return detail::joinHalves(convert<To>(x.lowHalf()), convert<To>(x.highHalf()));
}

template <class T, int N>
requires detail::Paired<sizeof(T), N> BT_KERNEL Simd<std::remove_const_t<T>, N> gather(Span<T> values,
                                                                                       Simd<int, N> index) {
  return {gather(values, index.lowHalf()), gather(values, index.highHalf())};
}

}  // namespace bt

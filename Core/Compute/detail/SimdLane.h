#pragma once

// The lane operations on Highway's vectors, for the one instruction set that is being compiled.

#include <hwy/highway.h>

#include "Core/Compute/detail/ScalarLane.h"

namespace bt {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
inline constexpr int simdWidth = HWY_LANES(T);

/// One flag for each of N lanes of `Bytes` bytes. `&&` and `||` evaluate both sides.
template <int Bytes, int N>
class SimdMask {
public:
  using Tag = hn::FixedTag<hwy::SignedFromSize<Bytes>, N>;

  SimdMask() = default;
  BT_KERNEL explicit SimdMask(bool value) : raw{hn::FirstN(Tag{}, value ? N : 0)} {}
  template <class Raw>
  BT_KERNEL static SimdMask from(Raw mask) {
    SimdMask result;
    result.raw = hn::RebindMask(Tag{}, mask);
    return result;
  }

  BT_KERNEL friend SimdMask operator&&(SimdMask a, SimdMask b) { return from(hn::And(a.raw, b.raw)); }
  BT_KERNEL friend SimdMask operator||(SimdMask a, SimdMask b) { return from(hn::Or(a.raw, b.raw)); }
  BT_KERNEL friend SimdMask operator^(SimdMask a, SimdMask b) { return from(hn::Xor(a.raw, b.raw)); }
  BT_KERNEL friend SimdMask operator!(SimdMask a) { return from(hn::Not(a.raw)); }
  BT_KERNEL friend bool any(SimdMask a) { return !hn::AllFalse(Tag{}, a.raw); }
  BT_KERNEL friend bool all(SimdMask a) { return hn::AllTrue(Tag{}, a.raw); }
  BT_KERNEL friend std::uint64_t laneBits(SimdMask a) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(Tag{}, a.raw, reinterpret_cast<std::uint8_t*>(&bits));
    return bits;
  }

  BT_KERNEL int countFirst(int lanes) const {
    return static_cast<int>(hn::CountTrue(Tag{}, hn::And(raw, hn::FirstN(Tag{}, lanes))));
  }

  mutable hn::Mask<Tag> raw;  // see Simd::raw
};

namespace detail {

/// Makes the compiler load an array's elements. It would else extract them from the vector that was stored
/// there, at two operations of the vector unit each.
template <class T, int N>
BT_KERNEL void keepInMemory(T (&elements)[N]) {
  asm("" : "+m"(elements));
}

}  // namespace detail

template <class T, int N>
class Simd {
public:
  using Tag = hn::FixedTag<T, N>;
  using Mask = SimdMask<sizeof(T), N>;

#ifdef __x86_64__
  Simd() = default;
#else
  // Highway's NEON vector has a constructor of its own, after which `Simd{}` would not be zero.
  BT_KERNEL Simd() : raw{hn::Zero(Tag{})} {}
#endif
  BT_KERNEL Simd(T value) : raw{hn::Set(Tag{}, value)} {}
  BT_KERNEL Simd(hn::Vec<Tag> vector) : raw{vector} {}
  /// A literal of another type would make the one-lane code compute in that type, and differ.
  template <class Other,
            std::enable_if_t<std::is_floating_point_v<Other> && (sizeof(Other) > sizeof(T)), int> = 0>
  Simd(Other) = delete;

  BT_KERNEL static Simd load(const T* from) {
    return hn::LoadU(Tag{}, from);
  }
  BT_KERNEL static Simd iota() {
    return hn::Iota(Tag{}, 0);
  }
  BT_KERNEL void store(T* to) const {
    hn::StoreU(raw, Tag{}, to);
  }
  BT_KERNEL void storeFirst(int lanes, T* to) const {
#ifdef __x86_64__
    hn::BlendedStore(raw, hn::FirstN(Tag{}, lanes), Tag{}, to);
#else
    // Without masked stores, a blend would write back elements that belong to another thread.
    T elements[N];
    store(elements);
    std::memcpy(to, elements, sizeof(T) * lanes);
#endif
  }
  BT_KERNEL void scatterTo(Span<T> values, Simd<int, N> where) const {
    T elements[N];
    int places[N];
    store(elements);
    where.store(places);
    detail::keepInMemory(places);
    for (int lane = 0; lane < N; ++lane) {
      values[places[lane]] = elements[lane];
    }
  }
  BT_KERNEL auto lowHalf() const {
    return Simd<T, N / 2>{hn::LowerHalf(hn::Half<Tag>{}, raw)};
  }
  BT_KERNEL auto highHalf() const {
    return Simd<T, N / 2>{hn::UpperHalf(hn::Half<Tag>{}, raw)};
  }

  BT_KERNEL friend Simd operator+(Simd a, Simd b) {
    return hn::Add(a.raw, b.raw);
  }
  BT_KERNEL friend Simd operator-(Simd a, Simd b) {
    return hn::Sub(a.raw, b.raw);
  }
  BT_KERNEL friend Simd operator*(Simd a, Simd b) {
    return hn::Mul(a.raw, b.raw);
  }
  BT_KERNEL friend Simd operator/(Simd a, Simd b) {
    return hn::Div(a.raw, b.raw);
  }
  BT_KERNEL friend Simd operator-(Simd a) {
    return hn::Neg(a.raw);
  }
  BT_KERNEL friend Simd operator&(Simd a, Simd b) {
    return hn::And(a.raw, b.raw);
  }
  BT_KERNEL friend Simd operator|(Simd a, Simd b) {
    return hn::Or(a.raw, b.raw);
  }
  BT_KERNEL friend Simd operator^(Simd a, Simd b) {
    return hn::Xor(a.raw, b.raw);
  }
  BT_KERNEL friend Simd operator<<(Simd a, int bits) {
    return hn::ShiftLeftSame(a.raw, bits);
  }
  BT_KERNEL friend Simd operator>>(Simd a, int bits) {
    return hn::ShiftRightSame(a.raw, bits);
  }
  BT_KERNEL Simd& operator+=(Simd other) {
    return *this = *this + other;
  }
  BT_KERNEL Simd& operator-=(Simd other) {
    return *this = *this - other;
  }
  BT_KERNEL Simd& operator*=(Simd other) {
    return *this = *this * other;
  }

  BT_KERNEL friend Mask operator==(Simd a, Simd b) {
    return Mask::from(hn::Eq(a.raw, b.raw));
  }
  BT_KERNEL friend Mask operator!=(Simd a, Simd b) {
    return !(a == b);
  }
  BT_KERNEL friend Mask operator<(Simd a, Simd b) {
    return Mask::from(hn::Lt(a.raw, b.raw));
  }
  BT_KERNEL friend Mask operator>(Simd a, Simd b) {
    return b < a;
  }
  BT_KERNEL friend Mask operator>=(Simd a, Simd b) {
    return b <= a;
  }
  BT_KERNEL friend Mask operator<=(Simd a, Simd b) {
    if constexpr (std::is_floating_point_v<T>) {
      return Mask::from(hn::Le(a.raw, b.raw));
    } else {
      return !(b < a);
    }
  }

  BT_KERNEL friend Simd select(Mask mask, Simd yes, Simd no) {
    return hn::IfThenElse(hn::RebindMask(Tag{}, mask.raw), yes.raw, no.raw);
  }
  BT_KERNEL friend Simd fma(Simd a, Simd b, Simd c) {
    return hn::MulAdd(a.raw, b.raw, c.raw);
  }
  BT_KERNEL friend Simd sqrt(Simd x) {
    return hn::Sqrt(x.raw);
  }
  BT_KERNEL friend Simd abs(Simd x) {
    return hn::Abs(x.raw);
  }
  BT_KERNEL friend Simd floor(Simd x) {
    return hn::Floor(x.raw);
  }
  BT_KERNEL friend Simd round(Simd x) {
    return hn::Round(x.raw);
  }
  BT_KERNEL friend Simd copySign(Simd magnitude, Simd sign) {
    return hn::CopySign(magnitude.raw, sign.raw);
  }
#ifdef __x86_64__
  // These instructions return the second operand if either is NaN, as the one-lane code does.
  BT_KERNEL friend Simd min(Simd a, Simd b) {
    return hn::Min(a.raw, b.raw);
  }
  BT_KERNEL friend Simd max(Simd a, Simd b) {
    return hn::Max(a.raw, b.raw);
  }
#else
  BT_KERNEL friend Simd min(Simd a, Simd b) {
    return select(a < b, a, b);
  }
  BT_KERNEL friend Simd max(Simd a, Simd b) {
    return select(a > b, a, b);
  }
#endif

  BT_KERNEL friend T laneAt(Simd x, int lane) {
    T values[N];
    x.store(values);
    return values[lane];
  }

  // Never changed through a const path. GCC 12 does not split a read-only aggregate into registers, and
  // copies it through the stack in pieces; with a mutable member no struct of lanes counts as read-only.
  mutable hn::Vec<Tag> raw;
};

template <Number To, class From, int N>
BT_KERNEL Simd<To, N> bitCast(Simd<From, N> x) {
  static_assert(sizeof(To) == sizeof(From));
  return hn::BitCast(hn::FixedTag<To, N>{}, x.raw);
}

template <int Bits, int N>
BT_KERNEL Simd<std::uint32_t, N> rotateLeft(Simd<std::uint32_t, N> x) {
  return hn::RotateRight<32 - Bits>(x.raw);
}

template <Number To, class From, int N>
BT_KERNEL Simd<To, N> convert(Simd<From, N> x) {
  const hn::FixedTag<To, N> tag;
  if constexpr (sizeof(To) > sizeof(From)) {
    return hn::PromoteTo(tag, x.raw);
  } else if constexpr (sizeof(To) < sizeof(From)) {
    return hn::DemoteTo(tag, x.raw);
  } else if constexpr (std::is_integral_v<To> == std::is_integral_v<From>) {
    return bitCast<To>(x);
  } else {
    return hn::ConvertTo(tag, x.raw);
  }
}

template <class L, int Bytes, int N>
BT_KERNEL typename L::Mask maskFor(SimdMask<Bytes, N> mask) {
  if constexpr (sizeof(ElementOf<L>) == Bytes) {
    return mask;
  } else {
    using From = Simd<std::conditional_t<Bytes == 4, float, double>, N>;
    using To = std::conditional_t<Bytes == 4, double, float>;
    return convert<To>(select(mask, From{1}, From{0})) > To{0};
  }
}

namespace detail {

template <int N>
BT_KERNEL bool allWithin(Simd<int, N> index, int size) {
  return all(index >= 0 && index < size);
}

/// Lanes `First` to `First + Count - 1` of a gather, by broadcasts and blends. That is as fast as the gather
/// instruction at its best, and several times faster than it is on AMD Zen or under Intel's Downfall
/// microcode.
template <int N, int First, int Count, class T>
BT_KERNEL auto gatherLanes(const T* values, const std::size_t* offsets) {
  const hn::FixedTag<T, N> tag;
  if constexpr (Count == 1) {
    return hn::Set(tag, values[offsets[First]]);
  } else {
    const auto low = gatherLanes<N, First, Count / 2>(values, offsets);
    const auto high = gatherLanes<N, First + Count / 2, Count / 2>(values, offsets);
    if constexpr (Count == 2) {
      return hn::OddEven(high, low);
    } else if constexpr (Count == N) {
      return hn::ConcatUpperLower(tag, high, low);
    } else if constexpr (Count * sizeof(T) == 16) {
      const hn::Repartition<double, hn::FixedTag<T, N>> pairs;
      return hn::BitCast(tag, hn::OddEven(hn::BitCast(pairs, high), hn::BitCast(pairs, low)));
    } else {
      return hn::OddEvenBlocks(high, low);
    }
  }
}

/// Where each lane's record starts, in floats.
template <class Record, int N>
BT_KERNEL void findRecords(Simd<int, N> index, std::size_t* offsets) {
  int indices[N];
  index.store(indices);
  keepInMemory(indices);
  BT_UNROLL
  for (int lane = 0; lane < N; ++lane) {
    offsets[lane] = static_cast<std::size_t>(indices[lane]) * (sizeof(Record) / sizeof(float));
  }
}

}  // namespace detail

template <class T, int N>
BT_KERNEL Simd<std::remove_const_t<T>, N> gather(Span<T> values, Simd<int, N> index) {
  assert(detail::allWithin(index, values.size()));
  std::size_t offsets[N];
  detail::findRecords<float>(index, offsets);
  return detail::gatherLanes<N, 0, N>(values.data(), offsets);
}

template <class Record, int N>
BT_KERNEL void prefetch(Span<Record> records, Simd<int, N> index) {
  int indices[N];
  index.store(indices);
  BT_UNROLL
  for (int lane = 0; lane < N; ++lane) {
    prefetch(records, indices[lane]);
  }
}

}  // namespace bt

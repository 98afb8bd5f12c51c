#pragma once

#include "Core/Compute/Lane.h"

namespace bt {

/// c - a * b, rounded once. In vectors, fma(-a, b, c) would take one more instruction and a register.
template <Number T>
BT_KERNEL T fnma(T a, Same<T> b, Same<T> c) {
  return fma(-a, b, c);
}

#ifdef HWY_LANES
template <class T, int N>
BT_KERNEL Simd<T, N> fnma(Simd<T, N> a, Same<Simd<T, N>> b, Same<Simd<T, N>> c) {
  if constexpr (detail::Paired<sizeof(T), N>) {
    return {fnma(a.low, b.low, c.low), fnma(a.high, b.high, c.high)};
  } else {
    return hn::NegMulAdd(a.raw, b.raw, c.raw);
  }
}
#endif

}  // namespace bt

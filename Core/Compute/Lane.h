#pragma once

// Lane<T, N> is N values of type T that are worked on together. With one lane it is the plain type and its
// mask is bool, so a kernel's functions also serve host code. Every operation gives the same bits in every
// lane of every backend; detail/ScalarLane.h says what each one does.

#include "Core/Compute/detail/ScalarLane.h"

#if defined(BT_WITH_HIGHWAY) && !defined(__CUDACC__) && \
    ((defined(__AVX2__) && defined(__FMA__)) || defined(__aarch64__))
#include "Core/Compute/detail/SimdQuads.h"
#else
namespace bt {
/// Without a fused multiply-add in the vector unit, lanes could not give the same bits as elsewhere.
template <class T>
inline constexpr int simdWidth = 1;
}  // namespace bt
#endif

namespace bt {

template <int N>
using Floats = Lane<float, N>;
template <int N>
using Doubles = Lane<double, N>;
template <int N>
using Ints = Lane<int, N>;

/// The lane type with the same number of lanes as `Like`, holding T.
template <class T, class Like>
using LaneLike = Lane<T, widthOf<Like>>;
template <class Like>
using IntOf = LaneLike<int, Like>;
/// What comparisons give. Types of one size share it; see maskFor.
template <class Like>
using MaskOf = decltype(std::declval<Like>() < std::declval<Like>());

template <class L>
concept RealLane = std::is_floating_point_v<ElementOf<L>>;

template <class L>
BT_KERNEL L square(L x) {
  return x * x;
}

/// NaN gives `low`.
template <class L>
BT_KERNEL L clamp(L x, Same<L> low, Same<L> high) {
  return min(max(x, low), high);
}

template <RealLane Real>
BT_KERNEL MaskOf<Real> isFinite(Real x) {
  return x - x == Real{0};
}

/// 1 where the mask is set and 0 elsewhere.
template <class L>
BT_KERNEL L oneIf(MaskOf<L> mask) {
  return select(mask, L{1}, L{0});
}

}  // namespace bt

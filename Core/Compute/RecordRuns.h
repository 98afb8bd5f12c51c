#pragma once

// Moves of packed records whose places follow from the items' numbers in plain code. That spares taking a
// vector of indices apart, which costs as much as the move itself.

#include "Core/Compute/Items.h"
#include "Core/Compute/Records.h"

namespace bt {

namespace detail {

#ifdef HWY_LANES
template <int N, class T>
BT_KERNEL Simd<T, N> loadElementsAt(const T* values, const std::size_t* offsets) {
  if constexpr (Paired<sizeof(T), N>) {
    return {loadElementsAt<N / 2>(values, offsets), loadElementsAt<N / 2>(values, offsets + N / 2)};
  } else {
    return gatherLanes<N, 0, N>(values, offsets);
  }
}
#endif

}  // namespace detail

/// Ints taken apart, for plain code that goes through the lanes.
template <int N>
class LaneValues {
public:
  BT_KERNEL explicit LaneValues(Ints<N> lanes) {
    Items<N>{0, N}.store(Span<int>{values_, N}, lanes);
#ifdef HWY_LANES
    if constexpr (N > 1) {
      detail::keepInMemory(values_);
    }
#endif
  }

  BT_KERNEL int operator[](int lane) const {
    return values_[lane];
  }

private:
  int values_[N];
};

/// values[places[lane]] in each lane.
template <class T, int N>
BT_KERNEL Lane<T, N> loadEach(Span<const T> values, const int (&places)[N]) {
  if constexpr (N == 1) {
    return values[places[0]];
  } else {
#ifdef HWY_LANES
    std::size_t offsets[N];
    BT_UNROLL
    for (int lane = 0; lane < N; ++lane) {
      offsets[lane] = places[lane];
    }
    return detail::loadElementsAt<N>(values.data(), offsets);
#endif
  }
}

/// records[placeOf(item)] in each lane.
template <class T, int N, class PlaceOf>
BT_KERNEL Quad<Lane<T, N>> loadPacked(Items<N> items, Span<const Packed<T>> records, PlaceOf placeOf) {
  if constexpr (N == 1) {
    return gatherPacked(records, placeOf(items.first()));
  } else {
#ifdef HWY_LANES
    if (items.full()) {
      return detail::loadQuads<T, N>([&](int lane) { return &records[placeOf(items.first() + lane)].a; });
    }
    return detail::loadQuads<T, N>([&](int lane) { return &records[placeOf(items.at(lane))].a; });
#endif
  }
}

/// records[Stride * item + offset] = values.
template <int Stride = 1, class T, int N>
BT_KERNEL void storePacked(Items<N> items, Span<Packed<T>> records, const Quad<Lane<T, N>>& values,
                           int offset) {
#ifdef HWY_LANES
  if constexpr (N > 1) {
    if (items.full()) {
      const Span<Packed<T>> run = records.slice(Stride * items.first() + offset, Stride * (N - 1) + 1);
      detail::storeQuads(values, [&](int lane) { return &run[Stride * lane].a; });
      return;
    }
  }
#endif
  scatterPacked(records, items.index() * Stride + offset, values);
}

}  // namespace bt

#pragma once

// Moves of packed records whose places follow from the items' numbers in plain code. That spares taking a
// vector of indices apart, which costs as much as the move itself.

#include "Core/Compute/Items.h"
#include "Core/Compute/Records.h"

namespace bt {

namespace detail {

#ifdef HWY_LANES
/// The vector's 128-bit blocks come from `start(lane)` of every so many lanes: as many as a block holds.
template <class T, int N, class Start>
BT_KERNEL auto loadBlocksAt(Start start, int lane, int offset) {
  const hn::FixedTag<T, N> tag;
  if constexpr (N * sizeof(T) == 16) {
    return hn::LoadU(tag, start(lane) + offset);
  } else {
    return hn::Combine(tag, loadBlocksAt<T, N / 2>(start, lane + N / 2, offset),
                       loadBlocksAt<T, N / 2>(start, lane, offset));
  }
}

/// Lane i has the record at start(lane + i).
template <class T, int N, class Start>
BT_KERNEL Quad<Simd<T, N>> loadRecordsAt(Start start, int lane) {
  if constexpr (Paired<sizeof(T), N>) {
    const auto low = loadRecordsAt<T, N / 2>(start, lane);
    return joinHalves(low, loadRecordsAt<T, N / 2>(start, lane + N / 2));
  } else if constexpr (sizeof(T) == sizeof(double)) {
    const hn::FixedTag<T, N> tag;
    const auto evenAB = loadBlocksAt<T, N>(start, lane, 0);
    const auto oddAB = loadBlocksAt<T, N>(start, lane + 1, 0);
    const auto evenCD = loadBlocksAt<T, N>(start, lane, 2);
    const auto oddCD = loadBlocksAt<T, N>(start, lane + 1, 2);
    return {hn::InterleaveLower(tag, evenAB, oddAB), hn::InterleaveUpper(tag, evenAB, oddAB),
            hn::InterleaveLower(tag, evenCD, oddCD), hn::InterleaveUpper(tag, evenCD, oddCD)};
  } else {
    return transposeInts<N>({loadBlocksAt<T, N>(start, lane, 0), loadBlocksAt<T, N>(start, lane + 1, 0),
                             loadBlocksAt<T, N>(start, lane + 2, 0), loadBlocksAt<T, N>(start, lane + 3, 0)});
  }
}

template <int N, class T>
BT_KERNEL Simd<T, N> loadElementsAt(const T* values, const std::size_t* offsets) {
  if constexpr (Paired<sizeof(T), N>) {
    return {loadElementsAt<N / 2>(values, offsets), loadElementsAt<N / 2>(values, offsets + N / 2)};
  } else {
    return gatherLanes<N, 0, N>(values, offsets);
  }
}

/// Stores the 128-bit blocks of a vector `step` elements apart.
template <class T, int N>
BT_KERNEL void storeBlocksApart(Simd<T, N> blocks, T* to, int step) {
  constexpr int perBlock = 16 / sizeof(T);
  if constexpr (N == perBlock) {
    blocks.store(to);
  } else {
    storeBlocksApart(blocks.lowHalf(), to, step);
    storeBlocksApart(blocks.highHalf(), to + N / 2 / perBlock * step, step);
  }
}

/// Lane i goes to the record at `to + i * step`.
template <class T, int N>
BT_KERNEL void storeRecordsApart(const Quad<Simd<T, N>>& values, T* to, int step) {
  if constexpr (Paired<sizeof(T), N>) {
    storeRecordsApart(lowHalves(values), to, step);
    storeRecordsApart(highHalves(values), to + N / 2 * step, step);
  } else if constexpr (sizeof(T) == sizeof(double) && N == 4) {
    // Whole records: on Zen, storing a vector's upper half costs twice as much as storing all of it.
    const hn::FixedTag<T, N> tag;
    const auto lowAC = hn::ConcatLowerLower(tag, values.c.raw, values.a.raw);
    const auto lowBD = hn::ConcatLowerLower(tag, values.d.raw, values.b.raw);
    const auto highAC = hn::ConcatUpperUpper(tag, values.c.raw, values.a.raw);
    const auto highBD = hn::ConcatUpperUpper(tag, values.d.raw, values.b.raw);
    hn::StoreU(hn::InterleaveLower(tag, lowAC, lowBD), tag, to);
    hn::StoreU(hn::InterleaveUpper(tag, lowAC, lowBD), tag, to + step);
    hn::StoreU(hn::InterleaveLower(tag, highAC, highBD), tag, to + 2 * step);
    hn::StoreU(hn::InterleaveUpper(tag, highAC, highBD), tag, to + 3 * step);
  } else if constexpr (sizeof(T) == sizeof(double)) {
    const hn::FixedTag<T, N> tag;
    storeBlocksApart<T, N>(hn::InterleaveLower(tag, values.a.raw, values.b.raw), to, 2 * step);
    storeBlocksApart<T, N>(hn::InterleaveLower(tag, values.c.raw, values.d.raw), to + 2, 2 * step);
    storeBlocksApart<T, N>(hn::InterleaveUpper(tag, values.a.raw, values.b.raw), to + step, 2 * step);
    storeBlocksApart<T, N>(hn::InterleaveUpper(tag, values.c.raw, values.d.raw), to + step + 2, 2 * step);
  } else {
    const Quad<Simd<int, N>> rows = transposeInts(values);
    storeBlocksApart(rows.a, to, 4 * step);
    storeBlocksApart(rows.b, to + step, 4 * step);
    storeBlocksApart(rows.c, to + 2 * step, 4 * step);
    storeBlocksApart(rows.d, to + 3 * step, 4 * step);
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

/// records[placeOf(item)] in each lane. Ints need four lanes or more, or one.
template <class T, int N, class PlaceOf>
BT_KERNEL Quad<Lane<T, N>> loadPacked(Items<N> items, Span<const Packed<T>> records, PlaceOf placeOf) {
  if constexpr (N == 1) {
    return gatherPacked(records, placeOf(items.first()));
  } else {
#ifdef HWY_LANES
    if (items.full()) {
      return detail::loadRecordsAt<T, N>([&](int lane) { return &records[placeOf(items.first() + lane)].a; },
                                         0);
    }
    return detail::loadRecordsAt<T, N>([&](int lane) { return &records[placeOf(items.at(lane))].a; }, 0);
#endif
  }
}

/// records[Stride * item + offset] = values.
template <int Stride = 1, class T, int N>
BT_KERNEL void storePacked(Items<N> items, Span<Packed<T>> records, const Quad<Lane<T, N>>& values,
                           int offset) {
#ifdef HWY_LANES
  if constexpr (N * sizeof(T) >= 16) {
    if (items.full()) {
      const Span<Packed<T>> run = records.slice(Stride * items.first() + offset, Stride * (N - 1) + 1);
      detail::storeRecordsApart(values, &run.data()->a, 4 * Stride);
      return;
    }
  }
#endif
  scatterPacked(records, items.index() * Stride + offset, values);
}

}  // namespace bt

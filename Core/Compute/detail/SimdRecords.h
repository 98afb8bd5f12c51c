#pragma once

// The operations of Records.h on Highway's vectors.

#include "Core/Compute/Records.h"

namespace bt {
namespace detail {

/// The 128-bit block b of the vector holds the two doubles at start + 4 * index[2 * b].
template <int N>
BT_KERNEL auto loadPairs(const double* start, const int* index) {
  const hn::FixedTag<double, N> tag;
  if constexpr (N == 2) {
    return hn::LoadU(tag, start + std::ptrdiff_t{4} * index[0]);
  } else {
    return hn::Combine(tag, loadPairs<N / 2>(start, index + N / 2), loadPairs<N / 2>(start, index));
  }
}

template <int N, class Vector>
BT_KERNEL void storePairs(Vector pairs, double* start, const int* index) {
  if constexpr (N == 2) {
    hn::StoreU(pairs, hn::FixedTag<double, 2>{}, start + std::ptrdiff_t{4} * index[0]);
  } else {
    const hn::FixedTag<double, N / 2> half;
    storePairs<N / 2>(hn::LowerHalf(half, pairs), start, index);
    storePairs<N / 2>(hn::UpperHalf(half, pairs), start, index + N / 2);
  }
}

}  // namespace detail

template <int N>
BT_KERNEL Quad<Simd<double, N>> gatherPacked(Span<const Packed<double>> records, Simd<int, N> index) {
  assert(detail::allWithin(index, records.size()));
  const hn::FixedTag<double, N> tag;
  int places[N];
  index.store(places);
  const double* start = &records.data()->a;
  const auto evenAB = detail::loadPairs<N>(start, places);
  const auto oddAB = detail::loadPairs<N>(start, places + 1);
  const auto evenCD = detail::loadPairs<N>(start + 2, places);
  const auto oddCD = detail::loadPairs<N>(start + 2, places + 1);
  return {hn::InterleaveLower(tag, evenAB, oddAB), hn::InterleaveUpper(tag, evenAB, oddAB),
          hn::InterleaveLower(tag, evenCD, oddCD), hn::InterleaveUpper(tag, evenCD, oddCD)};
}

template <int N>
BT_KERNEL void scatterPacked(Span<Packed<double>> records, Simd<int, N> index,
                             const Quad<Simd<double, N>>& values) {
  assert(detail::allWithin(index, records.size()));
  const hn::FixedTag<double, N> tag;
  int places[N];
  index.store(places);
  double* start = &records.data()->a;
  detail::storePairs<N>(hn::InterleaveLower(tag, values.a.raw, values.b.raw), start, places);
  detail::storePairs<N>(hn::InterleaveLower(tag, values.c.raw, values.d.raw), start + 2, places);
  detail::storePairs<N>(hn::InterleaveUpper(tag, values.a.raw, values.b.raw), start, places + 1);
  detail::storePairs<N>(hn::InterleaveUpper(tag, values.c.raw, values.d.raw), start + 2, places + 1);
}

template <int N>
BT_KERNEL Quad<Simd<int, N>> gatherPacked(Span<const Packed<int>> records, Simd<int, N> index) {
  if constexpr (N >= 4) {
    const Quad<Simd<float, N>> bits = gatherQuad(records, index, 0);
    return {bitCast<int>(bits.a), bitCast<int>(bits.b), bitCast<int>(bits.c), bitCast<int>(bits.d)};
  } else {
    const Span<const int> words{&records.data()->a, 4 * records.size()};
    const Simd<int, N> first = index << 2;
    return {gather(words, first), gather(words, first + 1), gather(words, first + 2),
            gather(words, first + 3)};
  }
}

template <int N>
BT_KERNEL void scatterPacked(Span<Packed<int>> records, Simd<int, N> index,
                             const Quad<Simd<int, N>>& values) {
  if constexpr (N >= 4) {
    scatterQuad(records, index, 0,
                Quad<Simd<float, N>>{bitCast<float>(values.a), bitCast<float>(values.b),
                                     bitCast<float>(values.c), bitCast<float>(values.d)});
  } else {
    for (int lane = 0; lane < N; ++lane) {
      records[laneAt(index, lane)] = {laneAt(values.a, lane), laneAt(values.b, lane), laneAt(values.c, lane),
                                      laneAt(values.d, lane)};
    }
  }
}

template <int N>
class RowPicker {
public:
  using Index = Simd<int, N>;

  BT_KERNEL RowPicker(Index row, typename Index::Mask wanted, int rows) : row_{row} {
    const Index starts = row - Index::iota();
    start_ = hn::GetLane(hn::MaxOfLanes(typename Index::Tag{}, select(wanted, starts, Index{-1}).raw));
    consecutive_ = start_ >= 0 && start_ <= rows - N && all(!wanted || starts == start_);
  }

  template <class T>
  BT_KERNEL Simd<T, N> load(Span<const T> column) const {
    return consecutive_ ? Simd<T, N>::load(column.data() + start_) : gather(column, row_);
  }

private:
  Index row_;
  int start_;
  bool consecutive_;
};

}  // namespace bt

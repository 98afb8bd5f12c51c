#pragma once

// The operations of Records.h on Highway's vectors.

#include "Core/Compute/Records.h"

namespace bt {
namespace detail {

/// Where each lane's record starts. Twice the index still fits 32 bits, and spares ints a shift.
template <class T, int N>
class RecordStarts {
public:
  BT_KERNEL explicit RecordStarts(Simd<int, N> index) {
    (bitCast<std::uint32_t>(index) << 1).store(doubled_);
    keepInMemory(doubled_);
  }

  /// In elements of T.
  BT_KERNEL std::size_t operator[](int lane) const { return std::size_t{doubled_[lane]} * 2; }

private:
  std::uint32_t doubled_[N];
};

/// The 128-bit blocks of the vector come from the records of every so many lanes: as many as a block holds.
template <int Width, class T, int N>
BT_KERNEL auto loadRecordBlocks(const T* start, const RecordStarts<T, N>& records, int lane) {
  const hn::FixedTag<T, Width> tag;
  if constexpr (Width * sizeof(T) == 16) {
    return hn::LoadU(tag, start + records[lane]);
  } else {
    return hn::Combine(tag, loadRecordBlocks<Width / 2>(start, records, lane + Width / 2),
                       loadRecordBlocks<Width / 2>(start, records, lane));
  }
}

template <int Width, class Vector, class T, int N>
BT_KERNEL void storeRecordBlocks(Vector blocks, T* start, const RecordStarts<T, N>& records, int lane) {
  if constexpr (Width * sizeof(T) == 16) {
    hn::StoreU(blocks, hn::FixedTag<T, Width>{}, start + records[lane]);
  } else {
    const hn::FixedTag<T, Width / 2> half;
    storeRecordBlocks<Width / 2>(hn::LowerHalf(half, blocks), start, records, lane);
    storeRecordBlocks<Width / 2>(hn::UpperHalf(half, blocks), start, records, lane + Width / 2);
  }
}

template <int N>
BT_KERNEL Quad<Simd<int, N>> transposeInts(const Quad<Simd<int, N>>& rows) {
  const auto columns = transposeBlocks<N>(
      {bitCast<float>(rows.a), bitCast<float>(rows.b), bitCast<float>(rows.c), bitCast<float>(rows.d)});
  return {bitCast<int>(columns.a), bitCast<int>(columns.b), bitCast<int>(columns.c), bitCast<int>(columns.d)};
}

template <int N>
BT_KERNEL int largestLane(Simd<int, N> x) {
  if constexpr (Paired<sizeof(int), N>) {
    return largestLane(max(x.low, x.high));
  } else {
    return hn::GetLane(hn::MaxOfLanes(hn::FixedTag<int, N>{}, x.raw));
  }
}

}  // namespace detail

template <int N>
BT_KERNEL Quad<Simd<double, N>> gatherPacked(Span<const Packed<double>> records, Simd<int, N> index) {
  assert(detail::allWithin(index, records.size()));
  const hn::FixedTag<double, N> tag;
  const detail::RecordStarts<double, N> starts{index};
  const double* start = &records.data()->a;
  const auto evenAB = detail::loadRecordBlocks<N>(start, starts, 0);
  const auto oddAB = detail::loadRecordBlocks<N>(start, starts, 1);
  const auto evenCD = detail::loadRecordBlocks<N>(start + 2, starts, 0);
  const auto oddCD = detail::loadRecordBlocks<N>(start + 2, starts, 1);
  return {hn::InterleaveLower(tag, evenAB, oddAB), hn::InterleaveUpper(tag, evenAB, oddAB),
          hn::InterleaveLower(tag, evenCD, oddCD), hn::InterleaveUpper(tag, evenCD, oddCD)};
}

template <int N>
BT_KERNEL void scatterPacked(Span<Packed<double>> records, Simd<int, N> index,
                             const Quad<Simd<double, N>>& values) {
  assert(detail::allWithin(index, records.size()));
  const hn::FixedTag<double, N> tag;
  const detail::RecordStarts<double, N> starts{index};
  double* start = &records.data()->a;
  detail::storeRecordBlocks<N>(hn::InterleaveLower(tag, values.a.raw, values.b.raw), start, starts, 0);
  detail::storeRecordBlocks<N>(hn::InterleaveLower(tag, values.c.raw, values.d.raw), start + 2, starts, 0);
  detail::storeRecordBlocks<N>(hn::InterleaveUpper(tag, values.a.raw, values.b.raw), start, starts, 1);
  detail::storeRecordBlocks<N>(hn::InterleaveUpper(tag, values.c.raw, values.d.raw), start + 2, starts, 1);
}

template <int N>
BT_KERNEL Quad<Simd<int, N>> gatherPacked(Span<const Packed<int>> records, Simd<int, N> index) {
  assert(detail::allWithin(index, records.size()));
  if constexpr (N >= 4) {
    const int* start = &records.data()->a;
    const detail::RecordStarts<int, N> starts{index};
    return detail::transposeInts<N>(
        {detail::loadRecordBlocks<N>(start, starts, 0), detail::loadRecordBlocks<N>(start, starts, 1),
         detail::loadRecordBlocks<N>(start, starts, 2), detail::loadRecordBlocks<N>(start, starts, 3)});
  } else {
    const Packed<int> low = records[laneAt(index, 0)];
    const Packed<int> high = records[laneAt(index, 1)];
    const int fields[] = {low.a, high.a, low.b, high.b, low.c, high.c, low.d, high.d};
    using Pair = Simd<int, N>;
    return {Pair::load(fields), Pair::load(fields + 2), Pair::load(fields + 4), Pair::load(fields + 6)};
  }
}

template <int N>
BT_KERNEL void scatterPacked(Span<Packed<int>> records, Simd<int, N> index,
                             const Quad<Simd<int, N>>& values) {
  assert(detail::allWithin(index, records.size()));
  if constexpr (N >= 4) {
    const detail::RecordStarts<int, N> starts{index};
    const Quad<Simd<int, N>> rows = detail::transposeInts(values);
    int* start = &records.data()->a;
    detail::storeRecordBlocks<N>(rows.a.raw, start, starts, 0);
    detail::storeRecordBlocks<N>(rows.b.raw, start, starts, 1);
    detail::storeRecordBlocks<N>(rows.c.raw, start, starts, 2);
    detail::storeRecordBlocks<N>(rows.d.raw, start, starts, 3);
  } else {
    for (int lane = 0; lane < N; ++lane) {
      records[laneAt(index, lane)] = {laneAt(values.a, lane), laneAt(values.b, lane), laneAt(values.c, lane),
                                      laneAt(values.d, lane)};
    }
  }
}

template <int N>
requires detail::Paired<sizeof(double), N> BT_KERNEL Quad<Simd<double, N>> gatherPacked(
    Span<const Packed<double>> records, Simd<int, N> index) {
  return detail::joinHalves(gatherPacked(records, index.lowHalf()), gatherPacked(records, index.highHalf()));
}

template <int N>
requires detail::Paired<sizeof(double), N> BT_KERNEL void scatterPacked(Span<Packed<double>> records,
                                                                        Simd<int, N> index,
                                                                        const Quad<Simd<double, N>>& values) {
  scatterPacked(records, index.lowHalf(), detail::lowHalves(values));
  scatterPacked(records, index.highHalf(), detail::highHalves(values));
}

template <int N>
requires detail::Paired<sizeof(int), N> BT_KERNEL Quad<Simd<int, N>> gatherPacked(
    Span<const Packed<int>> records, Simd<int, N> index) {
  return detail::joinHalves(gatherPacked(records, index.low), gatherPacked(records, index.high));
}

template <int N>
requires detail::Paired<sizeof(int), N> BT_KERNEL void scatterPacked(Span<Packed<int>> records,
                                                                     Simd<int, N> index,
                                                                     const Quad<Simd<int, N>>& values) {
  scatterPacked(records, index.low, detail::lowHalves(values));
  scatterPacked(records, index.high, detail::highHalves(values));
}

template <int N>
class RowPicker {
public:
  using Index = Simd<int, N>;

  BT_KERNEL RowPicker(Index row, typename Index::Mask wanted, int rows) : row_{row} {
    const Index starts = row - Index::iota();
    start_ = detail::largestLane(select(wanted, starts, Index{-1}));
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

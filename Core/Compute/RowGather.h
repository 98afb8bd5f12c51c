#pragma once

// Gathers of the same rows from many columns.

#include "Core/Compute/Lane.h"

namespace bt {

/// Loads the same rows of many columns, with a plain load where the lanes' rows follow one another.
/// Lanes that are not wanted get the value of some row; their index must still be in range.
template <int N>
class RowPicker;

template <>
class RowPicker<1> {
public:
  BT_KERNEL RowPicker(int row, bool /*wanted*/, int /*rows*/) : row_{row} {}

  template <class T>
  BT_KERNEL T load(Span<const T> column) const {
    return column[row_];
  }

private:
  int row_;
};

#ifdef HWY_LANES
template <int N>
class RowPicker {
public:
  using Index = Simd<int, N>;

  BT_KERNEL RowPicker(Index row, typename Index::Mask wanted, int rows) : row_{row} {
    const Index starts = row - Index::iota();
    start_ = largestLane(select(wanted, starts, Index{-1}));
    consecutive_ = start_ >= 0 && start_ <= rows - N && all(!wanted || starts == start_);
  }

  template <class T>
  BT_KERNEL Simd<T, N> load(Span<const T> column) const {
    return consecutive_ ? Simd<T, N>::load(column.data() + start_) : gather(column, row_);
  }

private:
  template <int Width>
  BT_KERNEL static int largestLane(Simd<int, Width> x) {
    if constexpr (detail::Paired<sizeof(int), Width>) {
      return largestLane(max(x.low, x.high));
    } else {
      return hn::GetLane(hn::MaxOfLanes(hn::FixedTag<int, Width>{}, x.raw));
    }
  }

  Index row_;
  int start_;
  bool consecutive_;
};
#endif

/// For floats and ints in any order. Returns pick, where pick(column) is gather(column, row). The lanes' rows
/// are unpacked only once.
template <class Int>
BT_KERNEL auto pickerOf(Int row) {
#ifdef HWY_LANES
  constexpr int width = widthOf<Int>;
  if constexpr (width == simdWidth<int>) {
    std::size_t offsets[width];
    detail::findRecords<int>(row, offsets);
    return [=]<class T>(Span<T> column) -> Simd<std::remove_const_t<T>, width> {
      assert(detail::allWithin(row, column.size()));
      return detail::gatherLanes<width, 0, width>(column.data(), offsets);
    };
  } else
#endif
  {
    return [=](auto column) { return gather(column, row); };
  }
}

/// Calls use(pick) once, for columns that have `rows` elements. If the lanes' rows lie within two vectors
/// from the first lane's on, as they do after a compaction, two loads and a permutation replace each gather.
template <class Int, class Use>
BT_KERNEL void withNearRows(Int row, [[maybe_unused]] int rows, Use use) {
#ifdef HWY_LANES
  constexpr int width = widthOf<Int>;
  if constexpr (width == simdWidth<int>) {
    const int first = min(hn::GetLane(row.raw), rows - 2 * width);
    const Int offset = row - first;
    if (first >= 0 && detail::allWithin(offset, 2 * width)) {
      const Int lane = offset & (width - 1);
      const auto inLow = offset < width;
      use([&]<class T>(Span<T> column) {
        using Values = Simd<std::remove_const_t<T>, width>;
        const auto permuted = [&](int start) {
          return Values{hn::TableLookupLanes(Values::load(column.slice(start, width).data()).raw,
                                             hn::IndicesFromVec(typename Values::Tag{}, lane.raw))};
        };
        return select(inLow, permuted(first), permuted(first + width));
      });
      return;
    }
  }
#endif
  use(pickerOf(row));
}

}  // namespace bt

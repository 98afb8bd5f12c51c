#pragma once

// Gathers of the same rows from many columns of floats or ints.

#include "Core/Compute/Lane.h"

namespace bt {

/// Returns pick, where pick(column) is gather(column, row). The lanes' rows are unpacked only once.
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

#pragma once

// Moves between lanes and scattered memory that are cheaper than one gather for each column.

#include "Core/Compute/Lane.h"

namespace bt {

/// Four doubles or four ints that lie together in memory.
template <class T>
struct alignas(16) Packed {
  T a, b, c, d;
};

template <class T>
BT_KERNEL Quad<T> gatherPacked(Span<const Packed<T>> records, int index) {
  const Packed<T> record = records[index];
  return {record.a, record.b, record.c, record.d};
}

/// Items may name the same record only to store the same values.
template <class T>
BT_KERNEL void scatterPacked(Span<Packed<T>> records, int index, const Quad<T>& values) {
  records[index] = {values.a, values.b, values.c, values.d};
}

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

}  // namespace bt

#ifdef HWY_LANES
#include "Core/Compute/detail/SimdRecords.h"
#endif

#pragma once

#include "Core/Compute/Items.h"
#include "Core/Compute/RowGather.h"

namespace bt {

struct PickRows {
  static constexpr KernelInfo info{"row_gather_test", "PickRows"};
  Span<const int> rows, ints;
  Span<const float> reals;
  Span<int> nearInts, anyInts;
  Span<float> nearReals;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    withNearRows(items.load(rows), ints.size(), [&](auto pick) {
      items.store(nearInts, pick(ints));
      items.store(nearReals, pick(reals));
    });
    items.store(anyInts, pickerOf(items.load(rows))(ints));
  }
};

}  // namespace bt

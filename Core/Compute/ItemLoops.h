#pragma once

// Loops inside a kernel: for the rare items that need plain code, and for items that fill lanes by
// themselves.

#include "Core/Compute/Items.h"

namespace bt {

/// Calls visit(item) for each item of a call, in turn.
template <int N, class Visit>
BT_KERNEL void forEachItem(Items<N> items, Visit visit) {
  const Ints<N> index = items.index();
  const int last = laneAt(index, N - 1);
  for (int item = laneAt(index, 0); item <= last; ++item) {
    visit(item);
  }
}

/// Of the N flags that laneBits gives, of which some must be set.
template <int N>
BT_KERNEL int lowestLane([[maybe_unused]] std::uint64_t bits) {
  if constexpr (N == 1) {
    return 0;
  } else {
    return __builtin_ctzll(bits);
  }
}

template <int N>
BT_KERNEL int highestLane([[maybe_unused]] std::uint64_t bits) {
  if constexpr (N == 1) {
    return 0;
  } else {
    return 63 - __builtin_clzll(bits);
  }
}

/// Calls visit(item, lane) for each item whose mask is set; never for a spare lane.
template <int N, class Mask, class Visit>
BT_KERNEL void forEachItemIf(Items<N> items, Mask mask, Visit visit) {
  for (std::uint64_t bits = laneBits(mask); bits != 0; bits &= bits - 1) {
    const int lane = lowestLane<N>(bits);
    const int item = laneAt(items.index(), lane);
    if (item == laneAt(items.index(), 0) + lane) {
      visit(item, lane);
    }
  }
}

/// Gives the lanes whose mask is off the value of one whose mask is on. Like spare lanes they then repeat its
/// work, and may scatter the same results to the same places.
template <class Int>
BT_KERNEL Int repeatWanted(Int value, MaskOf<Int> wanted) {
  return select(wanted, value, Int{laneAt(value, lowestLane<widthOf<Int>>(laneBits(wanted)))});
}

/// Calls visit(Items) on short vectors that cover 0 to count - 1. The last overlaps the one before, so a
/// second visit must do no harm.
template <int N, class Visit>
BT_KERNEL void forEachStretch(int count, Visit visit) {
  constexpr int width = N < 4 ? N : 4;
  if (width > 1 && count >= width) [[likely]] {
    for (int first = 0; first < count; first += width) {
      visit(Items<width>{min(first, count - width), width});
    }
  } else {
    for (int first = 0; first < count; ++first) {
      visit(Items<1>{first, 1});
    }
  }
}

}  // namespace bt

#pragma once

#include "Core/Compute/Atomic.h"
#include "Core/Compute/Kernel.h"

namespace bt::detail {

// These two are launched for one item, which does all the work. On a GPU, CubScans.h takes their place.

struct SumPrefixes {
  static constexpr KernelInfo info{"compute", "SumPrefixes", Lanes::one};
  Span<const int> counts;
  Span<int> offsets;
  Span<char> scratch;

  BT_KERNEL void operator()(int /*item*/) const {
    int sum = 0;
    for (int i = 0; i < counts.size(); ++i) {
      offsets[i] = sum;
      sum += counts[i];
    }
    offsets[counts.size()] = sum;
  }
};

struct ListFlagged {
  static constexpr KernelInfo info{"compute", "ListFlagged", Lanes::one};
  Span<const int> flags;
  Span<int> kept, count;
  Span<char> scratch;

  BT_KERNEL void operator()(int /*item*/) const {
    int listed = 0;
    for (int i = 0; i < flags.size(); ++i) {
      kept[listed] = i;
      listed += flags[i] != 0 ? 1 : 0;
    }
    count[0] = listed;
  }
};

struct CountKeys {
  static constexpr KernelInfo info{"compute", "CountKeys", Lanes::one};
  Span<const int> keys;
  Span<int> counts;
  Span<int> ranks;

  BT_KERNEL void operator()(int item) const { ranks[item] = fetchAdd(counts[keys[item]], 1); }
};

struct PlaceByKey {
  static constexpr KernelInfo info{"compute", "PlaceByKey", Lanes::one, 32768};
  Span<const int> keys;
  Span<const int> offsets;
  Span<int> places;  ///< holds each item's rank within its key on entry

  BT_KERNEL void operator()(int item) const { places[item] += offsets[keys[item]]; }
};

struct RankWithinKey {
  static constexpr KernelInfo info{"compute", "RankWithinKey", Lanes::one};
  Span<const int> keys, offsets, order;
  Span<int> places;

  BT_KERNEL void operator()(int item) const {
    const int key = keys[item];
    int place = offsets[key];
    for (int i = offsets[key]; i < offsets[key + 1]; ++i) {
      place += order[i] < item ? 1 : 0;
    }
    places[item] = place;
  }
};

struct InvertPermutation {
  static constexpr KernelInfo info{"compute", "InvertPermutation", Lanes::one, 32768};
  Span<const int> places;
  Span<int> order;

  BT_KERNEL void operator()(int item) const { order[places[item]] = item; }
};

struct FindRows {
  static constexpr KernelInfo info{"compute", "FindRows", Lanes::one};
  Span<const int> offsets;
  Span<int> rows;

  BT_KERNEL void operator()(int item) const { rows[item] = rowOf(offsets, item); }
};

struct PickOffsets {
  static constexpr KernelInfo info{"compute", "PickOffsets", Lanes::one};
  Span<const int> sums, offsets;
  Span<int> picked;
  int stride;

  BT_KERNEL void operator()(int event) const { picked[event] = sums[stride * offsets[event]]; }
};

struct Fill {
  static constexpr KernelInfo info{"compute", "Fill", Lanes::one, 131072};
  Span<int> values;
  int value;

  BT_KERNEL void operator()(int item) const { values[item] = value; }
};

}  // namespace bt::detail

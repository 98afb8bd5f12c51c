#pragma once

#include "Core/Compute/Atomic.h"
#include "Core/Compute/Kernel.h"

namespace bt::detail {

inline constexpr int scanTile = 32;

BT_KERNEL int tileEnd(int tile, int size) {
  return size - tile * scanTile < scanTile ? size : (tile + 1) * scanTile;
}

struct SumTiles {
  static constexpr KernelInfo info{"compute", "SumTiles", Lanes::one};
  Span<const int> counts;
  Span<int> sums;

  BT_KERNEL void operator()(int tile) const {
    int sum = 0;
    for (int i = tile * scanTile; i < tileEnd(tile, counts.size()); ++i) {
      sum += counts[i];
    }
    sums[tile] = sum;
  }
};

struct ScanTiles {
  static constexpr KernelInfo info{"compute", "ScanTiles", Lanes::one};
  Span<const int> counts;
  Span<const int> tileOffsets;  ///< empty if there is one tile
  Span<int> offsets;

  BT_KERNEL void operator()(int tile) const {
    const int end = tileEnd(tile, counts.size());
    int sum = tileOffsets.empty() ? 0 : tileOffsets[tile];
    for (int i = tile * scanTile; i < end; ++i) {
      offsets[i] = sum;
      sum += counts[i];
    }
    if (end == counts.size()) {
      offsets[end] = sum;
    }
  }
};

struct CountFlags {
  static constexpr KernelInfo info{"compute", "CountFlags", Lanes::one};
  Span<const int> flags;
  Span<int> counts;

  BT_KERNEL void operator()(int item) const { counts[item] = flags[item] != 0 ? 1 : 0; }
};

struct ListFlagged {
  static constexpr KernelInfo info{"compute", "ListFlagged", Lanes::one};
  Span<const int> flags;
  Span<const int> offsets;
  Span<int> kept;

  BT_KERNEL void operator()(int item) const {
    if (flags[item] != 0) {
      kept[offsets[item]] = item;
    }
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

struct Fill {
  static constexpr KernelInfo info{"compute", "Fill", Lanes::one, 131072};
  Span<int> values;
  int value;

  BT_KERNEL void operator()(int item) const { values[item] = value; }
};

}  // namespace bt::detail

#include "Core/Compute/Primitives.h"

#include <algorithm>
#include <numeric>

#include "Core/Compute/detail/PrimitiveKernels.h"

// On the host one sequential pass beats the several parallel ones that a GPU needs.

namespace bt {
namespace {

/// CUB needs 8 bytes for a tile of 128 items or more, and some padding. It refuses too little.
Buffer<char> scanScratch(Queue& queue, int items) {
  return queue.allocate<char>(items / 8 + 4096);
}

}  // namespace

void prefixSum(Queue& queue, Span<const int> counts, Span<int> offsets) {
  assert(offsets.size() == counts.size() + 1);
  if (queue.device().isHost()) {
    detail::SumPrefixes{counts, offsets}(0);
    return;
  }
  auto scratch = scanScratch(queue, counts.size());
  queue.launch(1, detail::SumPrefixes{counts, offsets, scratch});
}

int compact(Queue& queue, Span<const int> flags, Span<int> kept) {
  if (queue.device().isHost() || flags.empty()) {
    int count = 0;
    detail::ListFlagged{flags, kept, {&count, 1}}(0);
    return count;
  }
  auto scratch = scanScratch(queue, flags.size());
  auto count = queue.allocate<int>(1);
  queue.launch(1, detail::ListFlagged{flags, kept, count, scratch});
  return queue.read(count.span(), 0);
}

void groupByKey(Queue& queue, Span<const int> keys, Span<int> offsets, Span<int> places) {
  if (queue.device().isHost()) {
    queue.clear(offsets);
    // Within a run of one key the count stays in a register, and the load goes to offsets[0], which stays 0.
    // So no item waits for the store of the one before it.
    int previous = -1;
    int count = 0;
    for (int item = 0; item < keys.size(); ++item) {
      const int key = keys[item];
      const int sameMask = key == previous ? -1 : 0;
      count = offsets[(key + 1) & ~sameMask] + (count & sameMask);
      places[item] = count;
      offsets[key + 1] = ++count;
      previous = key;
    }
    std::partial_sum(offsets.data(), offsets.data() + offsets.size(), offsets.data());
  } else {
    auto counts = queue.zeros<int>(offsets.size() - 1);
    queue.launch(keys.size(), detail::CountKeys{keys, counts, places});
    prefixSum(queue, counts, offsets);
  }
  queue.launch(keys.size(), detail::PlaceByKey{keys, offsets, places});
}

void stableGroupByKey(Queue& queue, Span<const int> keys, Span<int> offsets, Span<int> places) {
  groupByKey(queue, keys, offsets, places);
  if (!queue.device().isHost()) {
    auto order = queue.allocate<int>(keys.size());
    invertPermutation(queue, places, order);
    queue.launch(keys.size(), detail::RankWithinKey{keys, offsets, order, places});
  }
}

void invertPermutation(Queue& queue, Span<const int> places, Span<int> order) {
  queue.launch(places.size(), detail::InvertPermutation{places, order});
}

void expandOffsets(Queue& queue, Span<const int> offsets, Span<int> rows) {
  if (queue.device().isHost()) {
    for (int row = 0; row + 1 < offsets.size(); ++row) {
      // Short rows are written too long and then overwritten, which spares a mispredicted branch each.
      constexpr int blindly = 8;
      if (offsets[row + 1] - offsets[row] <= blindly && offsets[row] <= rows.size() - blindly) {
        std::fill_n(rows.data() + offsets[row], blindly, row);
      } else {
        std::fill(rows.data() + offsets[row], rows.data() + offsets[row + 1], row);
      }
    }
    return;
  }
  queue.launch(rows.size(), detail::FindRows{offsets, rows});
}

void pickOffsets(Queue& queue, Span<const int> sums, Span<const int> offsets, Span<int> picked, int stride) {
  queue.launch(offsets.size(), detail::PickOffsets{sums, offsets, picked, stride});
}

void fill(Queue& queue, Span<int> values, int value) {
  queue.launch(values.size(), detail::Fill{values, value});
}

}  // namespace bt

#pragma once

#include "Core/Compute/Lane.h"

namespace bt::transport {

/// Stands for record `index` in a sort by event and then by the words. No two are equal.
struct alignas(32) SortKey {
  int event, index;
  std::uint64_t word[3];

  BT_KERNEL bool operator<(const SortKey& other) const {
    if (event != other.event) {
      return event < other.event;
    }
    const int differing = word[0] != other.word[0] ? 0 : word[1] != other.word[1] ? 1 : 2;
    return word[differing] < other.word[differing];
  }
};

/// One pass of a merge sort: sorted runs of length `run` become twice as long. Each item writes one chunk,
/// whose start in the two runs it finds by bisection (Green, McColl and Bader's merge path).
struct MergeRuns {
  static constexpr KernelInfo info{"transport", "MergeRuns", Lanes::one};
  static constexpr int longestChunk = 32;
  Span<const SortKey> from;
  Span<SortKey> to;
  int run;

  BT_KERNEL int chunk() const { return 2 * min(run, longestChunk / 2); }

  BT_KERNEL void operator()(int item) const {
    const int first = item * chunk();
    const int start = first / run / 2 * run * 2;
    const int middle = start + min(run, from.size() - start);
    const int end = middle + min(run, from.size() - middle);
    const int before = first - start;
    int low = max(before - (end - middle), 0);
    for (int high = min(before, middle - start); low < high;) {
      const int tried = low + (high - low) / 2;
      if (from[middle + before - tried - 1] < from[start + tried]) {
        high = tried;
      } else {
        low = tried + 1;
      }
    }
    int left = start + low;
    int right = middle + before - low;
    for (int place = first; place < first + min(chunk(), end - first); ++place) {
      const bool takesRight = left == middle || (right < end && from[right] < from[left]);
      // In arithmetic, since no branch could be predicted.
      const int stride = takesRight ? 1 : 0;
      to[place] = from[left + ((right - left) & -stride)];
      right += stride;
      left += 1 - stride;
    }
  }
};

/// Where each event starts among sorted keys.
struct FindEventStarts {
  static constexpr KernelInfo info{"transport", "FindEventStarts", Lanes::one};
  Span<const SortKey> keys;
  Span<int> offsets;

  BT_KERNEL void operator()(int event) const {
    int low = 0;
    for (int high = keys.size(); low < high;) {
      const int middle = low + (high - low) / 2;
      if (keys[middle].event < event) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    offsets[event] = low;
  }
};

}  // namespace bt::transport

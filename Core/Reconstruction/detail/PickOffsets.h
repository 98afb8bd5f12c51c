#pragma once

#include "Core/Compute/Kernel.h"

namespace bt::detail {

/// The events' offsets in a new table, from those of the old rows. Each old row has `stride` places.
struct PickOffsets {
  static constexpr KernelInfo info{"reconstruction", "PickOffsets", Lanes::one};
  Span<const int> oldOffsets;
  int stride;
  Span<const int> placeOffsets;
  Span<int> offsets;

  BT_KERNEL void operator()(int event) const { offsets[event] = placeOffsets[stride * oldOffsets[event]]; }
};

}  // namespace bt::detail

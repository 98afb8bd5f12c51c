#pragma once

#include "Core/Compute/Kernel.h"

namespace bt {

/// Counters that the events fill: event i those in slots[starts[i] + k * stride], for k below counts[i].
struct Fills {
  Span<const int> starts, counts;
  Span<const int> slots;
  int stride = 1;
};

}  // namespace bt

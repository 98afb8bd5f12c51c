#pragma once

// Internal: how the shipped modules size their batches.

#include <algorithm>

#include "Core/Compute/Device.h"

namespace bt {

/// How much of something a batch should hold: enough to fill lanes or a GPU, in bounded memory.
struct BatchLoad {
  double onHost, onGpu;
  int mostEvents;

  int events(double perEvent, Backend backend) const {
    const double events = (backend == Backend::cuda ? onGpu : onHost) / perEvent;
    return perEvent > 0 ? static_cast<int>(std::clamp<double>(events, 1, mostEvents)) : mostEvents;
  }
};

inline constexpr BatchLoad storedBytes{2 << 20, 128 << 20, 1024};
inline constexpr BatchLoad simulatedRows{1 << 13, 1 << 18, 4096};

}  // namespace bt

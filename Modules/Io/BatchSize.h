#pragma once

#include <algorithm>
#include <cstdint>

#include "Core/Compute/Device.h"

namespace bt {

/// How many stored events of this size make a batch: enough to fill lanes or a GPU, in bounded memory.
inline int eventsPerBatch(std::int64_t eventBytes, Backend backend) {
  constexpr std::int64_t mostEvents = 1024;
  const std::int64_t batchBytes = backend == Backend::cuda ? 128 << 20 : 2 << 20;
  return static_cast<int>(
      std::clamp<std::int64_t>(batchBytes / std::max<std::int64_t>(eventBytes, 1), 1, mostEvents));
}

}  // namespace bt

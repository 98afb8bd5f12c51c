#pragma once

#include "Core/Compute/Kernel.h"

namespace bt {

/// Stores atomically, and returns the value before. That depends on the order of the items, so use it only to
/// build lists whose order does not matter.
BT_KERNEL int exchangeShared(int& place, int value) {
#ifdef __CUDA_ARCH__
  return ::atomicExch(&place, value);
#else
  return __atomic_exchange_n(&place, value, __ATOMIC_RELAXED);
#endif
}

}  // namespace bt

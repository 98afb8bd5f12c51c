#pragma once

#include "Core/Compute/Kernel.h"

namespace bt {

/// Stores `value` if the place holds 0, atomically, and returns what it held. Which item wins depends on
/// their order, so no result may depend on it.
BT_KERNEL int claimShared(int& place, int value) {
#ifdef __CUDA_ARCH__
  return ::atomicCAS(&place, 0, value);
#else
  int held = __atomic_load_n(&place, __ATOMIC_RELAXED);
  if (held == 0) {
    __atomic_compare_exchange_n(&place, &held, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  }
  return held;
#endif
}

}  // namespace bt

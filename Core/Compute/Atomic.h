#pragma once

// Integer atomics for kernels. Their result does not depend on the order of the items; a float sum's would.

#include <cstdint>

#include "Core/Compute/Kernel.h"

namespace bt {

/// Returns the value before the addition.
BT_KERNEL int fetchAdd(int& sum, int value) {
#ifdef __CUDA_ARCH__
  return ::atomicAdd(&sum, value);
#else
  return __atomic_fetch_add(&sum, value, __ATOMIC_RELAXED);
#endif
}

BT_KERNEL std::int64_t fetchAdd(std::int64_t& sum, std::int64_t value) {
#ifdef __CUDA_ARCH__
  using Word = unsigned long long;
  return static_cast<std::int64_t>(::atomicAdd(reinterpret_cast<Word*>(&sum), static_cast<Word>(value)));
#else
  return __atomic_fetch_add(&sum, value, __ATOMIC_RELAXED);
#endif
}

/// flag = 1; far cheaper than counting.
BT_KERNEL void setFlag(int& flag) {
#ifdef __CUDA_ARCH__
  *static_cast<volatile int*>(&flag) = 1;
#else
  __atomic_store_n(&flag, 1, __ATOMIC_RELAXED);
#endif
}

/// highest = max(highest, value).
BT_KERNEL void raiseTo(std::uint64_t& highest, std::uint64_t value) {
#ifdef __CUDA_ARCH__
  ::atomicMax(reinterpret_cast<unsigned long long*>(&highest), static_cast<unsigned long long>(value));
#else
  std::uint64_t seen = __atomic_load_n(&highest, __ATOMIC_RELAXED);
  while (seen < value &&
         !__atomic_compare_exchange_n(&highest, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
#endif
}

}  // namespace bt

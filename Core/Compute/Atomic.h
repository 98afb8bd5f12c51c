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

/// A store to a place that other items may use at the same time. One of them wins; it costs no more than a
/// plain store, where the other atomics take some twenty cycles.
template <class T>
BT_KERNEL void storeShared(T& place, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  *static_cast<volatile T*>(&place) = value;
#else
  __atomic_store_n(&place, value, __ATOMIC_RELAXED);
#endif
}

template <class T>
BT_KERNEL T loadShared(const T& place) {
#ifdef __CUDA_ARCH__
  return *static_cast<const volatile T*>(&place);
#else
  return __atomic_load_n(&place, __ATOMIC_RELAXED);
#endif
}

BT_KERNEL void setFlag(int& flag) {
  storeShared(flag, 1);
}

/// highest = max(highest, value). Cheap if that changes nothing.
BT_KERNEL void raiseTo(std::uint64_t& highest, std::uint64_t value) {
#ifdef __CUDA_ARCH__
  ::atomicMax(reinterpret_cast<unsigned long long*>(&highest), static_cast<unsigned long long>(value));
#else
  std::uint64_t seen = loadShared(highest);
  while (seen < value &&
         !__atomic_compare_exchange_n(&highest, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
#endif
}

}  // namespace bt

#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <string>

#include "Core/Compute/Device.h"
#include "Core/Compute/Kernel.h"
#include "Core/Compute/detail/MemoryPool.h"

namespace bt::detail {

class DeviceState {
public:
  explicit DeviceState(const DeviceOptions& options);

  /// Loads the kernel's package if need be. Throws Error if it does not hold that kernel.
  const KernelEntry& kernel(const KernelInfo& info, std::size_t argumentBytes);
  std::vector<std::string> launchedKernels() const;

  Backend backend = Backend::cpu;
  std::string instructionSet;
  std::shared_ptr<MemoryPool> pool;

private:
  struct Found {
    const KernelInfo* info;
    const KernelEntry* entry;
    const Found* next;
  };

  // A hash table that only grows, read without a lock: every thread launches every few microseconds.
  std::array<std::atomic<const Found*>, 509> chains_{};
  mutable std::mutex mutex_;
  std::deque<Found> kernels_;
};

}  // namespace bt::detail

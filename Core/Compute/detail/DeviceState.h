#pragma once

#include <memory>
#include <shared_mutex>
#include <string>
#include <unordered_map>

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
  mutable std::shared_mutex mutex_;
  std::unordered_map<const KernelInfo*, const KernelEntry*> kernels_;
};

}  // namespace bt::detail

#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "Core/Compute/detail/Driver.h"
#include "Core/Compute/detail/FreeBlocks.h"

namespace bt::detail {

/// Keeps freed memory for reuse. A device has one, and each of its queues a child. Memory freed while a queue
/// lives may still be in use by that queue's kernels, so only the same queue gets it again.
///
/// On the host, the device's pool has a shelf for each core. A core takes what it has freed itself before
/// what others have: writing to a block that lies in another core's cache can cost more than the kernel.
class MemoryPool {
public:
  explicit MemoryPool(std::shared_ptr<Driver> driver);
  MemoryPool(std::shared_ptr<MemoryPool> parent, void* stream);
  ~MemoryPool();

  /// Raises `bytes` to the size of the block, which `give` needs.
  void* take(std::size_t& bytes);
  void give(void* data, std::size_t bytes);
  /// Ends the queue's stream, and hands free memory to the parent from now on.
  void close();
  /// Waits for the queue's work so far, if it still lives.
  void copyToHost(void* to, const void* from, std::size_t bytes);

  Driver& driver() const { return *driver_; }

private:
  std::size_t ownShelf() const;
  void* takeFree(std::size_t& bytes);
  void* allocate(std::size_t bytes);
  void releaseFree();
  void releaseOutgrown(std::size_t bytes);

  std::shared_ptr<Driver> driver_;
  std::shared_ptr<MemoryPool> parent_;
  void* stream_ = nullptr;
  bool closed_ = false;
  std::mutex mutex_;
  std::vector<FreeBlocks> shelves_;
};

}  // namespace bt::detail

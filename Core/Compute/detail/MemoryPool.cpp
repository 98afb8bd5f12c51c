#include "Core/Compute/detail/MemoryPool.h"

#include <algorithm>
#include <bit>
#include <limits>

#include "Core/Base/Error.h"
#include "Core/Compute/Buffer.h"

namespace bt::detail {

void checkElementCount(std::int64_t count) {
  if (count < 0 || count >= std::numeric_limits<int>::max()) {
    throw Error(concat("an array of ", count, " elements is past the limit of 2^31; use a smaller batch"));
  }
}

MemoryPool::MemoryPool(std::shared_ptr<Driver> driver) : driver_{std::move(driver)} {}

MemoryPool::MemoryPool(std::shared_ptr<MemoryPool> parent, void* stream)
    : driver_{parent->driver_}, parent_{std::move(parent)}, stream_{stream} {}

MemoryPool::~MemoryPool() {
  releaseFree();
}

void MemoryPool::releaseFree() {
  const std::lock_guard lock{mutex_};
  for (const auto& [bytes, blocks] : free_) {
    for (void* data : blocks) {
      driver_->release(data);
    }
  }
  free_.clear();
}

void* MemoryPool::allocate(std::size_t bytes) {
  try {
    return driver_->allocate(bytes);
  } catch (const std::exception&) {
    releaseFree();  // the memory may only be held in blocks of other sizes
    return driver_->allocate(bytes);
  }
}

void* MemoryPool::takeFree(std::size_t& bytes) {
  // A larger block will do, so that one short batch does not add a second set of everything.
  constexpr std::size_t largestExcess = 16;
  const std::lock_guard lock{mutex_};
  for (std::size_t size = bytes; size <= largestExcess * bytes; size *= 2) {
    if (const auto found = free_.find(size); found != free_.end() && !found->second.empty()) {
      void* data = found->second.back();
      found->second.pop_back();
      bytes = size;
      return data;
    }
  }
  return nullptr;
}

void* MemoryPool::take(std::size_t& bytes) {
  // Powers of two: batches of varying size then share few classes. Pages beyond the end are never touched.
  bytes = std::bit_ceil(std::max<std::size_t>(bytes, 256));
  void* data = takeFree(bytes);
  if (!parent_) {
    return data != nullptr ? data : allocate(bytes);
  }
  if (data == nullptr) {
    data = parent_->take(bytes);
  }
  driver_->onLoan(stream_, data, bytes);
  return data;
}

void MemoryPool::give(void* data, std::size_t bytes) {
  const std::lock_guard lock{mutex_};
  if (closed_) {
    parent_->give(data, bytes);
  } else {
    free_[bytes].push_back(data);
  }
}

void MemoryPool::close() {
  const std::lock_guard lock{mutex_};
  driver_->closeStream(stream_);
  closed_ = true;
  for (const auto& [bytes, blocks] : free_) {
    for (void* data : blocks) {
      parent_->give(data, bytes);
    }
  }
  free_.clear();
}

void MemoryPool::copyToHost(void* to, const void* from, std::size_t bytes) {
  const std::lock_guard lock{mutex_};
  if (!closed_) {
    driver_->download(stream_, to, from, bytes);
    return;
  }
  const auto closeStream = [this](void* stream) { driver_->closeStream(stream); };
  const std::unique_ptr<void, decltype(closeStream)> stream{driver_->openStream(), closeStream};
  driver_->download(stream.get(), to, from, bytes);
}

Block::Block(std::shared_ptr<MemoryPool> pool, std::size_t bytes) : pool_{std::move(pool)}, bytes_{bytes} {
  data_ = pool_->take(bytes_);
}

Block::~Block() {
  if (data_ != nullptr) {
    pool_->give(data_, bytes_);
  }
}

}  // namespace bt::detail

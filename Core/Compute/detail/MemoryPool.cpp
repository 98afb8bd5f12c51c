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
  for (const auto& [bytes, blocks] : free_) {
    for (void* data : blocks) {
      driver_->release(data);
    }
  }
}

std::size_t MemoryPool::roundUp(std::size_t bytes) {
  // Powers of two: batches of varying size then share few classes. Pages beyond the end are never touched.
  return std::bit_ceil(std::max<std::size_t>(bytes, 256));
}

void* MemoryPool::take(std::size_t roundedBytes) {
  void* data = nullptr;
  {
    const std::lock_guard lock{mutex_};
    const auto found = free_.find(roundedBytes);
    if (found != free_.end() && !found->second.empty()) {
      data = found->second.back();
      found->second.pop_back();
    }
  }
  if (!parent_) {
    return data != nullptr ? data : driver_->allocate(roundedBytes);
  }
  if (data == nullptr) {
    data = parent_->take(roundedBytes);
  }
  driver_->onLoan(stream_, data, roundedBytes);
  return data;
}

void MemoryPool::give(void* data, std::size_t roundedBytes) {
  const std::lock_guard lock{mutex_};
  if (closed_) {
    parent_->give(data, roundedBytes);
  } else {
    free_[roundedBytes].push_back(data);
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

Block::Block(std::shared_ptr<MemoryPool> pool, std::size_t bytes)
    : pool_{std::move(pool)}, bytes_{MemoryPool::roundUp(bytes)} {
  data_ = pool_->take(bytes_);
}

Block::~Block() {
  if (data_ != nullptr) {
    pool_->give(data_, bytes_);
  }
}

}  // namespace bt::detail

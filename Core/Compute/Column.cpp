#include "Core/Compute/Column.h"

#include <atomic>
#include <list>
#include <mutex>

#include "Core/Compute/Queue.h"
#include "Core/Compute/detail/MemoryPool.h"

namespace bt {

struct ColumnBase::Storage {
  int size = 0;
  std::mutex mutex;
  std::atomic<std::byte*> host = nullptr;
  std::unique_ptr<std::byte[]> ownHostMemory;
  detail::Block original;           // if a device made the values
  std::list<detail::Block> copies;  // one for each other device that has them

  std::byte* allocateOnHost(std::size_t bytes) {
    ownHostMemory = std::make_unique_for_overwrite<std::byte[]>(bytes);
    return ownHostMemory.get();
  }
};

ColumnBase::ColumnBase(std::size_t elementSize) : elementSize_{elementSize} {}
ColumnBase::ColumnBase(ColumnBase&&) noexcept = default;
ColumnBase& ColumnBase::operator=(ColumnBase&&) noexcept = default;
ColumnBase::~ColumnBase() = default;

int ColumnBase::size() const {
  return storage_ ? storage_->size : 0;
}

std::span<const std::byte> ColumnBase::bytes() const {
  const std::size_t count = elementSize_ * size();
  if (count == 0) {
    return {};
  }
  if (storage_->host.load() == nullptr) {
    const std::lock_guard lock{storage_->mutex};
    if (storage_->host.load() == nullptr) {
      const detail::Block& block = storage_->original;
      std::byte* copy = storage_->allocateOnHost(count);
      block.pool()->copyToHost(copy, block.data(), count);
      storage_->host = copy;
    }
  }
  return {storage_->host.load(), count};
}

std::span<std::byte> ColumnBase::resetBytes(std::int64_t size) {
  detail::checkElementCount(size);
  storage_ = std::make_unique<Storage>();
  storage_->size = static_cast<int>(size);
  const std::size_t count = elementSize_ * size;
  storage_->host = storage_->allocateOnHost(count);
  return {storage_->host.load(), count};
}

void ColumnBase::adopt(detail::Block block, int size) {
  storage_ = std::make_unique<Storage>();
  if (block.pool() == nullptr) {
    return;
  }
  storage_->size = size;
  if (block.pool()->driver().isHost()) {
    storage_->host = static_cast<std::byte*>(block.data());
  }
  storage_->original = std::move(block);
}

const void* ColumnBase::deviceData(Queue& queue) const {
  if (empty() || queue.device().isHost()) {
    return bytes().data();
  }
  const auto findCopy = [&]() -> const void* {
    if (storage_->original.pool() != nullptr && queue.owns(storage_->original)) {
      return storage_->original.data();
    }
    for (const detail::Block& block : storage_->copies) {
      if (queue.owns(block)) {
        return block.data();
      }
    }
    return nullptr;
  };

  std::unique_lock lock{storage_->mutex};
  if (const void* copy = findCopy()) {
    return copy;
  }
  lock.unlock();
  const std::span<const std::byte> values = bytes();
  lock.lock();
  if (const void* copy = findCopy()) {
    return copy;
  }
  detail::Block block = queue.allocateBytes(size(), elementSize_);
  queue.uploadBytes(block.data(), values.data(), values.size());
  queue.block();  // other queues may use the copy as soon as the lock is free
  return storage_->copies.emplace_back(std::move(block)).data();
}

}  // namespace bt

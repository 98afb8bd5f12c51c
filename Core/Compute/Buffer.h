#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "Core/Compute/Kernel.h"

namespace bt {

namespace detail {

class MemoryPool;

/// Throws Error unless an array can have that many elements.
void checkElementCount(std::int64_t count);

/// Bytes on loan from a pool.
class Block {
public:
  Block() = default;
  Block(std::shared_ptr<MemoryPool> pool, std::size_t bytes);
  Block(Block&& other) noexcept { *this = std::move(other); }
  Block& operator=(Block&& other) noexcept {
    std::swap(pool_, other.pool_);
    std::swap(data_, other.data_);
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~Block();

  void* data() const { return data_; }
  /// Null for a block that was never allocated.
  MemoryPool* pool() const { return pool_.get(); }

private:
  std::shared_ptr<MemoryPool> pool_;
  void* data_ = nullptr;
  std::size_t bytes_ = 0;
};

}  // namespace detail

/// An array in a device's memory, made by Queue::allocate. Its contents start undefined.
template <class T>
class Buffer {
public:
  static_assert(std::is_trivially_copyable_v<T>);

  Buffer() = default;
  Buffer(detail::Block block, int size) : block_{std::move(block)}, size_{size} {}

  int size() const { return size_; }
  Span<T> span() { return {static_cast<T*>(block_.data()), size_}; }
  Span<const T> span() const { return {static_cast<const T*>(block_.data()), size_}; }
  operator Span<T>() & { return span(); }
  operator Span<const T>() const& { return span(); }

  /// Internal: gives up the memory.
  detail::Block release() && { return std::move(block_); }

private:
  detail::Block block_;
  int size_ = 0;
};

}  // namespace bt

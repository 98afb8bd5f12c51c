#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>
#include <vector>

#include "Core/Compute/Buffer.h"

namespace bt {

class Queue;

/// A column whose element type is known only by its size.
class ColumnBase {
public:
  ColumnBase(ColumnBase&&) noexcept;
  ColumnBase& operator=(ColumnBase&&) noexcept;
  ~ColumnBase();

  int size() const;
  bool empty() const { return size() == 0; }
  std::size_t elementSize() const { return elementSize_; }

  /// The values on the host. The first call copies them from the device if they were made there.
  std::span<const std::byte> bytes() const;
  /// Replaces the contents by `size` undefined elements on the host, and returns them to be filled.
  std::span<std::byte> resetBytes(std::int64_t size);

protected:
  explicit ColumnBase(std::size_t elementSize);
  void adopt(detail::Block block, int size);
  const void* deviceData(Queue& queue) const;

private:
  struct Storage;

  std::size_t elementSize_;
  std::unique_ptr<Storage> storage_;
};

/// An array that is filled once, on the host or on a device, and then read from either by any number of
/// threads. It is copied to the other side on first use there, and never on a host backend.
template <class T>
class Column : public ColumnBase {
public:
  using value_type = T;

  Column() : ColumnBase{sizeof(T)} {}
  Column(const std::vector<T>& values) : Column{} {
    std::uninitialized_copy(values.begin(), values.end(), reset(std::ssize(values)).begin());
  }
  Column(std::initializer_list<T> values) : Column(std::vector<T>(values)) {}
  /// Takes over what kernels have filled, or are about to.
  Column(Buffer<T>&& buffer) : Column{} {
    const int count = buffer.size();
    adopt(std::move(buffer).release(), count);
  }

  /// Replaces the contents by `count` undefined elements on the host, and returns them to be filled.
  std::span<T> reset(std::int64_t count) {
    return {reinterpret_cast<T*>(resetBytes(count).data()), static_cast<std::size_t>(count)};
  }

  /// Replaces the contents by `count` undefined elements on the queue's device, for kernels to fill.
  template <class AnyQueue>
  Span<T> reset(AnyQueue& queue, std::int64_t count) {
    Buffer<T> buffer = queue.template allocate<T>(count);
    const Span<T> values = buffer.span();
    *this = std::move(buffer);
    return values;
  }

  std::span<const T> host() const {
    return {reinterpret_cast<const T*>(bytes().data()), static_cast<std::size_t>(size())};
  }

  /// The same, for a kernel's functions that are called on the host.
  Span<const T> onHost() const { return {host().data(), size()}; }

  Span<const T> on(Queue& queue) const { return {static_cast<const T*>(deviceData(queue)), size()}; }
};

}  // namespace bt

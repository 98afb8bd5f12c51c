#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "Core/Compute/Buffer.h"
#include "Core/Compute/Device.h"
#include "Core/Compute/Executor.h"
#include "Core/Compute/Kernel.h"

namespace bt {

namespace detail {
class Driver;
}

/// What a queue has done. Copies are those between the host and another memory.
struct QueueStatistics {
  std::int64_t launches = 0;
  std::int64_t copies = 0;
  std::int64_t copiedBytes = 0;
  std::set<std::string> hostFallbacks;  ///< work that ran on the host although the backend is a device

  void add(const QueueStatistics& other);
};

/// Work for a device, done in order. It belongs to one task, and is cheap to make.
class Queue {
public:
  /// Runs host kernels on the calling thread alone.
  explicit Queue(const Device& device);
  /// The executor must outlive the queue.
  Queue(const Device& device, const Executor& executor);
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  ~Queue();

  const Device& device() const { return device_; }
  const Executor& executor() const { return *executor_; }
  const QueueStatistics& statistics() const { return statistics_; }

  /// Throws Error for 2^31 elements or more.
  template <class T>
  Buffer<T> allocate(std::int64_t size) {
    return {allocateBytes(size, sizeof(T)), static_cast<int>(size)};
  }

  template <class T>
  Buffer<T> zeros(std::int64_t size) {
    Buffer<T> buffer = allocate<T>(size);
    clear(buffer.span());
    return buffer;
  }

  template <class T>
  void clear(Span<T> values) {
    clearBytes(values.data(), bytesOf(values));
  }

  /// Copies `to.size()` elements from the host, whose memory is free again on return.
  template <class T>
  void write(Span<T> to, const T* from) {
    uploadBytes(to.data(), from, bytesOf(to));
  }

  template <class Range>
  Buffer<typename Range::value_type> upload(const Range& values) {
    auto buffer = allocate<typename Range::value_type>(static_cast<std::int64_t>(values.size()));
    write(buffer.span(), values.data());
    return buffer;
  }

  /// Waits for the work so far, and copies.
  template <class T>
  std::vector<std::remove_const_t<T>> download(Span<T> from) {
    std::vector<std::remove_const_t<T>> values(from.size());
    downloadBytes(values.data(), from.data(), bytesOf(from));
    return values;
  }

  /// Waits for the work so far, and fetches one counter.
  template <class T>
  std::remove_const_t<T> read(Span<T> from, int index) {
    std::remove_const_t<T> value{};
    downloadBytes(&value, from.slice(index, 1).data(), sizeof(T));
    return value;
  }

  /// Runs the kernel on items 0 to count - 1, in no particular order.
  template <class Kernel>
  void launch(int count, const Kernel& kernel) {
    static_assert(std::is_trivially_copyable_v<Kernel>);
    launchByName(Kernel::info, &kernel, sizeof(Kernel), count);
  }

  /// Calls work(queue, piece) for pieces 0 to count - 1. On the host they run at once, each with a
  /// single-threaded queue, so that a chain of launches stays in one core's cache. On a device they run in
  /// turn on this queue.
  void forEachPiece(int count, const std::function<void(Queue&, int)>& work);

  /// Waits for the work so far. Call it before another queue uses the results.
  void finish();

  /// Records for the summary that `what` ran on the host. Does nothing if that is the backend anyway.
  void noteHostFallback(const std::string& what);

private:
  friend class ColumnBase;
  struct Details;

  template <class T>
  static std::size_t bytesOf(Span<T> values) {
    return sizeof(T) * static_cast<std::size_t>(values.size());
  }
  detail::Block allocateBytes(std::int64_t count, std::size_t elementSize);
  void clearBytes(void* to, std::size_t bytes);
  void uploadBytes(void* to, const void* from, std::size_t bytes);
  void downloadBytes(void* to, const void* from, std::size_t bytes);
  void launchByName(const KernelInfo& info, const void* arguments, std::size_t bytes, int count);
  void countCopy(std::size_t bytes);
  Details& details();
  detail::Driver& driver() const;
  /// Like finish, but keeps the thread: for use under a lock.
  void block();
  bool owns(const detail::Block& block) const;

  Device device_;
  const Executor* executor_;
  std::unique_ptr<Details> details_;
  QueueStatistics statistics_;
};

}  // namespace bt

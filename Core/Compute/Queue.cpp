#include "Core/Compute/Queue.h"

#include <algorithm>
#include <mutex>

#include "Core/Compute/detail/DeviceState.h"

namespace bt {
namespace {

const Executor& callerOnly() {
  static const Executor executor;
  return executor;
}

int piecesOf(int count, int size) {
  return count / size + (count % size != 0 ? 1 : 0);
}

}  // namespace

/// Made on first use, since many queues stay idle.
struct Queue::Details {
  explicit Details(const std::shared_ptr<detail::MemoryPool>& devicePool)
      : stream{devicePool->driver().openStream()},
        pool{std::make_shared<detail::MemoryPool>(devicePool, stream)} {}
  ~Details() { pool->close(); }

  void* stream;
  std::shared_ptr<detail::MemoryPool> pool;
};

void QueueStatistics::add(const QueueStatistics& other) {
  launches += other.launches;
  copies += other.copies;
  copiedBytes += other.copiedBytes;
  hostFallbacks.insert(other.hostFallbacks.begin(), other.hostFallbacks.end());
}

Queue::Queue(const Device& device) : Queue{device, callerOnly()} {}

Queue::Queue(const Device& device, const Executor& executor) : device_{device}, executor_{&executor} {}

Queue::~Queue() = default;

Queue::Details& Queue::details() {
  if (!details_) {
    details_ = std::make_unique<Details>(device_.state_->pool);
  }
  return *details_;
}

detail::Driver& Queue::driver() const {
  return device_.state_->pool->driver();
}

detail::Block Queue::allocateBytes(std::int64_t count, std::size_t elementSize) {
  detail::checkElementCount(count);
  return {details().pool, elementSize * count};
}

void Queue::clearBytes(void* to, std::size_t bytes) {
  if (bytes > 0) {
    driver().clear(details().stream, to, bytes);
  }
}

void Queue::uploadBytes(void* to, const void* from, std::size_t bytes) {
  if (bytes > 0) {
    driver().upload(details().stream, to, from, bytes);
    countCopy(bytes);
  }
}

void Queue::downloadBytes(void* to, const void* from, std::size_t bytes) {
  if (bytes > 0) {
    finish();
    driver().download(details().stream, to, from, bytes);
    countCopy(bytes);
  }
}

void Queue::countCopy(std::size_t bytes) {
  if (!device_.isHost()) {
    ++statistics_.copies;
    statistics_.copiedBytes += static_cast<std::int64_t>(bytes);
  }
}

void Queue::launchByName(const KernelInfo& info, const void* arguments, std::size_t bytes, int count) {
  if (count <= 0) {
    return;
  }
  const detail::KernelEntry& kernel = device_.state_->kernel(info, bytes);
  ++statistics_.launches;
  if (!device_.isHost()) {
    driver().launch(details().stream, kernel, arguments, count);
    return;
  }
  const auto run = device_.backend() == Backend::cpu ? kernel.wide : kernel.narrow;
  if (count <= info.grain || executor_ == &callerOnly()) {
    run(arguments, 0, count);
    return;
  }
  executor_->forEach(piecesOf(count, info.grain), [&](int piece) {
    const int begin = piece * info.grain;
    run(arguments, begin, begin + std::min(info.grain, count - begin));
  });
}

void Queue::forEachPiece(int count, const std::function<void(Queue&, int)>& work) {
  if (!device_.isHost()) {
    for (int piece = 0; piece < count; ++piece) {
      work(*this, piece);
    }
    return;
  }
  std::mutex mutex;
  executor_->forEach(count, [&](int piece) {
    Queue queue{device_};
    work(queue, piece);
    const std::lock_guard lock{mutex};
    statistics_.add(queue.statistics());
  });
}

void Queue::finish() {
  if (details_ && !device_.isHost()) {
    executor_->await([this](Executor::Callback done) { driver().notify(details_->stream, std::move(done)); });
    block();  // returns at once, and reports a kernel's fault
  }
}

void Queue::block() {
  driver().wait(details().stream);
}

bool Queue::owns(const detail::Block& block) const {
  return &block.pool()->driver() == &driver();
}

void Queue::noteHostFallback(const std::string& what) {
  if (!device_.isHost()) {
    statistics_.hostFallbacks.insert(what);
  }
}

}  // namespace bt

#include "Core/Compute/detail/MemoryPool.h"

#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <thread>

#include "Core/Base/Error.h"
#include "Core/Compute/Buffer.h"

namespace bt::detail {
namespace {

/// The heap would keep them resident, in a hole that is too small for whatever outgrew it.
void dropWholePages(void* data, std::size_t bytes) {
  const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
  if (std::align(page, page, data, bytes) != nullptr) {
    ::madvise(data, bytes / page * page, MADV_DONTNEED);
  }
}

}  // namespace

void checkElementCount(std::int64_t count) {
  if (count < 0 || count >= std::numeric_limits<int>::max()) {
    throw Error(concat("an array of ", count, " elements is past the limit of 2^31; use a smaller batch"));
  }
}

MemoryPool::MemoryPool(std::shared_ptr<Driver> driver)
    : driver_{std::move(driver)},
      shelves_(driver_->isHost() ? std::max(std::thread::hardware_concurrency(), 1U) : 1) {}

MemoryPool::MemoryPool(std::shared_ptr<MemoryPool> parent, void* stream)
    : driver_{parent->driver_}, parent_{std::move(parent)}, stream_{stream}, shelves_(1) {}

MemoryPool::~MemoryPool() {
  releaseFree();
}

void MemoryPool::releaseFree() {
  for (FreeBlocks& shelf : shelves_) {
    shelf.empty([this](void* data, std::size_t /*bytes*/) { driver_->release(data); });
  }
}

void* MemoryPool::allocate(std::size_t bytes) {
  try {
    return driver_->allocate(bytes);
  } catch (const std::exception&) {
    releaseFree();  // the memory may only be held in blocks of other sizes
    return driver_->allocate(bytes);
  }
}

std::size_t MemoryPool::ownShelf() const {
  return shelves_.size() == 1 ? 0 : static_cast<std::size_t>(std::max(sched_getcpu(), 0)) % shelves_.size();
}

void* MemoryPool::takeFree(std::size_t& bytes) {
  const std::size_t own = ownShelf();
  for (std::size_t step = 0; step < shelves_.size(); ++step) {
    if (void* data = shelves_[(own + step) % shelves_.size()].take(bytes)) {
      return data;
    }
  }
  return nullptr;
}

/// A buffer that grows in small steps would leave a block of every size behind. The new block can stand in
/// for the one released, so the pool still settles. Elsewhere than on the host, releasing waits for the
/// device.
void MemoryPool::releaseOutgrown(std::size_t bytes) {
  constexpr std::size_t leastWorthIt = 64 << 10;
  if (!driver_->isHost() || bytes < leastWorthIt) {
    return;
  }
  std::size_t smaller = bytes / 2;
  void* data = takeFree(smaller);
  if (data != nullptr) {
    dropWholePages(data, smaller);
    driver_->release(data);
  }
}

void* MemoryPool::take(std::size_t& bytes) {
  // Eight sizes to an octave. With coarser ones, blocks pass between uses that touch more or less of them,
  // and resident memory creeps up for a long time.
  const std::size_t grain = std::max<std::size_t>(std::bit_floor(bytes) / 8, 256);

  bytes = std::max<std::size_t>((bytes + grain - 1) / grain, 1) * grain;
  void* data = takeFree(bytes);
  if (data == nullptr && parent_) {
    data = parent_->takeFree(bytes);
  }
  if (data == nullptr) {
    releaseOutgrown(bytes);
    data = (parent_ ? *parent_ : *this).allocate(bytes);
  }
  if (parent_) {
    driver_->onLoan(stream_, data, bytes);
  }
  return data;
}

void MemoryPool::give(void* data, std::size_t bytes) {
  if (!parent_) {
    shelves_[ownShelf()].give(data, bytes);
    return;
  }
  const std::lock_guard lock{mutex_};
  if (closed_) {
    parent_->give(data, bytes);
  } else {
    shelves_.front().give(data, bytes);
  }
}

void MemoryPool::close() {
  const std::lock_guard lock{mutex_};
  driver_->closeStream(stream_);
  closed_ = true;
  shelves_.front().empty([this](void* data, std::size_t bytes) { parent_->give(data, bytes); });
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

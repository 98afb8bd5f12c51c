#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <mutex>
#include <new>
#include <numeric>
#include <random>
#include <vector>

#include "Core/Compute/detail/Driver.h"

namespace bt::detail {
namespace {

/// A GPU's rules on the host. Its memory is unreadable except during a launch or a copy, and starts as NaN;
/// a stream's work does not happen until someone waits for it; items run in a shuffled order.
class EmulatedDriver final : public Driver {
public:
  ~EmulatedDriver() override {
    for (const Slab& slab : slabs_) {
      munmap(slab.start, slab.size);
    }
  }

  void* allocate(std::size_t bytes) override {
    const std::lock_guard lock{mutex_};
    if (slabs_.empty() || slabs_.back().used + bytes > slabs_.back().size) {
      const std::size_t size = std::max(bytes, slabBytes);
      void* start = mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
      if (start == MAP_FAILED) {
        throw std::bad_alloc{};
      }
      madvise(start, size, MADV_HUGEPAGE);  // fewer pages to unlock and lock
      slabs_.push_back({static_cast<std::byte*>(start), size, 0});
    }
    Slab& slab = slabs_.back();
    void* data = slab.start + slab.used;
    slab.used += bytes;
    return data;
  }

  /// Pools keep their memory while they can, so it may as well go with the slabs.
  void release(void* /*data*/) noexcept override {}

  void onLoan(void* stream, void* data, std::size_t bytes) override {
    enqueue(stream, [=] { std::memset(data, 0xFF, bytes); });
  }

  void* openStream() override { return new Stream; }

  void closeStream(void* stream) noexcept override {
    wait(stream);
    delete static_cast<Stream*>(stream);
  }

  void clear(void* stream, void* to, std::size_t bytes) override {
    enqueue(stream, [=] { std::memset(to, 0, bytes); });
  }

  void upload(void* stream, void* to, const void* from, std::size_t bytes) override {
    enqueue(stream, [to, staged = copyOf(from, bytes)] { std::memcpy(to, staged.data(), staged.size()); });
  }

  void download(void* stream, void* to, const void* from, std::size_t bytes) override {
    enqueue(stream, [=] { std::memcpy(to, from, bytes); });
    wait(stream);
  }

  void launch(void* stream, const KernelEntry& kernel, const void* arguments, int count) override {
    enqueue(stream, [this, run = kernel.narrow, staged = copyOf(arguments, kernel.argumentBytes), count] {
      std::vector<int> order(count);
      std::iota(order.begin(), order.end(), 0);
      std::shuffle(order.begin(), order.end(), shuffler_);
      for (const int item : order) {
        run(staged.data(), item, item + 1);
      }
    });
  }

  void notify(void* stream, std::function<void()> done) noexcept override {
    wait(stream);
    done();
  }

  void wait(void* stream) override {
    const std::lock_guard lock{mutex_};
    Stream& work = *static_cast<Stream*>(stream);
    if (work.empty()) {
      return;
    }
    protect(PROT_READ | PROT_WRITE);
    for (const auto& step : work) {
      step();
    }
    protect(PROT_NONE);
    work.clear();
  }

private:
  using Stream = std::vector<std::function<void()>>;

  struct Slab {
    std::byte* start;
    std::size_t size;
    std::size_t used;
  };

  static constexpr std::size_t slabBytes = std::size_t{64} << 20;

  static std::vector<std::byte> copyOf(const void* data, std::size_t bytes) {
    const auto* start = static_cast<const std::byte*>(data);
    return {start, start + bytes};
  }

  void enqueue(void* stream, std::function<void()> step) {
    const std::lock_guard lock{mutex_};
    static_cast<Stream*>(stream)->push_back(std::move(step));
  }

  void protect(int access) {
    for (const Slab& slab : slabs_) {
      mprotect(slab.start, slab.size, access);
    }
  }

  std::mutex mutex_;
  std::vector<Slab> slabs_;
  std::minstd_rand shuffler_{1};
};

}  // namespace

std::unique_ptr<Driver> makeEmulatedDriver() {
  return std::make_unique<EmulatedDriver>();
}

}  // namespace bt::detail

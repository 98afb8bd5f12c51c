// Stands in for the CUDA driver, on one thread of the host. Its kernels are compiled with -fsanitize=thread,
// only so that each of their loads and stores calls a function here. See cuda_traffic.py.

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <iostream>
#include <new>
#include <string>

#include "Core/Compute/detail/Driver.h"
#include "WarpTrace.h"

namespace bt::warps {
namespace {

/// The compiler's hooks have no argument by which to find the driver.
struct Watch {
  WarpTrace* trace = nullptr;
  std::uintptr_t start = 0, bytes = 0;
};
thread_local Watch watch;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

void note(const void* instruction, const volatile void* place, std::size_t bytes) {
  const auto address = reinterpret_cast<std::uintptr_t>(place);
  if (watch.trace != nullptr && address - watch.start < watch.bytes) {
    watch.trace->record(instruction, address, bytes);
  }
}

class TracingDriver final : public detail::Driver {
public:
  TracingDriver() {
    if (arena_ == MAP_FAILED) {
      throw std::bad_alloc{};
    }
  }

  ~TracingDriver() override {
    for (const auto& [name, kernel] : kernels_) {
      const Traffic& traffic = kernel.traffic;
      std::cout << "kernel " << name << ' ' << kernel.launches << ' ' << kernel.warps << ' ' << kernel.traced
                << ' ' << traffic.requests << ' ' << traffic.accesses << ' ' << traffic.sectors << ' '
                << traffic.distinctSectors << ' ' << traffic.distinctBytes << '\n';
    }
    std::cout << "copies " << uploads_ << ' ' << downloads_ << ' ' << copiedBytes_ << '\n';
    munmap(arena_, arenaBytes);
  }

  void* allocate(std::size_t bytes) override {
    if (bytes > arenaBytes - used_) {
      throw std::bad_alloc{};
    }
    void* data = static_cast<char*>(arena_) + used_;
    used_ += bytes;  // the pool asks for multiples of 256, which is also cudaMalloc's alignment
    return data;
  }
  void release(void* /*data*/) noexcept override {}
  void* openStream() override { return nullptr; }
  void closeStream(void* /*stream*/) noexcept override {}
  void clear(void* /*stream*/, void* to, std::size_t bytes) override { std::memset(to, 0, bytes); }
  void upload(void* /*stream*/, void* to, const void* from, std::size_t bytes) override {
    copy(to, from, bytes, uploads_);
  }
  void download(void* /*stream*/, void* to, const void* from, std::size_t bytes) override {
    copy(to, from, bytes, downloads_);
  }
  void notify(void* /*stream*/, std::function<void()> done) noexcept override { done(); }
  void wait(void* /*stream*/) override {}

  void launch(void* /*stream*/, const detail::KernelEntry& entry, const void* arguments, int count) override {
    constexpr int tracedEvery = 61;
    Kernel& kernel = kernels_[entry.name];
    ++kernel.launches;
    for (int first = 0; first < count; first += warpSize) {
      const int end = first + std::min(warpSize, count - first);
      if (kernel.warps++ % tracedEvery != 0) {
        entry.narrow(arguments, first, end);
        continue;
      }
      WarpTrace trace;
      watch = {&trace, reinterpret_cast<std::uintptr_t>(arena_), arenaBytes};
      for (int item = first; item < end; ++item) {
        trace.startThread();
        entry.narrow(arguments, item, item + 1);
      }
      watch = {};
      trace.finish(kernel.traffic);
      ++kernel.traced;
    }
  }

private:
  struct Kernel {
    std::int64_t launches = 0, warps = 0, traced = 0;
    Traffic traffic;
  };

  void copy(void* to, const void* from, std::size_t bytes, std::int64_t& counter) {
    std::memcpy(to, from, bytes);
    ++counter;
    copiedBytes_ += bytes;
  }

  static constexpr std::size_t arenaBytes = std::size_t{16} << 30;
  void* arena_ =
      mmap(nullptr, arenaBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  std::size_t used_ = 0, copiedBytes_ = 0;
  std::int64_t uploads_ = 0, downloads_ = 0;
  std::map<std::string, Kernel> kernels_;
};

}  // namespace
}  // namespace bt::warps

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses, readability-identifier-naming)
#define BT_NOTE(place, bytes) bt::warps::note(__builtin_return_address(0), place, bytes)
#define BT_ACCESS_HOOKS(bytes)            \
  void __tsan_read##bytes(void* place) {  \
    BT_NOTE(place, bytes);                \
  }                                       \
  void __tsan_write##bytes(void* place) { \
    BT_NOTE(place, bytes);                \
  }
#define BT_COMPARING_HOOK(name, Word)                                                                  \
  bool name(Word* place, Word* seen, Word value, int, int) {                                           \
    BT_NOTE(place, sizeof(Word));                                                                      \
    return __atomic_compare_exchange_n(place, seen, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED); \
  }
#define BT_ATOMIC_HOOKS(bits, Word)                                    \
  Word __tsan_atomic##bits##_load(const Word* place, int) {            \
    BT_NOTE(place, sizeof(Word));                                      \
    return *place;                                                     \
  }                                                                    \
  void __tsan_atomic##bits##_store(Word* place, Word value, int) {     \
    BT_NOTE(place, sizeof(Word));                                      \
    *place = value;                                                    \
  }                                                                    \
  Word __tsan_atomic##bits##_fetch_add(Word* place, Word value, int) { \
    BT_NOTE(place, sizeof(Word));                                      \
    return __atomic_fetch_add(place, value, __ATOMIC_RELAXED);         \
  }                                                                    \
  Word __tsan_atomic##bits##_exchange(Word* place, Word value, int) {  \
    BT_NOTE(place, sizeof(Word));                                      \
    return __atomic_exchange_n(place, value, __ATOMIC_RELAXED);        \
  }                                                                    \
  BT_COMPARING_HOOK(__tsan_atomic##bits##_compare_exchange_weak, Word) \
  BT_COMPARING_HOOK(__tsan_atomic##bits##_compare_exchange_strong, Word)

extern "C" {

bt::detail::Driver* bunchtrain_cuda_driver(int /*gpu*/) {
  return new bt::warps::TracingDriver;
}

void __tsan_init() {}
void __tsan_read_range(void* place, std::size_t bytes) {
  BT_NOTE(place, bytes);
}
void __tsan_write_range(void* place, std::size_t bytes) {
  BT_NOTE(place, bytes);
}
BT_ACCESS_HOOKS(1)
BT_ACCESS_HOOKS(2)
BT_ACCESS_HOOKS(4)
BT_ACCESS_HOOKS(8)
BT_ACCESS_HOOKS(16)
BT_ATOMIC_HOOKS(32, std::uint32_t)
BT_ATOMIC_HOOKS(64, std::uint64_t)
}
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses, readability-identifier-naming)

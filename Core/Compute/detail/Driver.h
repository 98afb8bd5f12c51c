#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace bt::detail {

/// One compiled kernel, as a kernel module lists it.
struct KernelEntry {
  using HostFunction = void (*)(const void* arguments, int begin, int end);

  const char* name;
  std::size_t argumentBytes;
  HostFunction wide;    ///< on SIMD lanes
  HostFunction narrow;  ///< on one lane
  /// Only in CUDA modules. Returns null, or what went wrong.
  const char* (*launchOnGpu)(const void* arguments, int count, int gpu, void* stream);
};

struct KernelTable {
  const KernelEntry* entries;
  int size;
};

/// Memory and streams of one device. Thread-safe. Failures throw std::runtime_error.
class Driver {
public:
  virtual ~Driver() = default;

  virtual bool isHost() const { return false; }
  virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* data) noexcept = 0;
  /// Told of memory that a pool hands out, new or used.
  virtual void onLoan(void* /*stream*/, void* /*data*/, std::size_t /*bytes*/) {}

  virtual void* openStream() = 0;
  /// Waits for the stream's work first.
  virtual void closeStream(void* stream) noexcept = 0;
  virtual void clear(void* stream, void* to, std::size_t bytes) = 0;
  /// `from` may be reused on return.
  virtual void upload(void* stream, void* to, const void* from, std::size_t bytes) = 0;
  /// Returns when the copy is done.
  virtual void download(void* stream, void* to, const void* from, std::size_t bytes) = 0;
  virtual void launch(void* stream, const KernelEntry& kernel, const void* arguments, int count) = 0;
  /// Calls `done`, from any thread, once the stream's work so far has ended or failed.
  virtual void notify(void* stream, std::function<void()> done) noexcept = 0;
  virtual void wait(void* stream) = 0;
};

std::unique_ptr<Driver> makeHostDriver();
std::unique_ptr<Driver> makeEmulatedDriver();

}  // namespace bt::detail

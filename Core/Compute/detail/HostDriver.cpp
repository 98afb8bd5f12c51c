#include <cstring>
#include <new>

#include "Core/Compute/detail/Driver.h"

namespace bt::detail {
namespace {

constexpr std::align_val_t cacheLine{64};

/// Everything happens at once, in the caller's thread and memory.
class HostDriver final : public Driver {
public:
  bool isHost() const override { return true; }
  void* allocate(std::size_t bytes) override { return ::operator new(bytes, cacheLine); }
  void release(void* data) noexcept override { ::operator delete(data, cacheLine); }
  void* openStream() override { return nullptr; }
  void closeStream(void* /*stream*/) noexcept override {}
  void clear(void* /*stream*/, void* to, std::size_t bytes) override { std::memset(to, 0, bytes); }
  void upload(void* /*stream*/, void* to, const void* from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }
  void download(void* /*stream*/, void* to, const void* from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }
  void launch(void* /*stream*/, const KernelEntry& kernel, const void* arguments, int count) override {
    kernel.narrow(arguments, 0, count);
  }
  void notify(void* /*stream*/, std::function<void()> done) noexcept override { done(); }
  void wait(void* /*stream*/) override {}
};

}  // namespace

std::unique_ptr<Driver> makeHostDriver() {
  return std::make_unique<HostDriver>();
}

}  // namespace bt::detail

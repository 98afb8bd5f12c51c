#include "Core/Compute/detail/MemoryPool.h"

#include <gtest/gtest.h>

#include <map>
#include <utility>

namespace bt::detail {
namespace {

struct CountingHost final : Driver {
  std::map<void*, std::vector<char>> blocks;
  int allocations = 0;

  std::size_t heldBytes() const {
    std::size_t sum = 0;
    for (const auto& [data, block] : blocks) {
      sum += block.size();
    }
    return sum;
  }

  bool isHost() const override { return true; }
  void* allocate(std::size_t bytes) override {
    ++allocations;
    std::vector<char> block(bytes);
    void* data = block.data();
    blocks[data] = std::move(block);
    return data;
  }
  void release(void* data) noexcept override { blocks.erase(data); }
  void* openStream() override { return nullptr; }
  void closeStream(void* /*stream*/) noexcept override {}
  void clear(void* /*stream*/, void* /*to*/, std::size_t /*bytes*/) override {}
  void upload(void* /*stream*/, void* /*to*/, const void* /*from*/, std::size_t /*bytes*/) override {}
  void download(void* /*stream*/, void* /*to*/, const void* /*from*/, std::size_t /*bytes*/) override {}
  void launch(void* /*stream*/, const KernelEntry& /*kernel*/, const void* /*arguments*/,
              int /*count*/) override {}
  void notify(void* /*stream*/, std::function<void()> /*done*/) noexcept override {}
  void wait(void* /*stream*/) override {}
};

/// A batch in which a buffer grows by a tenth at a time. Returns its last size.
std::size_t growBuffer(const std::shared_ptr<MemoryPool>& device) {
  MemoryPool queue{device, nullptr};
  std::size_t bytes = 100'000;
  void* data = queue.take(bytes);
  for (std::size_t wanted = 110'000; wanted < 4'000'000; wanted += wanted / 10) {
    std::size_t more = wanted;
    void* larger = queue.take(more);
    queue.give(std::exchange(data, larger), std::exchange(bytes, more));
  }
  queue.give(data, bytes);
  queue.close();
  return bytes;
}

TEST(MemoryPool, AGrowingBufferLeavesLittleBehindAndThePoolSettles) {
  const auto host = std::make_shared<CountingHost>();
  const auto device = std::make_shared<MemoryPool>(host);
  const std::size_t largest = growBuffer(device);
  EXPECT_LE(host->heldBytes(), 2 * largest);  // all sizes together would be eleven times the largest
  for (int batch = 0; batch < 5; ++batch) {
    growBuffer(device);
  }
  const int settled = host->allocations;
  growBuffer(device);
  EXPECT_EQ(host->allocations, settled);
  EXPECT_LE(host->heldBytes(), 3 * largest);
}

}  // namespace
}  // namespace bt::detail

#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "Core/Compute/Queue.h"
#include "Devices.h"
#include "PickerKernels.h"

namespace bt {
namespace {

template <int Vectors>
void expectTurnedAndPacked(const Device& device) {
  constexpr int count = 4096;
  std::vector<MixedRecord> records;
  for (int index = 0; index < count; ++index) {
    const auto start = static_cast<float>(8 * index);
    records.push_back(
        {{start, start + 1, start + 2, start + 3}, {start + 4, start + 5, start + 6, start + 7}});
  }
  std::vector<int> list(count);
  std::iota(list.begin(), list.end(), 0);
  std::ranges::shuffle(list, std::mt19937{3});

  Queue queue{device};
  Buffer<MixedRecord> turned = queue.upload(records);
  const Buffer<int> entries = queue.upload(list);
  Buffer<int> packed = queue.zeros<int>(count);
  Buffer<int> counts = queue.zeros<int>(count);
  queue.launch(count, TurnRecords<Vectors>{turned, entries, packed, counts});

  records = queue.download(turned.span());
  for (int index = 0; index < count; ++index) {
    for (int member = 0; member < 4; ++member) {
      ASSERT_EQ(records[index].floats[member], 8 * index + member + 1);
      ASSERT_EQ(records[index].doubles[member], 8 * index + (member + 5) % 8);
    }
  }
  const std::vector<int> stored = queue.download(packed.span());
  const std::vector<int> lengths = queue.download(counts.span());
  std::vector<int> odd;
  for (int first = 0; first < count; ++first) {
    odd.insert(odd.end(), stored.begin() + first, stored.begin() + first + lengths[first]);
  }
  std::erase_if(list, [](int entry) { return entry % 2 == 0; });
  EXPECT_EQ(odd, list);
}

TEST(RecordPicker, MovesEachLanesMembersAndChosenLanesArePackedInOrder) {
  for (const Device& device : everyDevice()) {
    SCOPED_TRACE(labelOf(device));
    expectTurnedAndPacked<1>(device);
    expectTurnedAndPacked<2>(device);
  }
}

}  // namespace
}  // namespace bt

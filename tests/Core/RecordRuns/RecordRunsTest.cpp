#include <gtest/gtest.h>

#include <array>
#include <random>

#include "../Compute/Devices.h"
#include "Core/Compute/Queue.h"
#include "TestKernels.h"

namespace bt {
namespace {

template <class T, int Vectors>
void checkMoves(const Device& device, int count) {
  SCOPED_TRACE(labelOf(device) + ", " + std::to_string(count) + " items");
  constexpr int records = 50;
  std::vector<Packed<T>> from;
  std::vector<T> column;
  for (int record = 1; record <= records; ++record) {
    const T i = record;
    from.push_back({i, 100 + i, 200 + i, 300 + i});
    column.push_back(-i);
  }
  std::mt19937 random{static_cast<unsigned>(count)};
  std::vector<int> places(count);
  for (int& place : places) {
    place = static_cast<int>(random() % records);
  }

  Queue queue{device};
  const auto fromThere = queue.upload(from);
  const auto columnThere = queue.upload(column);
  const auto placesThere = queue.upload(places);
  auto to = queue.zeros<Packed<T>>(2 * count + 64);
  auto picked = queue.allocate<T>(count);
  queue.launch(count, MoveRuns<T, Vectors>{fromThere, columnThere, placesThere, to, picked});
  const auto moved = queue.download(to.span());
  const auto values = queue.download(picked.span());
  for (int place = 0; place < std::ssize(moved); ++place) {
    const bool written = place % 2 == 1 && place / 2 < count;
    const Packed<T> source = written ? from[places[place / 2]] : Packed<T>{};
    ASSERT_EQ((std::array{moved[place].a, moved[place].b, moved[place].c, moved[place].d}),
              (std::array{source.d, source.c, source.b, source.a}));
  }
  for (int item = 0; item < count; ++item) {
    ASSERT_EQ(values[item], column[places[item]]);
  }
}

TEST(RecordRuns, MoveTheItemsRecordsAndNoOthers) {
  for (const Device& device : everyDevice()) {
    for (const int count : {1, 3, 8, 17, 32, 45}) {
      checkMoves<int, 1>(device, count);
      checkMoves<int, 2>(device, count);
      checkMoves<double, 1>(device, count);
      checkMoves<double, 2>(device, count);
    }
  }
}

}  // namespace
}  // namespace bt

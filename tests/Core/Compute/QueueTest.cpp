// Devices, launches, columns and the primitives.

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <thread>

#include "Core/Base/Error.h"
#include "Core/Compute/Column.h"
#include "Core/Compute/HostAccess.h"
#include "Core/Compute/Primitives.h"
#include "Widths.h"
#include "tests/Core/Support/ThreadPerTask.h"

namespace bt {
namespace {

std::vector<int> upTo(int count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

std::vector<int> onHost(const Column<int>& column) {
  return {column.host().begin(), column.host().end()};
}

std::vector<int> orderOfItems(Queue& queue, int count) {
  auto next = queue.zeros<int>(1);
  auto order = queue.allocate<int>(count);
  queue.launch(count, RecordOrder{next, order});
  return queue.download(order.span());
}

/// Calls test(queue, values) on every backend, with sizes around the tiles of the prefix sum.
template <class Test>
void forRandomValuesBelow(int limit, Test test) {
  std::mt19937 engine{1};
  for (const Device& device : everyDevice()) {
    for (const int size : {0, 1, 31, 32, 33, 1024, 1025, 5000}) {
      SCOPED_TRACE(labelOf(device) + ", size " + std::to_string(size));
      std::vector<int> values(size);
      std::ranges::generate(values, [&] { return static_cast<int>(engine() % limit); });
      Queue queue{device};
      test(queue, values);
    }
  }
}

TEST(Primitives, PrefixSumsGiveOffsetsThatExpandToRows) {
  forRandomValuesBelow(3, [](Queue& queue, const std::vector<int>& counts) {
    std::vector<int> expectedOffsets{0};
    std::vector<int> expectedRows;
    for (int row = 0; row < std::ssize(counts); ++row) {
      expectedRows.insert(expectedRows.end(), counts[row], row);
      expectedOffsets.push_back(static_cast<int>(expectedRows.size()));
    }
    const auto in = queue.upload(counts);
    auto offsets = queue.allocate<int>(in.size() + 1);
    auto rows = queue.allocate<int>(expectedOffsets.back());
    prefixSum(queue, in, offsets);
    expandOffsets(queue, offsets, rows);
    EXPECT_EQ(queue.download(offsets.span()), expectedOffsets);
    EXPECT_EQ(queue.download(rows.span()), expectedRows);
  });
}

TEST(Primitives, CompactionKeepsTheOrder) {
  forRandomValuesBelow(3, [](Queue& queue, const std::vector<int>& flags) {
    const auto in = queue.upload(flags);
    std::vector<int> expected = upTo(in.size());
    std::erase_if(expected, [&](int item) { return flags[item] == 0; });
    auto kept = queue.allocate<int>(in.size());
    const int count = compact(queue, in, kept);
    EXPECT_EQ(queue.download(kept.span().first(count)), expected);
  });
}

TEST(Primitives, GroupingPutsEachItemOnceAmongThoseOfItsKey) {
  constexpr int kinds = 40;
  forRandomValuesBelow(kinds, [](Queue& queue, const std::vector<int>& keys) {
    const auto in = queue.upload(keys);
    auto offsets = queue.allocate<int>(kinds + 1);
    auto places = queue.allocate<int>(in.size());
    auto order = queue.allocate<int>(in.size());
    groupByKey(queue, in, offsets, places);
    invertPermutation(queue, places, order);
    const std::vector<int> bounds = queue.download(offsets.span());
    std::vector<int> items = queue.download(order.span());
    ASSERT_EQ(bounds.front(), 0);
    ASSERT_EQ(bounds.back(), in.size());
    for (int place = 0; place < in.size(); ++place) {
      const int key = keys.at(items[place]);
      ASSERT_TRUE(bounds[key] <= place && place < bounds[key + 1]);
    }
    std::ranges::sort(items);
    EXPECT_EQ(items, upTo(in.size()));
  });
}

TEST(Primitives, StableGroupingIsAStableSort) {
  constexpr int kinds = 40;
  forRandomValuesBelow(kinds, [](Queue& queue, std::vector<int> keys) {
    keys.resize(std::min<std::size_t>(keys.size(), 3000));
    const auto in = queue.upload(keys);
    auto offsets = queue.allocate<int>(kinds + 1);
    auto places = queue.allocate<int>(in.size());
    auto order = queue.allocate<int>(in.size());
    stableGroupByKey(queue, in, offsets, places);
    invertPermutation(queue, places, order);
    std::vector<int> expected = upTo(in.size());
    std::ranges::stable_sort(expected, {}, [&](int item) { return keys[item]; });
    EXPECT_EQ(queue.download(order.span()), expected);
  });
}

TEST(Records, ComeFromAndGoToAnyPlace) {
  constexpr int count = 61;
  std::vector<int> from, to;
  std::vector<Packed<int>> ints;
  std::vector<Packed<double>> reals;
  std::vector<double> column;
  for (int i = 0; i < count; ++i) {
    // Scattered rows, and then a run that ends with the column.
    from.push_back(i < 19 ? i * 23 % count : i);
    to.push_back(i * 17 % count);
    ints.push_back({i, -i, i << 24, -1});
    reals.push_back({i + 0.1, i + 0.2, i + 0.3, i + 0.4});
    column.push_back(i + 0.5);
  }
  for (const Width& width : everyWidth()) {
    Queue queue{width.device};
    const auto sources = queue.upload(from);
    const auto targets = queue.upload(to);
    const auto intRecords = queue.upload(ints);
    const auto realRecords = queue.upload(reals);
    const auto values = queue.upload(column);
    auto movedInts = queue.allocate<Packed<int>>(count);
    auto movedReals = queue.allocate<Packed<double>>(count);
    auto picked = queue.allocate<double>(count);
    width.launch(
        queue, count,
        MovePacked{sources, targets, intRecords, realRecords, values, movedInts, movedReals, picked});
    const auto gotInts = queue.download(movedInts.span());
    const auto gotReals = queue.download(movedReals.span());
    const auto gotPicked = queue.download(picked.span());
    const auto isRotated = [](const auto& got, const auto& was) {
      return got.a == was.b && got.b == was.c && got.c == was.d && got.d == was.a;
    };
    for (int i = 0; i < count; ++i) {
      EXPECT_TRUE(isRotated(gotInts[to[i]], ints[from[i]])) << labelOf(width) << " " << i;
      EXPECT_TRUE(isRotated(gotReals[to[i]], reals[from[i]])) << labelOf(width) << " " << i;
      EXPECT_EQ(gotPicked[i], from[i] % 4 == 0 ? -1 : column[from[i]]) << labelOf(width) << " " << i;
    }
  }
}

TEST(Queue, RunsEachItemOnceWhateverTheThreads) {
  const ThreadPerTask threads;
  for (const Device& device : everyDevice()) {
    Queue queue{device, threads};
    std::vector<int> order = orderOfItems(queue, 1234);
    std::ranges::sort(order);
    EXPECT_EQ(order, upTo(1234)) << labelOf(device);
  }
}

TEST(Queue, EveryPieceRunsAndItsLaunchesAreCounted) {
  const ThreadPerTask threads;
  for (const Device& device : everyDevice()) {
    Queue queue{device, threads};
    auto values = queue.zeros<int>(6);
    queue.forEachPiece(
        3, [&](Queue& own, int piece) { fill(own, values.span().slice(2 * piece, 2), piece + 1); });
    EXPECT_EQ(queue.download(values.span()), (std::vector{1, 1, 2, 2, 3, 3})) << labelOf(device);
    EXPECT_EQ(queue.statistics().launches, 3);
  }
}

TEST(Queue, RefusesKernelsThatWereNotExportedAndArraysThatAreTooLong) {
  Queue queue{Device{{.backend = "cpu"}}};
  EXPECT_THROW(queue.launch(1, NotExported{}), Error);
  EXPECT_THROW(queue.allocate<char>(std::int64_t{1} << 31), Error);
  EXPECT_THROW(queue.allocate<char>(-1), Error);
}

TEST(Device, RefusesWhatIsNotToBeHad) {
  EXPECT_THROW(Device({.backend = "gpu"}), InputError);
  EXPECT_THROW(Device({.backend = "cpu", .instructionSet = "avx9"}), InputError);
  if (!whyNoCuda().empty()) {
    EXPECT_THROW(Device({.backend = "cuda"}), InputError);
    EXPECT_EQ(Device{}.backend(), Backend::cpu);
  }
}

TEST(Device, ChoosesTheWidestInstructionSetAndListsItsLaunches) {
  const Device device{{.backend = "cpu"}};
  EXPECT_EQ(device.instructionSet(), usableInstructionSets().back());
  Queue queue{device};
  orderOfItems(queue, 1);
  EXPECT_EQ(device.launchedKernels(), std::vector<std::string>{"compute_test/RecordOrder"});
  EXPECT_TRUE(std::ranges::includes(compiledKernels(device.instructionSet()), device.launchedKernels()));
}

TEST(Emulated, ShufflesTheItemsAndStartsMemoryAsNan) {
  Queue queue{Device{{.backend = "emulated"}}};
  EXPECT_NE(orderOfItems(queue, 100), upTo(100));
  auto reused = queue.allocate<float>(100);
  EXPECT_TRUE(std::isnan(queue.read(reused.span(), 99)));
}

TEST(EmulatedDeathTest, MemoryIsUnreadableOutsideALaunch) {
  Queue queue{Device{{.backend = "emulated"}}};
  auto values = queue.zeros<int>(1);
  ASSERT_EQ(queue.read(values.span(), 0), 0);
  const volatile int* address = values.span().data();
  EXPECT_DEATH(std::exit(*address), "");
}

TEST(Column, GoesToADeviceOnceAndIsNeverCopiedOnTheHost) {
  const Column<int> column{1, 2, 3};
  for (const Device& device : everyDevice()) {
    Queue first{device};
    Queue second{device};
    const Span<const int> values = column.on(first);
    EXPECT_EQ(column.on(first).data(), values.data());
    EXPECT_EQ(column.on(second).data(), values.data());
    EXPECT_EQ(values.data() == column.host().data(), device.isHost());
    EXPECT_EQ(first.statistics().copies, device.isHost() ? 0 : 1);
    EXPECT_EQ(first.statistics().copiedBytes, device.isHost() ? 0 : 12);
    EXPECT_EQ(second.statistics().copies, 0);
    EXPECT_EQ(second.download(values), (std::vector{1, 2, 3}));
  }
}

TEST(Column, StaysOnTheDeviceThatFilledItAndOutlivesItsQueue) {
  for (const Device& device : everyDevice()) {
    Column<int> column;
    {
      Queue producer{device};
      fill(producer, column.reset(producer, 3), 7);
    }
    Queue consumer{device};
    EXPECT_EQ(column.on(consumer).size(), 3);
    EXPECT_EQ(consumer.statistics().copies, 0) << labelOf(device);
    EXPECT_EQ(onHost(column), (std::vector{7, 7, 7}));

    Queue elsewhere{Device{{.backend = "emulated"}}};
    EXPECT_EQ(elsewhere.download(column.on(elsewhere)), (std::vector{7, 7, 7}));
  }
}

TEST(Column, ManyThreadsShareOneCopyEachWay) {
  const Device device{{.backend = "emulated"}};
  const Column<int> fromHost = upTo(1000);
  Queue producer{device};
  const Column<int> fromDevice = producer.upload(upTo(1000));
  producer.finish();
  constexpr int threads = 8;
  std::vector<std::pair<const int*, const int*>> addresses(threads);
  ThreadPerTask{}.forEach(threads, [&](int index) {
    Queue queue{device};
    addresses[index] = {fromHost.on(queue).data(), fromDevice.host().data()};
  });
  EXPECT_EQ(std::ranges::count(addresses, addresses[0]), threads);
  EXPECT_EQ(onHost(fromDevice), upTo(1000));
}

TEST(RunOnHost, WritesBackChangesAndReportsTheFallback) {
  for (const Device& device : everyDevice()) {
    Queue queue{device};
    auto in = queue.allocate<int>(2);
    auto out = queue.zeros<int>(2);
    fill(queue, in, 5);
    runOnHost(queue, "my scorer",
              [&](HostAccess& host) { host.modify(out.span())[1] = host.read(in.span())[0]; });
    EXPECT_EQ(queue.statistics().copies, device.isHost() ? 0 : 3) << labelOf(device);
    EXPECT_EQ(queue.statistics().hostFallbacks.contains("my scorer"), !device.isHost());
    EXPECT_EQ(queue.download(out.span()), (std::vector{0, 5}));
  }
}

}  // namespace
}  // namespace bt

#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "Core/Compute/Queue.h"
#include "PickKernel.h"

namespace bt::test {
namespace {

/// Small strides stay within two vectors and large ones do not; the last rows of a column are met too.
TEST(RowGather, PicksTheRowsWhereverTheyLie) {
  std::mt19937 random{1};
  for (const char* backend : {"scalar", "cpu", "emulated"}) {
    const Device device{{.backend = backend}};
    for (const int size : {1, 15, 16, 33, 500}) {
      for (const unsigned longestStride : {1U, 2U, 4U, 40U}) {
        std::vector<int> rows{0};
        while (rows.size() < 1003) {
          rows.push_back((rows.back() + static_cast<int>(random() % (longestStride + 1))) % size);
        }
        std::vector<int> column(size);
        std::iota(column.begin(), column.end(), 0);
        Queue queue{device};
        const auto wanted = queue.upload(rows);
        const auto ints = queue.upload(column);
        const auto reals = queue.upload(std::vector<float>(column.begin(), column.end()));
        auto nearInts = queue.allocate<int>(wanted.size());
        auto anyInts = queue.allocate<int>(wanted.size());
        auto nearReals = queue.allocate<float>(wanted.size());
        queue.launch(wanted.size(), PickRows{wanted, ints, reals, nearInts, anyInts, nearReals});
        SCOPED_TRACE(backend);
        EXPECT_EQ(queue.download(nearInts.span()), rows);
        EXPECT_EQ(queue.download(anyInts.span()), rows);
        EXPECT_EQ(queue.download(nearReals.span()), std::vector<float>(rows.begin(), rows.end()));
      }
    }
  }
}

}  // namespace
}  // namespace bt::test

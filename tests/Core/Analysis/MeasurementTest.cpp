#include <gtest/gtest.h>

#include <vector>

#include "Core/Analysis/Measurement.h"

namespace bt {
namespace {

TEST(Measurement, AnEmptyBinGetsTheErrorOfOneEntry) {
  // 100 entries of weight 0.5, in a bin of width 2.
  std::vector<MeasuredBin> bins{{0, 2, 25, 2.5}, {2, 12, 0, 0}};
  giveEmptyBinsAnError(bins);
  EXPECT_EQ(bins[0].error, 2.5);
  EXPECT_DOUBLE_EQ(bins[1].error, 0.5 / 10);
}

}  // namespace
}  // namespace bt

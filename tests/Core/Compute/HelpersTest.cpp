// With one lane. The self-check stages of the shower and the hadroniser compare the other widths with that.

#include <gtest/gtest.h>

#include "Core/Compute/ColumnSlab.h"
#include "Core/Compute/QuickMath.h"
#include "Core/Compute/RandomBits.h"

namespace bt {
namespace {

TEST(QuickMath, KeepsSixDigits) {
  constexpr int steps = 20000;
  for (int i = -steps; i <= steps; ++i) {
    const float x = 80 * static_cast<float>(i) / steps;
    const double power = std::exp(double{x});
    ASSERT_NEAR(quickExp(x) / power, 1, 1e-6) << x;
    for (const float argument : {static_cast<float>(power), 1 + x / 100}) {
      const double logarithm = std::log(double{argument});
      ASSERT_NEAR(quickLog(argument), logarithm, 1e-6 * std::abs(logarithm)) << argument;
    }
    const float angle = pi<float> * static_cast<float>(i) / steps;
    ASSERT_NEAR(quickSinCos(angle).sin, std::sin(double{angle}), 1e-6) << angle;
    ASSERT_NEAR(quickSinCos(angle).cos, std::cos(double{angle}), 1e-6) << angle;
  }
  EXPECT_EQ(quickExp(-1e30F), quickExp(-80.0F));
}

TEST(RandomBits, GiveTheMiddlesOfEqualSteps) {
  EXPECT_EQ(uniformOf<16>(0U), 0x1p-17F);
  EXPECT_EQ(uniformOf<16>(0xFFFFU), 1 - 0x1p-17F);
  EXPECT_EQ(uniformOf<23>(0x7FFFFFU), 1 - 0x1p-24F);
}

TEST(ColumnSlab, LeavesRoomForAVectorAfterEachColumn) {
  Queue queue{Device{{.backend = "cpu"}}};
  const auto addressOf = [](const auto* element) { return reinterpret_cast<std::uintptr_t>(element); };
  for (const int rows : {0, 1, 31, 32, 1000}) {
    ColumnSlab slab{queue, rows, 16};
    const Span<int> first = slab.take<int>();
    const Span<double> second = slab.take<double>();
    const Span<float> third = slab.take<float>();
    EXPECT_EQ(second.size(), rows);
    EXPECT_EQ(addressOf(second.data()) % 64, 0U);
    EXPECT_LE(addressOf(first.data() + rows + 16), addressOf(second.data()));
    EXPECT_LE(addressOf(second.data() + rows + 16), addressOf(third.data()));
  }
}

}  // namespace
}  // namespace bt

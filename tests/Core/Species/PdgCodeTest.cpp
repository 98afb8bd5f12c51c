#include "Core/Species/PdgCode.h"

#include <gtest/gtest.h>

#include <vector>

namespace bt::pdg {
namespace {

TEST(PdgCode, TellsChargeBaryonNumberAndSpin) {
  struct Known {
    int code, charge, baryons, spins;
  };
  const std::vector<Known> known{{1, -1, 1, 2},   {4, 2, 1, 2},     {11, -3, 0, 2},   {16, 0, 0, 2},
                                 {21, 0, 0, 3},   {24, 3, 0, 3},    {25, 0, 0, 1},    {130, 0, 0, 1},
                                 {310, 0, 0, 1},  {211, 3, 0, 1},   {321, 3, 0, 1},   {433, 3, 0, 3},
                                 {521, 3, 0, 1},  {535, 0, 0, 5},   {541, 3, 0, 1},   {9000211, 3, 0, 1},
                                 {2101, 1, 2, 1}, {3303, -2, 2, 3}, {2224, 6, 3, 4},  {3112, -3, 3, 2},
                                 {4122, 3, 3, 2}, {5132, -3, 3, 2}, {102134, 0, 3, 4}};
  for (const auto& [code, charge, baryons, spins] : known) {
    for (const int sign : {1, -1}) {
      EXPECT_EQ(threeCharge(sign * code), sign * charge) << code;
      EXPECT_EQ(threeBaryonNumber(sign * code), sign * baryons) << code;
      EXPECT_EQ(spinStates(sign * code), spins) << code;
    }
  }
  EXPECT_EQ(threeCharge(1000020040), 6);
}

TEST(PdgCode, KindsExcludeEachOther) {
  for (int code = -120000; code <= 120000; ++code) {
    ASSERT_LE(int{isQuark(code)} + int{isDiquark(code)} + int{isLepton(code)} + int{isMeson(code)} +
                  int{isBaryon(code)},
              1)
        << code;
    if (isQuark(code) || isDiquark(code)) {
      ASSERT_NE(isTriplet(code), isTriplet(-code)) << code;
      ASSERT_EQ(isTriplet(code), (threeBaryonNumber(code) + 3) % 3 == 1) << code;
    }
  }
}

}  // namespace
}  // namespace bt::pdg

#include "Core/Species/LineShape.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace bt {
namespace {

TEST(LineShape, InvertsTheIntegralOfTheCutLine) {
  std::mt19937 random{1};
  std::uniform_real_distribution<double> uniform;
  for (int trial = 0; trial < 2000; ++trial) {
    const double pole = 0.5 + 10 * uniform(random);
    const double width = 0.001 + 0.4 * uniform(random);
    const double lowest = pole + width * (2 - 8 * uniform(random));  // now and then above the pole
    const double highest = lowest + width * (0.1 + 10 * uniform(random));
    const double share = uniform(random);
    const auto integral = [&](double mass) { return std::atan(2 * (mass - pole) / width); };
    const double mass = breitWignerMass(pole, width, lowest, highest, share);
    ASSERT_NEAR((integral(mass) - integral(lowest)) / (integral(highest) - integral(lowest)), share, 1e-9);
  }
}

TEST(LineShape, StaysWithinItsCutOffsAtTheEnds) {
  for (const float share : {0.0f, 1e-8f, 1 - 6e-8f, 1.0f}) {
    const float mass = breitWignerMass(1.0195f, 0.00425f, 0.9876f, 1.062f, share);
    EXPECT_GE(mass, 0.9876f);
    EXPECT_LE(mass, 1.062f);
    EXPECT_NEAR(mass, share < 0.5f ? 0.9876f : 1.062f, 1e-5f);
  }
}

}  // namespace
}  // namespace bt

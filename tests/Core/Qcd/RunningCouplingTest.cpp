#include "Core/Qcd/RunningCoupling.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "Core/Base/Error.h"

namespace bt {
namespace {

using std::numbers::pi;

/// Small midpoint steps of the renormalisation group equation.
double integrated(const CouplingConfig& config, double scale) {
  constexpr int steps = 20000;
  const double step = 2 * std::log(scale / qcd::zMass) / steps;
  double alphaS = config.alphaS;
  for (int i = 0; i < steps; ++i) {
    const double here = qcd::zMass * std::exp((i + 0.5) * step / 2);
    const int flavours =
        3 + (here > config.charmThreshold) + (here > config.bottomThreshold) + (here > config.topThreshold);
    const auto slope = [&](double value) {
      const double a = value / (4 * pi);
      return -value * a *
             (11 - 2.0 / 3 * flavours + (config.loops == 2 ? (102 - 38.0 / 3 * flavours) * a : 0));
    };
    alphaS += step * slope(alphaS + step / 2 * slope(alphaS));
  }
  return alphaS;
}

TEST(RunningCoupling, SolvesItsEquationAcrossThresholds) {
  for (const int loops : {1, 2}) {
    const CouplingConfig config{.alphaS = 0.121, .loops = loops};
    for (const double scale : {0.9, 1.5, 3.0, 4.8, 20.0, 91.1876, 500.0, 1e4}) {
      EXPECT_NEAR(RunningCoupling{config}.at(scale) / integrated(config, scale), 1, 1e-4)
          << loops << " " << scale;
    }
  }
  EXPECT_EQ(RunningCoupling{{.loops = 0}}.at(0.01), 0.118);
}

TEST(RunningCoupling, NeverPassesItsLargestValue) {
  for (const double alphaS : {0.1, 0.118, 0.15, 0.5}) {
    const RunningCoupling coupling{{.alphaS = alphaS, .largest = 0.9}};
    double before = 0;
    for (int step = 0; step < 700; ++step) {
      const double scale = 1e4 * std::pow(0.97, step);
      EXPECT_GE(coupling.at(scale), before);
      EXPECT_LE(coupling.cmwAt(scale), 0.9);
      before = coupling.at(scale);
    }
    EXPECT_EQ(before, 0.9);
  }
}

// With five flavours the scheme's Lambda is 1.569 times that of MS-bar; the two forms agree to first order.
TEST(RunningCoupling, CmwRescalesLambda) {
  const RunningCoupling coupling{{.alphaS = 0.001}};
  EXPECT_NEAR((coupling.cmwAt(50) - coupling.at(50)) / (coupling.at(50 / 1.569) - coupling.at(50)), 1, 0.003);
}

TEST(RunningCoupling, RefusesBadSettings) {
  EXPECT_THROW(RunningCoupling({.alphaS = 0}), InputError);
  EXPECT_THROW(RunningCoupling({.alphaS = 0.5, .largest = 0.4}), InputError);
  EXPECT_THROW(RunningCoupling({.loops = 3}), InputError);
  EXPECT_THROW(RunningCoupling({.charmThreshold = 6}), InputError);
}

}  // namespace
}  // namespace bt

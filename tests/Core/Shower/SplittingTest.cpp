#include <gtest/gtest.h>

#include <random>

#include "Core/Shower/detail/Recoil.h"
#include "Core/Shower/detail/Trial.h"

namespace bt::detail {
namespace {

class Splitting : public testing::Test {
protected:
  double uniform() { return std::uniform_real_distribution{}(engine_); }
  double logUniform(double low, double high) { return low * exp(uniform() * log(high / low)); }
  double anyMass() { return uniform() < 0.4 ? 0 : logUniform(1, 200); }

  MassiveMomentum<double> parton(double mass) {
    const double cosine = 2 * uniform() - 1;
    const ThreeVector<double> along = direction(cosine, uniform());
    return {onShell(logUniform(1, 1000) * along, mass), mass};
  }

private:
  std::mt19937_64 engine_{3};
};

TEST_F(Splitting, RecoilInvertsTheDipoleMapping) {
  int valid = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    const bool pair = trial % 2 == 0;
    const double pairMass = pair ? anyMass() : 0;
    const MassiveMomentum<double> emitter = parton(pair ? 0 : anyMass());
    const MassiveMomentum<double> spectator = parton(anyMass());
    const double y = logUniform(1e-4, 1);
    const double share = uniform();
    const auto [i, j, k, physical] = recoil(emitter, spectator, pairMass, y, share, uniform());
    if (!physical) {
      continue;
    }
    ++valid;
    const FourVector<double> total = emitter.momentum + spectator.momentum;
    const double tolerance = 1e-11 * square(total.e);
    ASSERT_NEAR(dot(i, i), square(emitter.mass + pairMass), tolerance);
    ASSERT_NEAR(dot(j, j), square(pairMass), tolerance);
    ASSERT_NEAR(dot(k, k), square(spectator.mass), tolerance);
    ASSERT_GT(min(i.e, min(j.e, k.e)), 0);
    ASSERT_NEAR(dot(i, j) / (dot(i, j) + dot(i + j, k)), y, 1e-7);
    ASSERT_NEAR(dot(j, k) / dot(i + j, k), share, 1e-7);
    const auto atRest = [&](const FourVector<double>& p) {
      return unit(toRestFrame(p, total, sqrt(dot(total, total))).p);
    };
    ASSERT_NEAR(dot(atRest(k), atRest(spectator.momentum)), 1, 1e-9);
  }
  EXPECT_GT(valid, 2000);
}

TEST_F(Splitting, AzimuthIsThatOfTheRestFrame) {
  for (int trial = 0; trial < 1000; ++trial) {
    const FourVector<double> p = parton(anyMass()).momentum;
    const FourVector<double> q = parton(anyMass()).momentum;
    const double turns = uniform();
    EXPECT_NEAR(-dot(transverseTo(p, q, 0.0), transverseTo(p, q, turns)), cos(2 * pi<double> * turns), 1e-8);
  }
}

TEST_F(Splitting, OverestimateCoversEveryGluonEmission) {
  float highest = 0;
  for (int trial = 0; trial < 400000; ++trial) {
    ShowerRules rules{};
    rules.softPt = trial % 4 < 2;
    const bool gluon = trial % 2 == 0;
    const auto invariant = static_cast<float>(logUniform(1, 1e8));
    const Emitter<float> emitter{invariant, gluon ? 0 : static_cast<float>(square(anyMass())),
                                 static_cast<float>(square(anyMass())), gluon};
    const auto pt2 = static_cast<float>(logUniform(0.04, invariant));
    const auto eta = static_cast<float>(uniform() * log(1 + invariant / pt2));
    const float share = sqrt(pt2 / invariant * (exp(eta) - 1));
    const float chance = propose<float>(rules, {emitter, pt2, 0, exp(eta), share, 0}).chance;
    // A gluon must leave room for five flavours of quark pairs.
    const float ofPairs = 5 * etaPerFlavour * pt2 / invariant * exp(eta) / (2 * share);
    highest = max(highest, gluon && chance != 0 ? chance + ofPairs : chance);
  }
  EXPECT_LT(highest, 1.0001);
  EXPECT_GT(highest, 0.99);
}

TEST(CouplingTables, FollowTheCouplingAndInvertEachOther) {
  for (const double cutoff : {0.4, 1.0, 20.0}) {
    ShowerConfig config;
    config.cutoff = cutoff;
    config.scaleFactor = 0.8;
    const CouplingTables tables{config};
    Queue queue{Device{{.backend = "scalar"}}};
    const CouplingView view = tables.on(queue);
    const RunningCoupling coupling{config.coupling};
    double level = 0;
    constexpr double step = 0.005;
    for (int i = 0; i < 4000; ++i) {
      const double logPt2 = 2 * log(cutoff) + i * step;
      const double alphaS = coupling.cmwAt(0.8 * exp(logPt2 / 2));
      // The scheme's factor has small steps at the thresholds, which a table smooths.
      ASSERT_NEAR(view.couplingAt(static_cast<float>(logPt2)) / alphaS, 1, 0.03);
      ASSERT_NEAR(view.levelAt(static_cast<float>(logPt2)), level, 5e-5);
      ASSERT_NEAR(log(view.pt2At(static_cast<float>(level))), logPt2, 0.01);
      ASSERT_LE(view.tangentStart + view.tangentSlope * level,
                log(view.pt2At(static_cast<float>(level))) - 2 * log(cutoff));
      level += step * coupling.cmwAt(0.8 * exp(logPt2 / 2 + step / 4)) / (2 * pi<double>);
    }
  }
}

}  // namespace
}  // namespace bt::detail

#include "Core/Generator/Annihilation.h"

#include <gtest/gtest.h>

#include "../Compute/Devices.h"
#include "Core/Base/Error.h"
#include "Core/Generator/detail/FlavourRates.h"
#include "Events.h"

namespace bt {
namespace {

constexpr double hugeMass = 1e9;  ///< of a Z that leaves the photon alone

HardEvents generate(const Annihilation& generator, int events) {
  Queue queue{Device{{.backend = "cpu"}}};
  return generator.generate(queue, moduleKey(1, "hard"), eventRange(0, events));
}

/// The correction in units of alpha_s / pi.
double correction(const AnnihilationConfig& config) {
  const Annihilation generator{config};
  return (generator.crossSection() / generator.bornCrossSection() - 1) * pi<double> / generator.alphaS();
}

double cosineOf(const detail::ParticleRow& row) {
  return row.pz / length(momentumOf(row).p);
}

TEST(Annihilation, PhotonGivesThePartonModelsRatio) {
  const auto ratio = [](double sqrtS) {
    const Annihilation generator{
        {.sqrtS = sqrtS, .order = Order::lo, .alphaEm = 1 / 137.036, .zMass = hugeMass}};
    return generator.crossSection() / (86.8544e3 / square(sqrtS));  // over that of muon pairs
  };
  const auto massive = [](double mass, double sqrtS) {
    const double beta = sqrt(1 - square(2 * mass / sqrtS));
    return beta * (3 - beta * beta) / 2;
  };
  EXPECT_NEAR(ratio(3.7), 2, 1e-4);
  EXPECT_NEAR(ratio(10.5), 2 + 4.0 / 3 * massive(1.5, 10.5), 1e-4);
  EXPECT_NEAR(ratio(11), 2 + 4.0 / 3 * massive(1.5, 11) + massive(4.8, 11) / 3, 1e-4);
}

// LEP's pole values: 41.5 nb, R_b = 0.216, R_c = 0.172. One per cent allows for the electroweak loops.
TEST(Annihilation, PeakAgreesWithLep) {
  const auto crossSection = [](const std::vector<int>& flavours) {
    return Annihilation{{.sqrtS = qcd::zMass, .flavours = flavours}}.crossSection();
  };
  const double all = crossSection({1, 2, 3, 4, 5});
  EXPECT_NEAR(all / 41.5e3, 1, 0.02);
  EXPECT_NEAR(crossSection({5}) / all, 0.216, 0.004);
  EXPECT_NEAR(crossSection({4}) / all, 0.172, 0.002);
}

TEST(Annihilation, BornAnglesHaveTheAsymmetryOfTheCouplings) {
  const auto parity = [](double charge) {
    const double ratio = 1 - 4 * charge * 0.2315;
    return 2 * ratio / (1 + ratio * ratio);
  };
  constexpr int events = 200000;
  const auto moments = [](const AnnihilationConfig& config) {
    const HardEvents made = generate(Annihilation{config}, events);
    const EventView view{made.particles};
    std::pair<double, double> sums;
    for (int event = 0; event < events; ++event) {
      const double cosine = cosineOf(view.row(event, 3));
      sums.first += copySign(1.0 / events, cosine);
      sums.second += cosine * cosine / events;
    }
    return sums;
  };
  const auto [asymmetry, meanSquare] = moments({.sqrtS = qcd::zMass, .order = Order::lo, .flavours = {1}});
  EXPECT_NEAR(asymmetry, 0.75 * parity(1) * parity(1.0 / 3), 0.007);
  EXPECT_NEAR(meanSquare, 0.4, 0.003);
  // Below the peak the interference makes it large and negative; at threshold the quarks are isotropic.
  EXPECT_LT(moments({.sqrtS = 60, .order = Order::lo, .flavours = {2}}).first, -0.5);
  EXPECT_NEAR(moments({.sqrtS = 11, .order = Order::lo, .flavours = {5}, .bottomMass = 5.44}).second, 1.0 / 3,
              0.003);
}

TEST(Annihilation, MasslessCorrectionIsAlphaSOverPi) {
  for (const double sqrtS : {10.0, 91.2, 1e4}) {
    EXPECT_NEAR(correction({.sqrtS = sqrtS, .charmMass = 0, .bottomMass = 0}), 1, 1e-4);
  }
  EXPECT_NEAR(correction({.flavours = {5}, .bottomMass = 0.01}), 1, 1e-3);
}

double dilogarithm(double x) {
  double sum = 0;
  for (int n = 1000; n > 0; --n) {
    sum = x * (sum + 1.0 / (n * n));
  }
  return sum;
}

// The closed forms, as in Chetyrkin, Kuehn and Kwiatkowski's review of the e+ e- cross section (1996).
TEST(Annihilation, MassiveCorrectionEqualsTheClosedForms) {
  const auto ofCurrent = [](bool axial, double mass) {
    // At this mixing angle the b quark has no vector coupling, and a narrow Z outshines the photon.
    return correction({.sqrtS = 100,
                       .flavours = {5},
                       .bottomMass = 100 * mass,
                       .sin2ThetaW = 0.75,
                       .zMass = axial ? 100 : hugeMass,
                       .zWidth = 1e-4});
  };
  for (const double mass : {0.003, 0.05, 0.2, 0.35, 0.49}) {
    const double v = sqrt(1 - 4 * mass * mass);
    const double v2 = v * v;
    const double rho = (1 - v) / (1 + v);
    const double common = (1 + v2) * (dilogarithm(rho * rho) + 2 * dilogarithm(rho) -
                                      log(pow(1 + v, 3.0) / (8 * v2)) * log(rho)) +
                          3 * v * log((1 - v2) / (4 * v)) - v * log(v);
    const double vector = (-(33 + v2 * (22 - 7 * v2)) / 24 * log(rho) + v * (5 - 3 * v2) / 4) / (1 - v2 / 3);
    const double axial =
        (-(21 + v2 * (59 + v2 * (19 - 3 * v2))) / 32 * log(rho) + v * (-21 + v2 * (30 + 3 * v2)) / 16) / v2;
    EXPECT_NEAR(ofCurrent(false, mass) * v / (qcd::cF * (common + vector)), 1, 2e-4) << mass;
    EXPECT_NEAR(ofCurrent(true, mass) * v / (qcd::cF * (common + axial)), 1, 2e-4) << mass;
  }
}

TEST(Annihilation, FixedOrderEventsGiveTheKnownMoments) {
  constexpr int groups = 400000;
  const Annihilation generator{{.order = Order::fixedNlo, .charmMass = 0, .bottomMass = 0}};
  const HardEvents made = generate(generator, 4 * groups);
  const EventView view{made.particles};
  const auto weights = made.info.weight.host();
  const double toBorn = made.info.crossSection.host()[0] / generator.bornCrossSection() / 4;
  Mean total, thrust, c;
  for (int first = 0; first < 4 * groups; first += 4) {
    total.add(toBorn * (weights[first] + weights[first + 1] + weights[first + 2] + weights[first + 3]));
    double x[3];
    for (int i = 0; i < 3; ++i) {
      x[i] = 2 * momentumOf(view.row(first + 1, 3 + i)).e / 91.2;
    }
    // Both shapes are 0 for the two partons of the other three events.
    const double weight = toBorn * weights[first + 1];
    thrust.add(weight * (1 - std::max({x[0], x[1], x[2]})));
    c.add(weight * 6 * (1 - x[0]) * (1 - x[1]) * (1 - x[2]) / (x[0] * x[1] * x[2]));
  }
  const double unit = generator.alphaS() / (2 * pi<double>);
  EXPECT_NEAR((total.value(groups) - 1) / (2 * unit), 1, 0.01);
  for (const auto& [mean, known] : {std::pair{thrust, 2.103}, {c, 8.638}}) {
    EXPECT_NEAR(mean.value(groups), known * unit, 4 * mean.error(groups));
    EXPECT_LT(mean.error(groups), 0.0025 * known * unit);
  }
}

// The quark's asymmetry falls by c alpha_s / pi, with c = 1 without a mass and about 0.8 for b at the peak.
TEST(Annihilation, GluonsLowerTheAsymmetry) {
  for (const auto& [mass, expected] : {std::pair{0.0, 1.0}, {4.8, 0.8}}) {
    // A small mixing angle makes the asymmetry large, and leaves the relative change of the excess as it is.
    const AnnihilationConfig config{
        .order = Order::fixedNlo, .flavours = {5}, .bottomMass = mass, .sin2ThetaW = 0.05};
    const Annihilation generator{config};
    const auto excess = [&](double alphaS) {
      const detail::FlavourRates rates = detail::flavourRates(config, 5, config.bottomMass, alphaS);
      return 0.75 * (rates.twoPartons[2] - rates.twoPartons[0]);
    };
    constexpr int events = 800000;
    const HardEvents made = generate(generator, events);
    const EventView view{made.particles};
    const auto weights = made.info.weight.host();
    // The sign of the cosine has 1.5 times the mean of the cosine, and far more noise.
    double real = 0;
    for (int event = 0; event < events; ++event) {
      real += event % 4 == 0 ? 0 : 1.5 * cosineOf(view.row(event, 3)) * weights[event] / events;
    }
    const double change = (excess(generator.alphaS()) + real * generator.crossSection()) / excess(0) - 1;
    EXPECT_NEAR(correction({.flavours = {5}, .bottomMass = mass}) - change * pi<double> / generator.alphaS(),
                expected, 0.05);
  }
}

TEST(Annihilation, RecordsAreWholeAtAnyEnergy) {
  for (const Order order : {Order::nlo, Order::fixedNlo}) {
    for (const double sqrtS : {2.0, 3.75, 10.58, 91.2, 1e4}) {
      constexpr int events = 5000;
      const HardEvents made = generate(Annihilation{{.sqrtS = sqrtS, .order = order}}, events);
      checkShape(made.particles);
      checkShape(made.info);
      EXPECT_EQ(made.overweights, 0);
      const EventView view{made.particles};
      for (int event = 0; event < events; ++event) {
        ASSERT_LT(view.imbalance(event, {sqrtS, {}}), 1e-12 * sqrtS) << sqrtS << " " << event;
        const auto partons = view.finals(event);
        ASSERT_EQ(partons.front().pdgId, -partons.back().pdgId);
        ASSERT_EQ(partons.front().charge, partons.front().pdgId % 2 == 0 ? 2.0F / 3 : -1.0F / 3);
        ASSERT_EQ(partons[0].colour, partons[1].anticolour);
        ASSERT_EQ(partons[partons.size() - 2].colour, partons.back().anticolour);
        ASSERT_EQ(partons.back().parent, view.row(event, 2).endVertex);
        ASSERT_TRUE(order == Order::fixedNlo || abs(made.info.weight.host()[event]) == 1);
        ASSERT_EQ(made.info.scale.host()[event] > 0, order == Order::nlo);
      }
      EXPECT_EQ(view.row(0, 0).pdgId, 11);
      EXPECT_NEAR(momentumOf(view.row(0, 0)).e, sqrtS / 2, 1e-12 * sqrtS);
      EXPECT_GT(view.row(0, 0).pz, 0);
    }
  }
}

TEST(Annihilation, NoWeightPassesTheMaximum) {
  for (const double mass : {0.0, 0.1, 2.0, 10.0, 25.0, 40.0, 45.0}) {
    const Annihilation generator{{.flavours = {5}, .alphaS = 0.2, .bottomMass = mass}};
    EXPECT_EQ(generate(generator, 300000).overweights, 0) << mass;
  }
}

TEST(Annihilation, BitsDoNotDependOnBackendOrBatch) {
  for (const Order order : {Order::nlo, Order::fixedNlo}) {
    const Annihilation generator{{.order = order}};
    const auto run = [&](const Device& device, int batch) {
      std::vector<std::string> particles, info;
      for (int first = 0; first < 1001; first += batch) {
        Queue queue{device};
        const HardEvents made =
            generator.generate(queue, moduleKey(7, "hard"), eventRange((1ULL << 32) - 500 + first, batch));
        queue.finish();
        appendColumns(made.particles, particles);
        appendColumns(made.info, info);
      }
      return std::pair{particles, info};
    };
    const auto expected = run(everyDevice().front(), 1001);
    for (const Device& device : everyDevice()) {
      EXPECT_TRUE(run(device, 77) == expected) << labelOf(device);
    }
  }
  EXPECT_EQ(generate(Annihilation{{}}, 0).particles.events(), 0);
}

TEST(Annihilation, RefusesWhatIsClosedOrUnknown) {
  EXPECT_THROW(Annihilation({.sqrtS = 1.9}), InputError);
  EXPECT_THROW(Annihilation({.sqrtS = 10.5, .flavours = {5}, .bottomMass = 0}), InputError);
  EXPECT_THROW(Annihilation({.flavours = {5}, .bottomMass = 46}), InputError);
  EXPECT_THROW(Annihilation({.sqrtS = detail::notANumber<double>}), InputError);
  EXPECT_THROW(Annihilation({.flavours = {}}), InputError);
  EXPECT_THROW(Annihilation({.flavours = {6}}), InputError);
  EXPECT_THROW(Annihilation({.flavours = {1, 1}}), InputError);
}

}  // namespace
}  // namespace bt

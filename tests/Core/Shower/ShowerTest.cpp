#include <gtest/gtest.h>

#include <set>

#include "../Compute/Devices.h"
#include "../Generator/Events.h"
#include "Core/Base/Error.h"
#include "Core/Generator/Annihilation.h"
#include "Core/Shower/DipoleShower.h"
#include "Core/Species/PdgCode.h"

namespace bt {
namespace {

using detail::ParticleRow;
using Rows = std::vector<ParticleRow>;

Rows quarkPair(double sqrtS, double mass = 0) {
  const double p = sqrt(square(sqrtS / 2) - mass * mass);
  return {{.pdgId = 5, .pz = p, .mass = mass, .colour = 1},
          {.pdgId = -5, .pz = -p, .mass = mass, .anticolour = 1}};
}

Rows gluonPair(double sqrtS) {
  return {{.pdgId = 21, .pz = sqrtS / 2, .colour = 1, .anticolour = 2},
          {.pdgId = 21, .pz = -sqrtS / 2, .colour = 2, .anticolour = 1}};
}

ShoweredEvents shower(const ShowerConfig& config, const Particles& events, const EventInfo* info = nullptr) {
  Queue queue{Device{{.backend = "cpu"}}};
  return DipoleShower{config}.shower(queue, events, info, moduleKey(1, "shower"),
                                     eventRange(0, events.events()));
}

HardEvents hardEvents(double sqrtS, int events) {
  Queue queue{Device{{.backend = "cpu"}}};
  return Annihilation{{.sqrtS = sqrtS}}.generate(queue, moduleKey(1, "hard"), eventRange(0, events));
}

/// Each chain runs from a quark over gluons to an antiquark, and has tags of its own.
void expectColourOrder(const Rows& partons) {
  std::set<int> tags;
  int open = 0;
  for (const ParticleRow& parton : partons) {
    ASSERT_EQ(parton.anticolour, open);
    ASSERT_EQ(parton.colour != 0, parton.pdgId > 0);
    ASSERT_EQ(parton.anticolour != 0, parton.pdgId < 0 || parton.pdgId == pdg::gluon);
    ASSERT_TRUE(parton.colour == 0 || tags.insert(parton.colour).second);
    open = parton.colour;
  }
  ASSERT_EQ(open, 0);
}

TEST(Shower, KeepsMomentumFlavourAndColourAtAnyEnergy) {
  for (const auto& [sqrtS, events] :
       {std::pair{3.0, 500}, {10.58, 2000}, {91.2, 3000}, {1e4, 300}, {1e6, 5}}) {
    for (const Evolution evolution : {Evolution::pt, Evolution::softPt}) {
      const HardEvents hard = hardEvents(sqrtS, events);
      const ShoweredEvents made = shower({.cutoff = 0.4, .evolution = evolution}, hard.particles, &hard.info);
      checkShape(made.particles);
      const EventView before{hard.particles};
      const EventView view{made.particles};
      EXPECT_EQ(made.emissions, made.particles.size() - 2 * hard.particles.size() + 3 * events);
      for (int event = 0; event < events; ++event) {
        ASSERT_LT(view.imbalance(event, {sqrtS, {}}), 1e-10 * sqrtS) << sqrtS << " " << event;
        const Rows partons = view.finals(event);
        ASSERT_EQ(std::ssize(partons), view.size(event) - before.size(event));
        ASSERT_EQ(view.row(event, 4).endVertex, 3);
        ASSERT_NO_FATAL_FAILURE(expectColourOrder(partons));
        int net[6] = {};
        for (const ParticleRow& parton : partons) {
          const int flavour = parton.pdgId == pdg::gluon ? 0 : abs(parton.pdgId);
          net[flavour] += flavour == 0 ? 0 : parton.pdgId / flavour;
          ASSERT_EQ(parton.parent, 3);
          ASSERT_EQ(parton.charge, static_cast<float>(pdg::threeCharge(parton.pdgId)) / 3);
          ASSERT_EQ(parton.mass, flavour == 4 ? 1.5 : flavour == 5 ? 4.8 : 0);
        }
        ASSERT_EQ(std::ranges::count(net, 0), 6);
      }
    }
  }
}

/// The integral of kernel(z, y) (1 - y) dz d log pT^2 over a massless dipole, for pT^2 above kappa s.
template <class Kernel>
double integrate(double kappa, bool softPt, Kernel kernel) {
  constexpr int steps = 400;
  double sum = 0;
  for (int i = 0; i < steps; ++i) {
    const double y = exp(log(kappa) * (i + 0.5) / steps);
    // The lowest 1 - z, and the highest.
    const double low = softPt ? kappa / y : (1 - sqrt(max(1 - 4 * kappa / y, 0.0))) / 2;
    const double range = log((softPt ? 1 : 1 - low) / low);
    for (int j = 0; j < steps; ++j) {
      const double share = low * exp(range * (j + 0.5) / steps);
      sum += kernel(1 - share, y) * (1 - y) * share * range;
    }
  }
  return -sum * log(kappa) / square(steps);
}

constexpr double smallAlphaS = 0.02;
constexpr int manyEvents = 200000;

ShowerConfig oneEmission() {
  return {.coupling = {.alphaS = smallAlphaS, .loops = 0},
          .cmw = false,
          .cutoff = 1,
          .evolution = Evolution::pt,
          .pairDamping = false,
          .charmMass = 0,
          .bottomMass = 0,
          .maxEmissions = 1};
}

void expectCount(double count, double chance) {
  EXPECT_NEAR(count, manyEvents * chance, 4 * sqrt(manyEvents * chance * (1 - chance)));
}

TEST(Shower, QuarksRadiateByTheirSudakovFactor) {
  for (const bool softPt : {false, true}) {
    ShowerConfig config = oneEmission();
    config.evolution = softPt ? Evolution::softPt : Evolution::pt;
    const double rate =
        2 * qcd::cF * integrate(1e-4, softPt, [](double z, double y) { return 2 / (1 - z + z * y) - 1 - z; });
    expectCount(shower(config, repeated(quarkPair(100), manyEvents)).emissions,
                1 - exp(-rate * smallAlphaS / (2 * pi<double>)));
  }
}

TEST(Shower, GluonsSplitByTheirSudakovFactor) {
  const double gluons = 2 * qcd::cA * integrate(1e-4, false, [](double z, double y) {
                          return 2 / (1 - z + z * y) - 2 + z * (1 - z);
                        });
  const double pairs =
      2 * 5 * qcd::tR * integrate(1e-4, false, [](double z, double) { return 1 - 2 * z * (1 - z); });
  const Particles events = repeated(gluonPair(100), manyEvents);
  for (const int flavours : {0, 5}) {
    ShowerConfig config = oneEmission();
    config.pairFlavours = flavours;
    expectCount(shower(config, events).emissions,
                1 - exp(-(gluons + pairs * flavours / 5) * smallAlphaS / (2 * pi<double>)));
  }
}

// A gluon of mass M makes a pair of velocity beta at the rate TR beta (1 - beta^2 / 3) d log M^2.
TEST(Shower, HeavyPairsHaveTheirThresholdFactor) {
  constexpr double sqrtS = 100, mass = 4.8;
  ShowerConfig config = oneEmission();
  config.coupling.alphaS = 0.001;
  config.bottomMass = mass;
  config.cutoff = 0.2;
  const Particles events = repeated(gluonPair(sqrtS), 100000);
  const DipoleShower showering{config};
  Queue queue{Device{{.backend = "cpu"}}};
  double made = 0;
  constexpr int rounds = 30;
  for (int round = 0; round < rounds; ++round) {
    const auto showered =
        showering.shower(queue, events, nullptr, moduleKey(round, "shower"), eventRange(0, 100000));
    made += static_cast<double>(std::ranges::count(showered.particles.pdgId.host(), pdg::bottom));
  }
  constexpr int steps = 1000;
  const double step = 2 * log(sqrtS / (2 * mass)) / steps;
  double rate = 0;
  for (int i = 0; i < steps; ++i) {
    const double mass2 = 4 * mass * mass * exp((i + 0.5) * step);
    const double beta = sqrt(1 - 4 * mass * mass / mass2);
    rate += 2 * qcd::tR * beta * (1 - beta * beta / 3) * (1 - mass2 / square(sqrtS)) * step;
  }
  const double expected = rounds * 100000 * rate * 0.001 / (2 * pi<double>);
  EXPECT_NEAR(made, expected, 4 * sqrt(expected));
}

TEST(Shower, HeavyQuarksHaveADeadCone) {
  const auto within = [](double mass) {
    ShowerConfig config = oneEmission();
    config.cutoff = 0.2;
    constexpr int events = 100000;
    const ShoweredEvents made = shower(config, repeated(quarkPair(100, mass), events));
    const EventView view{made.particles};
    int count = 0;
    for (int event = 0; event < events; ++event) {
      if (view.size(event) == 5) {
        const double cosine =
            dot(unit(momentumOf(view.row(event, 2)).p), unit(momentumOf(view.row(event, 3)).p));
        count += oneIf<int>(cosine > cos(0.1));
      }
    }
    return count;
  };
  EXPECT_LT(within(10), 0.1 * within(0));  // m / E is twice that angle
}

TEST(Shower, MassAsTheScaleMakesFewerPairs) {
  const auto quarks = [](PairScale scale) {
    const ShoweredEvents made = shower({.pairScale = scale}, repeated(gluonPair(30), 20000));
    return static_cast<double>(std::ranges::count(made.particles.pdgId.host(), pdg::up));
  };
  const double ratio = quarks(PairScale::mass) / quarks(PairScale::pt);
  EXPECT_GT(ratio, 0.5);
  EXPECT_LT(ratio, 0.85);
}

TEST(Shower, DampedPairsFollowTheDecayOfAScalar) {
  ShowerConfig config = oneEmission();
  config.cutoff = 20;
  config.pairDamping = true;
  const auto made = shower(config, repeated(gluonPair(100), 5 * manyEvents));
  const auto quarks = std::ranges::count_if(made.particles.pdgId.host(), [](int code) { return code < 0; });
  const double rate = 2 * 5 * qcd::tR * integrate(0.04, false, [](double z, double y) {
                        return square(1 - y) * (1 - 2 * z * (1 - z));
                      });
  // The Sudakov factor takes 2% at most.
  const double expected = 5 * manyEvents * rate * smallAlphaS / (2 * pi<double>);
  EXPECT_NEAR(static_cast<double>(quarks), expected, 4 * sqrt(expected) + 0.02 * expected);
}

TEST(Shower, EmitsBetweenTheCutoffAndTheEventsScale) {
  constexpr int events = 5000;
  EventInfo info;
  info.scale = std::vector<double>(events, 8);
  const ShoweredEvents made = shower({.cutoff = 2, .evolution = Evolution::pt, .maxEmissions = 1},
                                     repeated(quarkPair(100), events), &info);
  const EventView view{made.particles};
  double lowest = 100, highest = 0;
  for (int event = 0; event < events; ++event) {
    if (view.size(event) == 5) {
      const double a = 2 * dot(momentumOf(view.row(event, 2)), momentumOf(view.row(event, 3)));
      const double b = 2 * dot(momentumOf(view.row(event, 4)), momentumOf(view.row(event, 3)));
      // Either quark may have been the emitter.
      const double first = sqrt(a * b * (1e4 - a - b)) / (1e4 - a);
      const double second = sqrt(a * b * (1e4 - a - b)) / (1e4 - b);
      lowest = min(lowest, max(first, second));
      highest = max(highest, min(first, second));
    }
  }
  EXPECT_NEAR(lowest, 2, 0.02);
  EXPECT_NEAR(highest, 8, 0.08);
}

TEST(Shower, LeavesOtherParticlesAndKeepsSingletsApart) {
  const Rows rows{{.pdgId = 2, .status = ParticleStatus::beam, .pz = 500, .colour = 900},
                  {.pdgId = 13, .px = 20, .mass = 0.1},
                  {.pdgId = 21, .px = 30, .py = 10, .x = 2, .colour = 1, .anticolour = 2},
                  {.pdgId = 2, .py = 70, .colour = 900},
                  {.pdgId = 21, .px = -30, .pz = 40, .colour = 2, .anticolour = 1}};
  constexpr int events = 500;
  const ShoweredEvents made = shower({}, repeated(rows, events));
  const EventView view{made.particles};
  EXPECT_GT(made.emissions, 3 * events);
  for (int event = 0; event < events; ++event) {
    const Rows finals = view.finals(event);
    ASSERT_EQ(finals[0].px, 20);
    ASSERT_EQ(finals[0].endVertex, -1);
    // The quark's line ends in no final parton, so it has no dipole.
    ASSERT_EQ(std::ranges::count_if(finals,
                                    [](const ParticleRow& row) { return row.colour == 900 && row.py == 70; }),
              1);
    ASSERT_LT(view.imbalance(event, momentumOf(rows[1]) + momentumOf(rows[2]) + momentumOf(rows[3]) +
                                        momentumOf(rows[4])),
              1e-10);
    ASSERT_EQ(finals.back().x, 2);
    ASSERT_EQ(finals.back().parent, 2);
  }
}

TEST(Shower, EndsOnEmptyAndBrokenEvents) {
  EXPECT_EQ(shower({}, repeated({}, 0)).particles.events(), 0);
  EXPECT_EQ(shower({.variations = {2}}, repeated({}, 3)).particles.size(), 0);
  for (const double pz : {0.0, -50.0, detail::notANumber<double>, detail::infinity<double>, 1e300}) {
    Rows rows = quarkPair(100);
    rows[0].pz = pz;
    EXPECT_EQ(shower({.variations = {2}}, repeated(rows, 20)).emissions, 0) << pz;
  }
}

TEST(Shower, VariationWeightsStandForOtherScales) {
  constexpr int events = 60000;
  const Particles input = repeated(quarkPair(91.2, 4.8), events);
  ShowerConfig config{.cutoff = 2, .pairScale = PairScale::mass, .variations = {0.6, 1, 2}};
  const ShoweredEvents central = shower(config, input);
  EXPECT_EQ(central.info->variationNames, (std::vector<std::string>{"MUR=0.6", "MUR=1", "MUR=2"}));
  const EventView view{central.particles};
  const auto weights = central.info->variation.host();
  const std::vector<double> factors = std::exchange(config.variations, {});
  for (int i = 0; i < 3; ++i) {
    config.scaleFactor = factors[i];
    const ShoweredEvents direct = shower(config, input);
    Mean weight, emissions;
    for (int event = 0; event < events; ++event) {
      weight.add(weights[3 * event + i]);
      emissions.add(weights[3 * event + i] * (view.size(event) - 4));
    }
    EXPECT_NEAR(weight.value(events), 1, 4 * weight.error(events));
    EXPECT_NEAR(emissions.value(events), static_cast<double>(direct.emissions) / events,
                5 * emissions.error(events));
    if (factors[i] == 1) {
      std::vector<std::string> with, without;
      appendColumns(central.particles, with);
      appendColumns(direct.particles, without);
      EXPECT_TRUE(with == without);
      EXPECT_FALSE(direct.info.has_value());
    }
  }
}

TEST(Shower, VariationsFollowTheIncomingOnes) {
  HardEvents hard = hardEvents(91.2, 2);
  hard.info.weight = {-2, 3};
  hard.info.variationNames = {"MUR=1"};
  hard.info.variationOffsets = {0, 1, 2};
  hard.info.variation = {7, 8};
  const EventInfo info = *shower({.variations = {1}}, hard.particles, &hard.info).info;
  checkShape(info);
  EXPECT_EQ(info.variationNames, (std::vector<std::string>{"MUR=1", "SHOWER_MUR=1"}));
  EXPECT_TRUE(std::ranges::equal(info.variation.host(), std::vector<double>{7, -2, 8, 3}));
  EXPECT_TRUE(std::ranges::equal(info.crossSection.host(), hard.info.crossSection.host()));
}

TEST(Shower, BitsDoNotDependOnBackendOrBatch) {
  const Annihilation generator{{.sqrtS = 2000}};
  const DipoleShower showering{{.pairScale = PairScale::mass, .variations = {0.5, 2}}};
  const auto run = [&](const Device& device, int batch) {
    std::vector<std::string> particles, info;
    for (int first = 0; first < 105; first += batch) {
      Queue queue{device};
      const auto numbers = eventRange(first, batch);
      const HardEvents hard = generator.generate(queue, moduleKey(7, "hard"), numbers);
      const ShoweredEvents made =
          showering.shower(queue, hard.particles, &hard.info, moduleKey(7, "shower"), numbers);
      queue.finish();
      appendColumns(made.particles, particles);
      appendColumns(*made.info, info);
    }
    return std::pair{particles, info};
  };
  const auto expected = run(everyDevice().front(), 1);
  for (const Device& device : everyDevice()) {
    EXPECT_TRUE(run(device, 35) == expected) << labelOf(device);
  }
}

TEST(Shower, OnlyNumbersAndCountersAreCopied) {
  constexpr int events = 4000;
  const Annihilation generator{{}};
  const DipoleShower showering{{}};
  Queue queue{Device{{.backend = "emulated"}}};
  const auto numbers = eventRange(0, events);
  const HardEvents hard = generator.generate(queue, moduleKey(7, "hard"), numbers);
  showering.shower(queue, hard.particles, &hard.info, moduleKey(7, "shower"), numbers);
  queue.finish();
  EXPECT_LT(queue.statistics().copies, 100);
  // The event numbers for each of the two, and the tables once.
  EXPECT_LT(queue.statistics().copiedBytes, 16 * events + 40000);
}

TEST(Shower, RefusesBadSettings) {
  EXPECT_THROW(DipoleShower({.cutoff = 0}), InputError);
  EXPECT_THROW(DipoleShower({.scaleFactor = -1}), InputError);
  EXPECT_THROW(DipoleShower({.pairFlavours = 6}), InputError);
  EXPECT_THROW(DipoleShower({.variations = {0}}), InputError);
  EXPECT_THROW(DipoleShower({.variations = {2, 2}}), InputError);
}

}  // namespace
}  // namespace bt

// Each step of the model against an independent calculation. Tolerances are four standard errors.

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <map>

#include "Core/Species/PdgCode.h"
#include "Sample.h"

namespace bt::test {
namespace {

constexpr int samples = 20000;

std::vector<Event> manyOf(const Event& event, int count = samples) {
  std::vector<Event> events(count, event);
  return events;
}

template <class Test>
double shareOf(const std::vector<Event>& events, Test test) {
  return static_cast<double>(std::ranges::count_if(events, test)) / static_cast<double>(events.size());
}

template <class Value>
double meanOf(const std::vector<Event>& events, Value value) {
  double sum = 0;
  for (const Event& event : events) {
    sum += value(event);
  }
  return sum / static_cast<double>(events.size());
}

double yieldOf(const std::vector<Event>& events, int code) {
  return meanOf(events, [code](const Event& event) {
    return static_cast<double>(std::ranges::count(event, code, &Row::pdgId));
  });
}

void expectShare(double found, double expected) {
  EXPECT_NEAR(found, expected, 4 * std::sqrt(expected * (1 - expected) / samples) + 1e-9);
}

double cosineOf(const Row& row) {
  return row.pz / length(momentumOf(row).p);
}

double pairMomentum(double mass, int first, int second) {
  const double m1 = table().at(first).mass;
  const double m2 = table().at(second).mass;
  return std::sqrt((square(mass) - square(m1 + m2)) * (square(mass) - square(m1 - m2))) / (2 * mass);
}

TEST(ClusterDecay, WeighsPairsBySpinFlavourAndMomentum) {
  // At 1.02 GeV, these are all the pairs that u dbar can give. The first holds the u.
  constexpr double mass = 1.02;
  const ClusterConfig config = plainModel();
  const double eta = square(std::cos(config.etaMixingAngle + std::atan(std::sqrt(2.0)))) / 2;
  std::map<std::pair<int, int>, double> weights{{{211, 111}, 0.5}, {{111, 211}, 0.5},   {{211, 221}, eta},
                                                {{221, 211}, eta}, {{321, -311}, 0.37}, {{211, 113}, 1.5},
                                                {{113, 211}, 1.5}, {{211, 223}, 1.5},   {{223, 211}, 1.5},
                                                {{213, 111}, 1.5}, {{111, 213}, 1.5}};
  double total = 0;
  for (auto& [pair, weight] : weights) {
    weight *= pairMomentum(mass, pair.first, pair.second);
    total += weight;
  }
  const std::vector<Event> made = hadronsOf(config, manyOf(backToBack(2, -1, mass)));
  for (const auto& entry : weights) {
    SCOPED_TRACE(entry.first.first * 1000 + entry.first.second);
    const auto isPair = [&](const Event& event) {
      return std::pair{event[0].pdgId, event[1].pdgId} == entry.first;
    };
    expectShare(shareOf(made, isPair), entry.second / total);
  }
}

TEST(ClusterDecay, KeepsTheWeightsOfHeavyMesons) {
  // Between the thresholds of B* pi and B eta, b ubar gives B or B* with a pion.
  constexpr double mass = 5.7;
  const std::vector<Event> made = hadronsOf(plainModel(), manyOf(backToBack(5, -2, mass)));
  const double plain = pairMomentum(mass, 511, 211) + pairMomentum(mass, 521, 111) / 2;
  const double excited = 3 * (pairMomentum(mass, 513, 211) + pairMomentum(mass, 523, 111) / 2);
  expectShare(yieldOf(made, -513) + yieldOf(made, -523), excited / (plain + excited));
}

TEST(ClusterDecay, MakesBaryonsAtTheSetOddsWhereItCan) {
  const auto baryonic = [](const Event& event) { return pdg::isBaryon(event[0].pdgId); };
  ClusterConfig config = plainModel();
  expectShare(shareOf(hadronsOf(config, manyOf(backToBack(2, -2, 3))), baryonic), 0.33 / 1.33);
  EXPECT_EQ(shareOf(hadronsOf(config, manyOf(backToBack(2, -2, 1.87), 500)), baryonic), 0);
  config.light.leadingBaryons = 0.5;
  expectShare(shareOf(hadronsOf(config, manyOf(backToBack(2, -2, 3))), baryonic), 0.165 / 1.165);
}

TEST(ClusterDecay, SingletAndDecupletWeightsHaveASwitch) {
  ClusterConfig config = plainModel();
  config.diquarkWeights.decay = 100;
  config.hadronWeights.singlet = config.hadronWeights.decuplet = 0;
  const std::vector<Event> partons = manyOf(backToBack(3, -2, 3.4), 2000);
  for (const bool applied : {false, true}) {
    config.baryonWeights = applied;
    const std::vector<Event> made = hadronsOf(config, partons);
    EXPECT_EQ(yieldOf(made, 3224) > 0, !applied);
    EXPECT_EQ(yieldOf(made, 102134) > 0, !applied);
    EXPECT_GT(yieldOf(made, 3122), 0);
  }
}

TEST(ClusterDecay, FillsIsospinMultipletsEvenly) {
  ClusterConfig config = plainModel();
  config.baryonIsospin = true;
  config.diquarkWeights = {.fission = 0, .decay = 100, .isoscalar = 3};
  std::vector<Event> partons;
  partons.reserve(samples);
  for (int i = 0; i < samples; ++i) {
    partons.push_back(backToBack(1 + i % 2, -3, 3.5));
  }
  const std::vector<Event> made = hadronsOf(config, partons);
  const std::vector<std::vector<int>> multiplets{
      {2224, 2214, 2114, 1114}, {2212, 2112}, {3222, 3212, 3112}, {-3222, -3212, -3112}, {3224, 3214, 3114}};
  for (const std::vector<int>& members : multiplets) {
    double mean = 0;
    for (const int code : members) {
      mean += yieldOf(made, code) / static_cast<double>(members.size());
    }
    EXPECT_GT(mean, 0.005);
    for (const int code : members) {
      SCOPED_TRACE(code);
      expectShare(yieldOf(made, code), mean);
    }
  }
}

TEST(ClusterDecay, AnIsoscalarDiquarkMakesNoDelta) {
  EXPECT_EQ(yieldOf(hadronsOf({}, manyOf(backToBack(2, 2101, 2.5), 1000)), 2214), 0);
  EXPECT_GT(yieldOf(hadronsOf({}, manyOf(backToBack(2, 2103, 2.5), 1000)), 2214), 0.05);
}

TEST(ClusterDecay, TheLeadingHadronFollowsItsQuarkIfAsked) {
  ClusterConfig config = plainModel();
  config.light.leadingAlignment = 2;
  const std::vector<Event> partons = manyOf(backToBack(2, -1, 2));
  const auto cosine = [](const Event& event) { return cosineOf(event[0]); };
  const double tolerance = 4 / std::sqrt(3.0 * samples);
  EXPECT_NEAR(meanOf(hadronsOf(config, partons), cosine), 0, tolerance);
  config.leadingDirection = true;
  EXPECT_NEAR(meanOf(hadronsOf(config, partons), cosine), 1 / std::tanh(2.0) - 0.5, tolerance);
}

TEST(ClusterDecay, ResonancesHaveTheirWidth) {
  const Species& rho = table().at(213);
  std::vector<Event> made = hadronsOf(plainModel(), manyOf(backToBack(2, -1, 3)), table());
  std::erase_if(made, [](const Event& event) { return event[0].pdgId != 213 || event[1].mass > 1.2; });
  ASSERT_GT(made.size(), 200U);
  const auto angle = [&](double mass) { return std::atan(2 * (mass - rho.mass) / rho.width); };
  EXPECT_NEAR(
      shareOf(made, [&](const Event& event) { return std::abs(event[0].mass - rho.mass) < rho.width / 2; }),
      pi<double> / 2 / (angle(rho.maxMass) - angle(rho.minMass)), 2 / std::sqrt(made.size()));
}

/// Each two hadrons of these events come from one cluster.
double clusterMass(const Event& event, std::size_t cluster) {
  return massOf(momentumOf(event.at(2 * cluster)) + momentumOf(event.at(2 * cluster + 1)));
}

TEST(ClusterFission, StartsAtTheThresholdOfEachFamily) {
  const ClusterConfig config = plainModel();
  const auto check = [&](int quark, double constituents, const ClusterConfig::Family& family) {
    const double threshold = std::pow(
        std::pow(family.maxMass, family.power) + std::pow(constituents, family.power), 1 / family.power);
    const auto split = [](const Event& event) { return event.size() > 2; };
    EXPECT_EQ(shareOf(hadronsOf(config, manyOf(backToBack(quark, -1, threshold - 0.001), 50)), split), 0);
    EXPECT_EQ(shareOf(hadronsOf(config, manyOf(backToBack(quark, -1, threshold + 0.001), 50)), split), 1);
  };
  check(2, 0.66, config.light);
  check(4, 1.63, config.charm);
  check(5, 5.08, config.bottom);
}

TEST(ClusterFission, FollowsThePapersMassesAlongTheAxis) {
  constexpr double mass = 3.7;  // too light to split twice
  std::mt19937 dice{11};
  std::uniform_real_distribution<double> flat;
  double expected = 0;
  for (int accepted = 0; accepted < 10 * samples;) {
    const double popped = flat(dice) * 2.37 < 2 ? 0.33 : 0.45;
    const double first = 0.33 + (mass - 0.33 - popped) * std::pow(flat(dice), 1 / 0.91);
    const double second = 0.33 + (mass - 0.33 - popped) * std::pow(flat(dice), 1 / 0.91);
    if (std::min(first, second) >= 0.33 + popped && first + second <= mass) {
      expected += first / (10 * samples);
      ++accepted;
    }
  }
  const std::vector<Event> made = hadronsOf(plainModel(), manyOf(backToBack(2, -1, mass)));
  for (const std::size_t cluster : {0, 1}) {
    EXPECT_NEAR(meanOf(made, [&](const Event& event) { return clusterMass(event, cluster); }), expected,
                4 * 0.6 / std::sqrt(samples));
  }
  EXPECT_EQ(shareOf(made,
                    [](const Event& event) {
                      const auto first = (momentumOf(event[0]) + momentumOf(event[1])).p;
                      return first.z > 0 && std::hypot(first.x, first.y) < 1e-9;
                    }),
            1);
}

TEST(ClusterFission, TakesFlavoursAsPlainRejectionDoesAtAnyPower) {
  constexpr double mass = 3.7;
  // d and u, s, and the diquarks with no, one and two s.
  constexpr std::array masses{0.33, 0.45, 0.66, 0.78, 0.9};
  std::discrete_distribution<std::size_t> kinds{2, 0.37, 3, 2 * 0.37, 0.37 * 0.37};
  std::mt19937 dice{12};
  std::uniform_real_distribution<double> flat;
  ClusterConfig config = plainModel();
  config.diquarkWeights = {.fission = 1, .decay = 0, .isoscalar = 1};
  for (const double power : {0.35, 1.8}) {
    SCOPED_TRACE(power);
    double expected = 0;
    for (int accepted = 0; accepted < 5 * samples;) {
      const std::size_t kind = kinds(dice);
      const double popped = masses.at(kind);
      const double first = (mass - 0.33 - popped) * std::pow(flat(dice), 1 / power);
      const double second = (mass - 0.33 - popped) * std::pow(flat(dice), 1 / power);
      if (std::min(first, second) >= popped && first + second <= mass - 0.66) {
        expected += kind >= 2 ? 1.0 / (5 * samples) : 0;
        ++accepted;
      }
    }
    config.light.splitPower = power;
    const auto hasBaryon = [](const Event& event) {
      return std::ranges::any_of(event, pdg::isBaryon, &Row::pdgId);
    };
    expectShare(shareOf(hadronsOf(config, manyOf(backToBack(2, -1, mass))), hasBaryon), expected);
  }
}

TEST(ClusterFission, GivesTheSetTransverseMomentum) {
  ClusterConfig config = plainModel();
  config.fissionPt = 0.1;
  const auto ptSquared = [](const Event& event) {
    return square(event[0].px + event[1].px) + square(event[0].py + event[1].py);
  };
  // A few splits are too close to threshold for that much.
  EXPECT_NEAR(meanOf(hadronsOf(config, manyOf(backToBack(2, -1, 3.7))), ptSquared), 0.01, 0.0005);
}

/// b, gluon and anti-b, with the gluon soft enough that either cluster is often below the B pi threshold.
std::vector<Event> bottomWithGluon(double mass) {
  std::mt19937 dice{13};
  std::vector<Event> events;
  events.reserve(samples);
  for (int i = 0; i < samples; ++i) {
    events.push_back(colourLine(dice, 5, -5, 1, mass));
  }
  return events;
}

TEST(GluonSplitting, SharesOutFlavoursAndLightClustersBecomeTheLightestHadron) {
  // At 10.76 GeV there is room for Bs anti-Bs, but hardly for a pion beside B anti-B.
  ClusterConfig config = plainModel();
  config.masses.bottom = 4.9;
  std::vector<Event> made = hadronsOf(config, bottomWithGluon(10.76));
  EXPECT_GT(shareOf(made, [](const Event& event) { return event.size() == 2; }), 0.95);
  expectShare(yieldOf(made, 531), 0.37 / 2.37);
  expectShare(yieldOf(made, 521), 1 / 2.37);
  expectShare(yieldOf(made, 511), 1 / 2.37);
  config.lightestSingleHadron = false;
  EXPECT_GT(yieldOf(hadronsOf(config, bottomWithGluon(10.76)), 513), 0.1);
}

TEST(ColourReconnection, JoinsEndsThatAreClose) {
  // Three colour lines cross the event. Each quark lies beside another line's antiquark.
  Event event;
  for (int line = 0; line < 3; ++line) {
    const ThreeVector<double> quark = 40.0 * direction(0.0, line / 3.0);
    const ThreeVector<double> antiquark = 40.0 * direction(0.0, (line + 1) / 3.0 + 0.005);
    event.push_back({.pdgId = 1, .px = quark.x, .py = quark.y, .colour = 501 + line});
    event.push_back({.pdgId = -1, .px = antiquark.x, .py = antiquark.y, .anticolour = 501 + line});
  }
  ClusterConfig config = plainModel();
  config.reconnectionProbability = 1;
  const auto threeLightClusters = [](const Event& hadrons) { return hadrons.size() == 6; };
  EXPECT_LT(shareOf(hadronsOf(config, manyOf(event, 200)), threeLightClusters), 0.01);
  config.colourReconnection = true;
  EXPECT_EQ(shareOf(hadronsOf(config, manyOf(event, 200)), threeLightClusters), 1);
}

}  // namespace
}  // namespace bt::test

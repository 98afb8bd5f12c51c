#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <random>

#include "Core/Resonance/ResonanceDecayer.h"
#include "Core/Species/ModelTable.h"
#include "Core/Species/PdgCode.h"
#include "tests/Core/Support/Rows.h"

namespace bt::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr int many = 40000;

const ParticleTable& table() {
  static const ParticleTable model = modelParticleTable();
  return model;
}

Row particle(int code, double mass, const ThreeVector<double>& p = {30, -40, 120}) {
  return {.pdgId = code,
          .px = p.x,
          .py = p.y,
          .pz = p.z,
          .mass = mass,
          .colour = code == pdg::top ? 501 : 0,
          .anticolour = code == -pdg::top ? 502 : 0};
}

ResonanceEvents run(const std::vector<Event>& events, const ResonanceConfig& config = {},
                    const StandardModel& model = {}) {
  Queue queue{Device{{.backend = "cpu"}}};
  std::vector<std::uint64_t> numbers(events.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  return ResonanceDecayer{config, model, table()}.decay(queue, toParticles(events), moduleKey(1, "a"),
                                                        numbers);
}

std::vector<Event> decaysOf(const Row& row, const ResonanceConfig& config = {},
                            const StandardModel& model = {}) {
  return toEvents(run(std::vector<Event>(many, {row}), config, model).particles);
}

void expectClose(const Momentum& a, const Momentum& b) {
  EXPECT_LT(std::abs(a.e - b.e) + length(a.p - b.p), 1e-10 * a.e);
}

/// By the magnitude of the code of each event's last row.
std::map<int, double> fractionsOf(const std::vector<Event>& events) {
  std::map<int, double> fractions;
  for (const Event& event : events) {
    fractions[pdg::magnitude(event.back().pdgId)] += 1.0 / many;
  }
  return fractions;
}

TEST(Resonances, EveryDecayKeepsMomentumChargeAndColour) {
  std::mt19937 dice{1};
  std::uniform_real_distribution<double> flat;
  std::vector<Event> events(1000);
  for (Event& event : events) {
    for (const int code : {6, -6, 24, -24, 23}) {
      const double mass = 5 * std::pow(200, flat(dice));
      const double cosine = 2 * flat(dice) - 1;
      const ThreeVector<double> heading = direction(cosine, flat(dice));
      event.push_back(particle(code, mass, (std::pow(3000, flat(dice)) - 1) * heading));
    }
  }
  const ResonanceEvents made = run(events);
  EXPECT_EQ(made.tops, 2000);
  EXPECT_EQ(made.bosons, 5000);
  for (const Event& event : toEvents(made.particles)) {
    ASSERT_EQ(event.size(), 19);
    std::map<int, int> colours, anticolours;
    for (int row = 0; row < 19; ++row) {
      if (event[row].status == ParticleStatus::final) {
        ++colours[event[row].colour];
        ++anticolours[event[row].anticolour];
        EXPECT_EQ(event[row].colour != 0, pdg::isTriplet(event[row].pdgId));
        continue;
      }
      Momentum sum{};
      double charge = 0;
      for (const Row& product : event) {
        sum = product.parent == event[row].endVertex ? sum + momentumOf(product) : sum;
        charge += product.parent == event[row].endVertex ? product.charge : 0;
      }
      expectClose(momentumOf(event[row]), sum);
      EXPECT_NEAR(3 * charge, pdg::threeCharge(event[row].pdgId), 1e-6);
    }
    EXPECT_EQ(colours.extract(501).mapped(), 1);
    EXPECT_EQ(anticolours.extract(502).mapped(), 1);
    EXPECT_EQ(colours, anticolours);
    colours.erase(0);
    EXPECT_THAT(colours, testing::Each(testing::Pair(testing::_, 1)));
  }
}

// A share mt^2 / (mt^2 + 2 mW^2) of the W bosons is longitudinal, and the charged lepton goes as sin^2 about
// their direction. For the rest it goes as (1 - cos)^2.
TEST(Resonances, TheLeptonShowsTheHelicitiesOfATopsW) {
  const StandardModel model{.wWidth = 0};
  const double longitudinal = 1 / (1 + 2 * square(model.wMass() / 173));
  for (const int code : {6, -6}) {
    double mean = 0;
    double meanSquare = 0;
    for (const Event& event : decaysOf(particle(code, 173), {{"e"}, {"e"}, {}, 0, 0}, model)) {
      const auto inW = [&](int row) {
        return unit(toRestFrame(momentumOf(event[row]), momentumOf(event[2]), event[2].mass).p);
      };
      const double cosine = -dot(inW(1), inW(4));
      mean += cosine / many;
      meanSquare += square(cosine) / many;
    }
    EXPECT_NEAR(mean, -(1 - longitudinal) / 2, 0.01);  // four standard errors
    EXPECT_NEAR(meanSquare, (2 - longitudinal) / 5, 0.006);
  }
}

// Also for a top that is too light for a real W. The rate is the line times (1 - y)^2 (1 + 2 y), y = m^2 /
// mt^2.
TEST(Resonances, TheMassOfATopsWFollowsItsLineAndPhaseSpace) {
  const StandardModel model;
  for (const double topMass : {173.0, 75.0}) {
    std::vector<double> masses;
    for (const Event& event : decaysOf(particle(6, topMass), {{"e"}, {}, {}, 0, 0})) {
      masses.push_back(event[2].mass);
    }
    const auto rateBelow = [&](double highest) {
      constexpr int steps = 20000;
      double sum = 0;
      for (int step = 0; step < steps; ++step) {
        const double m2 = square(highest) * (step + 0.5) / steps;
        const double y = m2 / square(topMass);
        sum += square(1 - y) * (1 + 2 * y) /
               (square(m2 - square(model.wMass())) + square(model.wMass() * model.wWidth));
      }
      return sum * square(highest);
    };
    std::ranges::sort(masses);
    for (const double share : {0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99}) {
      EXPECT_NEAR(rateBelow(masses[static_cast<int>(share * many)]) / rateBelow(topMass), share,
                  4 * std::sqrt(share * (1 - share) / many));
    }
  }
}

// The measured ratios; the margins are three standard errors of the sample, and 1% for the model.
TEST(Resonances, BranchingRatiosAreTheMeasuredOnes) {
  for (const Row& row : {particle(24, 80.4), particle(-6, 173)}) {
    std::map<int, double> w = fractionsOf(decaysOf(row));
    for (const int lepton : {11, 13, 15}) {
      EXPECT_NEAR(w[lepton], 0.1086, 0.006);
    }
    EXPECT_NEAR(w[1] + w[3] + w[5], 0.674, 0.014);
  }
  std::map<int, double> z = fractionsOf(decaysOf(particle(23, 91.2)));
  EXPECT_NEAR(z[13], 0.0337, 0.003);
  EXPECT_NEAR(z[12] + z[14] + z[16], 0.200, 0.008);
  EXPECT_NEAR(z[4], 0.120, 0.006);
  EXPECT_NEAR(z[5], 0.151, 0.007);
}

TEST(Resonances, ForcedModesLowerTheWeightsByTheirBranchingRatios) {
  const ResonanceConfig semileptonic{.wPlus = {"e", "mu"}, .wMinus = {"quarks"}};
  EXPECT_THAT(fractionsOf(decaysOf(particle(6, 173), semileptonic)),
              testing::ElementsAre(testing::Key(11), testing::Key(13)));
  EXPECT_FALSE((ResonanceDecayer{{.wPlus = wModeNames()}, {}, table()}.forcesModes()));

  EventInfo info;
  info.offsets = {0, 1, 2};
  info.weight = {-1, 1};
  info.crossSection = {100, 100};
  info.crossSectionError = {1, 1};
  info.scale = {100, 100};
  info.variationOffsets = {0, 1, 2};
  info.variation = {2, 3};
  Queue queue{Device{{.backend = "cpu"}}};
  const Particles events = toParticles({{particle(6, 173), particle(-6, 173)}, {particle(23, 91)}});
  const EventInfo weighed = ResonanceDecayer{semileptonic, {}, table()}.weigh(queue, events, info);
  const double ratio = -weighed.weight.host()[0];
  EXPECT_NEAR(ratio, 2 * 0.1086 * 0.674, 0.001);
  EXPECT_THAT(weighed.variation.host(), testing::ElementsAre(2 * ratio, 3));
  EXPECT_THAT(weighed.crossSection.host(), testing::ElementsAre(100 * ratio, 100));
  EXPECT_THAT(weighed.scale.host(), testing::ElementsAre(100, 100));
}

TEST(Resonances, MasslessLeptonsGetTheirMassesFromTheirOwnVertex) {
  const auto pair = [](double momentum) {
    Event event{particle(21, 0), particle(15, 0, {momentum, 0, 900}), particle(-15, 0, {-momentum, 0, 900})};
    event[1].parent = event[2].parent = 0;
    return event;
  };
  const ResonanceEvents made = run({pair(45), pair(1)});
  const std::vector<Event> events = toEvents(made.particles);
  expectClose(finalMomentum(events[0]), finalMomentum(pair(45)));
  EXPECT_EQ(events[0][0].pz, pair(45)[0].pz);
  EXPECT_EQ(events[0][2].mass, table().at(15).mass);
  EXPECT_EQ(events[1][2].mass, 0);
  EXPECT_EQ(made.masslessLeptons, 2);
}

TEST(Resonances, WhatCannotDecayIsRefused) {
  EXPECT_THAT([] { run({{particle(6, 4)}}); }, ThrowsMessage<InputError>(HasSubstr("top is too light")));
  EXPECT_THAT([] { run({{particle(23, 9)}}, {.z = {"b"}}); },
              ThrowsMessage<InputError>(HasSubstr("Z is too light")));
  EXPECT_THAT([] { run({}, {.wMinus = {"quark"}}); }, ThrowsMessage<InputError>(HasSubstr("'quarks'")));
  EXPECT_EQ(run({}).particles.events(), 0);
}

}  // namespace
}  // namespace bt::test

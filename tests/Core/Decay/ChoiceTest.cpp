#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "Core/Base/Error.h"
#include "Core/Species/PdgCode.h"
#include "Sample.h"

namespace bt {
namespace {

std::vector<int> daughtersOfFirst(const Event& event) {
  std::vector<int> codes;
  for (const Row& row : event) {
    if (row.parent == 0) {
      codes.push_back(row.pdgId);
    }
  }
  return codes;
}

/// In mean lifetimes, from the flight along z.
double properTime(const Event& event) {
  return event[1].z * event[0].mass / event[0].pz / shipped().at(event[0].pdgId).cTau;
}

TEST(DecayChoice, ModesFollowTheFractionsOfThoseThatAreOpen) {
  constexpr int count = 30000;
  for (const auto& [code, mass] :
       {std::pair{221, 0.5479}, {221, 0.41}, {15, 1.777}, {-15, 0.8}, {225, 0.6}}) {
    Row parent = particle(code);
    parent.mass = mass;
    std::map<std::vector<int>, int> seen;
    for (const Event& event : decayCopies(shipped(), parent, count, {.stable = {111}}).events) {
      ++seen[daughtersOfFirst(event)];
    }
    std::map<std::vector<int>, double> open;
    double total = 0;
    for (const DecayMode& mode : shipped().at(code).modes) {
      double threshold = 0;
      for (const int product : mode.products) {
        threshold += shipped().at(product).minMass;
      }
      open[mode.products] += threshold < mass ? mode.fraction : 0;
      total += threshold < mass ? mode.fraction : 0;
    }
    for (const auto& [products, fraction] : open) {
      const double expected = count * fraction / total;
      EXPECT_NEAR(seen[products], expected, fraction > 0 ? 4.5 * std::sqrt(expected) + 2 : 0)
          << code << " " << mass;
    }
  }
}

TEST(DecayChoice, FlightLengthsAreExponentialWithTheDilatedLifetime) {
  for (const int code : {310, -3122, 411, 15, 111}) {
    SCOPED_TRACE(code);
    const Sample sample = decayCopies(shipped(), particle(code, 0, 0, 20), 10000);
    expectMean(meanOf(sample, properTime), 1);
    expectMean(meanOf(sample, [](const Event& event) { return properTime(event) > 2; }), std::exp(-2));
  }
}

TEST(DecayChoice, TheLimitAndTheListKeepSpeciesStable) {
  const auto decays = [](int code, const DecayConfig& config) {
    return decayCopies(shipped(), particle(code), 1, config).events[0][0].status == ParticleStatus::decayed;
  };
  EXPECT_TRUE(decays(310, {}));
  EXPECT_FALSE(decays(310, {.maxCTau = 10}));
  EXPECT_FALSE(decays(321, {}));
  EXPECT_TRUE(decays(321, {.maxCTau = 4000}));
  EXPECT_FALSE(decays(113, {.maxCTau = 0}));
  EXPECT_FALSE(decays(-3122, {.stable = {3122}}));
  EXPECT_THROW(Decayer({.stable = {1234567}}, shipped()), InputError);

  // Also where they come from partons.
  int pions = 0;
  for (const Event& event : decayCopies(shipped(), particle(521), 300, {.stable = {111}}).events) {
    for (const Row& row : event) {
      pions += row.pdgId == 111 ? 1 : 0;
      ASSERT_TRUE(row.pdgId != 111 || row.status == ParticleStatus::final);
    }
  }
  EXPECT_GT(pions, 300);
}

TEST(DecayChoice, NeutralKaonsAreShortOrLongLivedInEqualParts) {
  const Sample sample = decayCopies(shipped(), particle(-311, 1, 2, 3), 5000);
  expectMean(meanOf(sample, [](const Event& event) { return event[1].pdgId == 310; }), 0.5);
  for (const Event& event : sample.events) {
    ASSERT_EQ(event.size() == 2, event[1].pdgId == 130);
    ASSERT_TRUE(event[1].pz == 3 && event[1].z == 0);
  }
}

TEST(DecayChoice, NeutralBMesonsOscillate) {
  for (const int code : {511, -511, 531}) {
    SCOPED_TRACE(code);
    // A positive muon tags the flavour at the decay. A large y for the Bs makes its effect plain.
    const ParticleTable forced = forcing(std::abs(code), {-13, 14, -211});
    std::vector<Species> all{forced.all().begin(), forced.all().end()};
    all[forced.indexOf(531)].mixingY = all[forced.indexOf(-531)].mixingY = 0.3;
    const ParticleTable table{all};
    const double x = table.at(code).mixingX;
    const double y = table.at(code).mixingY;
    const auto mixed = [&](const Event& event) { return (event[1].pdgId == -13) != (code > 0); };

    const Sample sample = decayCopies(table, particle(code, 0, 0, 30), 30000);
    EXPECT_EQ(sample.counts.particles.size(), 4 * 30000);
    EXPECT_EQ(sample.events[0][0].pdgId, code);
    expectMean(meanOf(sample, mixed), (x * x + y * y) / (2 + 2 * x * x));
    expectMean(meanOf(sample, properTime), (1 + y * y) / (1 - y * y));
    // Unmixed less mixed decays go as exp(-t) cos(x t).
    const auto projection = [&](const Event& event) {
      return (mixed(event) ? -1 : 1) * std::cos(x * properTime(event));
    };
    expectMean(meanOf(sample, projection), (1 - y * y) * (1 + 1 / (1 + 4 * x * x)) / 2);
    EXPECT_EQ(meanOf(decayCopies(table, particle(code), 500, {.mixing = false}), mixed).value(), 0);
  }
}

TEST(DecayChoice, PartonicModesGiveHadronsWithTheFlavoursOfTheirQuarks) {
  const auto charm = [](int code) {
    const int sign = code < 0 ? -1 : 1;
    const int top = pdg::isBaryon(code) ? 3 : 2;
    return pdg::isHadron(code) && pdg::digit(code, top) == 4 && pdg::digit(code, top - 1) != 4 ? sign : 0;
  };
  for (const std::vector<int>& products : {std::vector{-1, 2, -4, 2}, {-11, 12, -4, 2}, {443, -3, 2}}) {
    const Sample sample = decayBy(521, products, 1000);
    EXPECT_EQ(sample.counts.partonic, 1000);
    for (const Event& event : sample.events) {
      const int kept = products[0] == -1 ? 0 : products[0] == 443 ? 1 : 2;
      ASSERT_GE(std::ssize(event), 1 + kept + 2);
      int total = 0;
      for (int row = 1; row < std::ssize(event); ++row) {
        ASSERT_TRUE(row > kept ? pdg::isHadron(event[row].pdgId) : event[row].pdgId == products[row - 1]);
        total += charm(event[row].pdgId);
      }
      ASSERT_EQ(total, products[0] == 443 ? 0 : -1);
    }
  }
}

}  // namespace
}  // namespace bt

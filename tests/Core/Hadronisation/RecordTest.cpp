// What holds for every event, whatever the model's parameters.

#include <gmock/gmock.h>

#include <algorithm>
#include <array>

#include "../Compute/Devices.h"
#include "Core/Base/Error.h"
#include "Core/Species/PdgCode.h"
#include "Sample.h"

namespace bt::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// Three times the charge and baryon number, then the net number of s, c and b quarks.
std::array<int, 5> quantumNumbers(const Event& event) {
  std::array<int, 5> sums{};
  const auto addQuark = [&](int flavour, int sign) {
    if (flavour >= pdg::strange) {
      sums.at(flavour - 1) += sign;
    }
  };
  for (const Row& row : event) {
    if (row.status != ParticleStatus::final) {
      continue;
    }
    const int code = row.pdgId;
    const int sign = code > 0 ? 1 : -1;
    sums[0] += static_cast<int>(std::lround(3 * row.charge));
    sums[1] += pdg::threeBaryonNumber(code);
    if (pdg::isQuark(code)) {
      addQuark(std::abs(code), sign);
    } else if (pdg::isMeson(code)) {
      const int ofHeavier = pdg::digit(code, 2) % 2 == 0 ? sign : -sign;
      addQuark(pdg::digit(code, 2), ofHeavier);
      addQuark(pdg::digit(code, 1), -ofHeavier);
    } else if (pdg::isBaryon(code) || pdg::isDiquark(code)) {
      for (const int place : {1, 2, 3}) {
        addQuark(pdg::digit(code, place), sign);
      }
    }
  }
  return sums;
}

/// Lines of any flavours, diquarks and loops included, from 13 GeV to 10 TeV; every fourth is moving.
std::vector<Event> randomEvents(int count) {
  std::mt19937 dice{7};
  constexpr std::array triplets{1, 2, 3, 4, 5, 0, -2101, -3303};
  constexpr std::array antitriplets{-1, -2, -3, -4, -5, 2101, 2203, 3101};
  std::vector<Event> events;
  for (int i = 0; i < count; ++i) {
    const int triplet = triplets.at(dice() % triplets.size());
    const int antitriplet = antitriplets.at(dice() % antitriplets.size());
    const int gluons = static_cast<int>(dice() % 20) + (triplet == 0 ? 2 : 0);
    const double mass = 13 * std::pow(770, std::pow(std::uniform_real_distribution<double>{}(dice), 3));
    Event event = colourLine(dice, triplet, antitriplet, gluons, mass);
    std::ranges::shuffle(event, dice);
    for (Row& row : event) {
      const Momentum frame = onShell(ThreeVector<double>{0.5, 0, i % 4 == 0 ? 9.0 : 0}, 1);
      const auto moved = i % 4 == 0 ? fromRestFrame(momentumOf(row), frame, 1).p : momentumOf(row).p;
      row.px = moved.x;
      row.py = moved.y;
      row.pz = moved.z;
    }
    events.push_back(event);
  }
  return events;
}

void expectConserved(const std::vector<Event>& before, const std::vector<Event>& after) {
  ASSERT_EQ(before.size(), after.size());
  for (std::size_t i = 0; i < before.size(); ++i) {
    const Momentum lost = finalMomentum(before[i]) - finalMomentum(after[i]);
    ASSERT_LT(std::abs(lost.e) + length(lost.p), 1e-10 * finalMomentum(before[i]).e) << "event " << i;
    ASSERT_EQ(quantumNumbers(after[i]), quantumNumbers(before[i])) << "event " << i;
    for (const Row& row : after[i]) {
      const Species& species = table().at(row.pdgId);
      ASSERT_TRUE(pdg::isHadron(row.pdgId));
      ASSERT_GE(row.mass, species.minMass * (1 - 1e-7)) << species.name;
      ASSERT_LE(row.mass, species.maxMass * (1 + 1e-7)) << species.name;
      ASSERT_TRUE(species.width > 0 || row.mass == species.mass) << species.name;
    }
  }
}

bool sameBits(const Row& a, const Row& b) {
  return a.pdgId == b.pdgId && a.px == b.px && a.py == b.py && a.pz == b.pz && a.mass == b.mass;
}

bool sameEvents(const std::vector<Event>& a, const std::vector<Event>& b) {
  return std::ranges::equal(
      a, b, [](const Event& x, const Event& y) { return std::ranges::equal(x, y, sameBits); });
}

TEST(Hadroniser, ConservesMomentumChargeAndFlavour) {
  const std::vector<Event> events = randomEvents(1500);
  for (const ClusterConfig& config : {ClusterConfig{}, plainModel()}) {
    expectConserved(events, hadronsOf(config, events, table()));
  }
}

TEST(Hadroniser, KeepsTheMomentumOfFastSystems) {
  std::mt19937 dice{8};
  std::vector<Event> events;
  for (int i = 0; i < 600; ++i) {
    const Momentum frame = onShell(std::pow(10, 1 + i % 4) * direction(0.3, i / 600.0), 1);
    for (Row& row : events.emplace_back(colourLine(dice, 2, -1, i % 5, 8))) {
      const auto moved = fromRestFrame(momentumOf(row), frame, 1).p;
      row.px = moved.x;
      row.py = moved.y;
      row.pz = moved.z;
    }
  }
  expectConserved(events, hadronsOf({}, events, table()));
}

TEST(Hadroniser, AbsorbsGluonsThatDoNotFit) {
  std::mt19937 dice{3};
  std::vector<Event> events;
  for (int i = 0; i < 200; ++i) {
    events.push_back(colourLine(dice, 2, -2, i % 7, 2));
    events.push_back(colourLine(dice, 4, -4, i % 7, 3.8));
    events.push_back(colourLine(dice, 5, -5, i % 7, 10.6));
    events.push_back(colourLine(dice, 0, 0, 2 + i % 7, 3));
  }
  expectConserved(events, hadronsOf({}, events, table()));
}

TEST(Hadroniser, CancelsAQuarkPairThatDoesNotFit) {
  // Two Bs would weigh 10.73 GeV.
  std::mt19937 dice{6};
  Event event = colourLine(dice, 5, -5, 2, 10.6);
  event[1].pdgId = -3;
  event[1].charge = 1.0F / 3;
  event[1].colour = 0;
  event[2].pdgId = 3;
  event[2].charge = -1.0F / 3;
  event[2].anticolour = 0;
  const std::vector<Event> made = hadronsOf({}, {event}, table());
  EXPECT_EQ(made[0].size(), 2U);
  expectConserved({event}, made);
}

TEST(Hadroniser, KeepsAnEventOfThousandsOfHadrons) {
  std::mt19937 dice{4};
  const std::vector<Event> events{colourLine(dice, 1, -1, 600, 14000)};
  const std::vector<Event> made = hadronsOf({}, events, table());
  EXPECT_GT(made[0].size(), 2000U);
  expectConserved(events, made);
}

TEST(Hadroniser, JoinsThePartonsInOneVertexAndLeavesOtherParticles) {
  Event event{{.pdgId = 13, .charge = -1, .pz = 5, .mass = 0.1}};
  for (Row parton : backToBack(1, -1, 30)) {
    parton.x = 2;
    event.push_back(parton);
  }
  Queue queue{Device{{.backend = "cpu"}}};
  const Hadroniser hadroniser{{}, table()};
  const std::vector<Event> made = hadronise(queue, hadroniser, {{}, event, {event[0]}});
  EXPECT_TRUE(made[0].empty());
  EXPECT_EQ(made[2].size(), 1U);
  ASSERT_GT(made[1].size(), 4U);
  EXPECT_EQ(made[1][0].status, ParticleStatus::final);
  EXPECT_EQ(made[1][0].endVertex, -1);
  for (std::size_t row = 1; row < made[1].size(); ++row) {
    const bool isParton = row < 3;
    EXPECT_EQ(made[1][row].status, isParton ? ParticleStatus::intermediate : ParticleStatus::final);
    EXPECT_EQ(made[1][row].endVertex, isParton ? 1 : -1);
    EXPECT_EQ(made[1][row].parent, isParton ? -1 : 1);
    EXPECT_EQ(made[1][row].x, 2);
  }
  EXPECT_TRUE(hadronise(queue, hadroniser, {}).empty());
}

TEST(Hadroniser, GivesTheSameBitsOnEveryBackendAndInAnyBatch) {
  std::vector<Event> events = randomEvents(150);
  std::mt19937 dice{5};
  for (int i = 0; i < 50; ++i) {
    events.push_back(colourLine(dice, 4, -4, 1, 4.2));  // some of these need a second attempt
  }
  const Hadroniser hadroniser{{}, table()};
  Queue scalar{Device{{.backend = "scalar"}}};
  const std::vector<Event> expected = hadronise(scalar, hadroniser, events);
  for (const Device& device : everyDevice()) {
    Queue queue{device};
    EXPECT_TRUE(sameEvents(hadronise(queue, hadroniser, events), expected)) << labelOf(device);
  }
  Queue cpu{Device{{.backend = "cpu"}}};
  for (std::size_t i = 0; i < events.size(); ++i) {
    ASSERT_TRUE(sameEvents(hadronise(cpu, hadroniser, {events[i]}, i), {expected[i]})) << i;
  }
  EXPECT_FALSE(sameEvents(hadronise(cpu, hadroniser, {events[0]}, 1ULL << 32), {expected[0]}));
}

TEST(Hadroniser, RefusesEventsThatItCannotHadronise) {
  const auto refuses = [](const Event& event, const char* cause) {
    EXPECT_THAT(
        [&] {
          hadronsOf({}, {backToBack(1, -1, 50), event});
        },
        ThrowsMessage<InputError>(HasSubstr(cause)));
  };
  Event event = backToBack(1, -1, 50);
  event[1].anticolour = 502;
  refuses(event, "colour flow");
  event[0].colour = event[1].anticolour = 0;
  refuses(event, "colour flow");
  refuses(backToBack(1, 1, 50), "colour flow");
  event = backToBack(1, -1, 50);
  event.push_back(event[0]);
  refuses(event, "colour flow");
  refuses(backToBack(6, -6, 500), "no quark up to b");
  refuses(backToBack(1, -1, std::nan("")), "not finite");
  refuses(backToBack(1, -1, 1e30), "1e8 GeV");
  refuses(backToBack(5, -5, 10.2), "too little energy");
}

TEST(Hadroniser, RefusesParametersThatCannotWork) {
  const auto refuses = [](auto change, const char* cause) {
    ClusterConfig config;
    change(config);
    EXPECT_THAT([&] { Hadroniser(config, table()); }, ThrowsMessage<InputError>(HasSubstr(cause)));
  };
  refuses([](ClusterConfig& config) { config.light.maxMass = 0.2; }, "light.max_mass");
  refuses([](ClusterConfig& config) { config.bottom.power = 10; }, "fission would never end");
  refuses([](ClusterConfig& config) { config.masses.gluon = 0.3; }, "masses.gluon");
  const ParticleTable pions{{narrowTable().at(211), narrowTable().at(-211), narrowTable().at(111)}};
  EXPECT_THAT([&] { Hadroniser({}, pions); }, ThrowsMessage<InputError>(HasSubstr("cannot decay")));
}

}  // namespace
}  // namespace bt::test

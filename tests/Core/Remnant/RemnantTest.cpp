#include <gmock/gmock.h>

#include <map>
#include <numeric>
#include <random>

#include "Bridge/Lhapdf/PdfSet.h"
#include "Core/Hadronisation/Hadroniser.h"
#include "Core/Pdf/Pdf.h"
#include "Core/Remnant/RemnantMaker.h"
#include "Core/Species/ModelTable.h"
#include "Core/Species/PdgCode.h"
#include "tests/Core/Support/ProductBytes.h"
#include "tests/Core/Support/Rows.h"

namespace bt::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr int proton = 2212, neutron = 2112, many = 10000;
constexpr int beam = ParticleStatus::beam, intermediate = ParticleStatus::intermediate;

const Pdf& pdf() {
  static const Pdf shipped{PdfSet{defaultPdfSet}.read(0)};
  return shipped;
}

struct Side {
  int parton;
  double x;
  int hadron = proton;
  double energy = 6500;
};

/// The two partons scatter through a right angle, and keep their colours.
Event scattering(const Side& forward, const Side& backward) {
  Event event(6);
  const double mass = 2 * std::sqrt(forward.x * forward.energy * backward.x * backward.energy);
  const Momentum total =
      onShell<double>({0, 0, forward.x * forward.energy - backward.x * backward.energy}, mass);
  for (int i = 0; i < 2; ++i) {
    const Side& side = i == 0 ? forward : backward;
    const double sign = 1 - 2 * i;
    const bool gluon = side.parton == pdg::gluon;
    const Row parton{.pdgId = side.parton,
                     .colour = gluon || pdg::isTriplet(side.parton) ? 501 + i : 0,
                     .anticolour = gluon || side.parton < 0 ? 503 + i : 0};
    event[i] = {.pdgId = side.hadron, .status = beam, .pz = sign * side.energy, .endVertex = i};
    Row& in = event[2 + i] = parton;
    in.status = intermediate;
    in.pz = sign * side.x * side.energy;
    in.parent = i;
    in.endVertex = 2;
    Row& out = event[4 + i] = parton;
    out.px = sign * mass / 2;
    out.pz = total.p.z / 2;
    out.parent = 2;
  }
  return event;
}

std::vector<std::uint64_t> numbersFor(const std::vector<Event>& events) {
  std::vector<std::uint64_t> numbers(events.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

EventsWithRemnants run(const std::vector<Event>& events, const RemnantConfig& config = {}) {
  Queue queue{Device{{.backend = "cpu"}}};
  return RemnantMaker{config, pdf()}.add(queue, toParticles(events), moduleKey(1, "a"), numbersFor(events));
}

std::vector<Event> hadronised(const std::vector<Event>& events, const ClusterConfig& config = {}) {
  Queue queue{Device{{.backend = "cpu"}}};
  const Hadroniser hadroniser{config, modelParticleTable()};
  return toEvents(
      hadroniser.hadronise(queue, toParticles(events), moduleKey(1, "b"), numbersFor(events)).particles);
}

void expectWhole(const Event& event) {
  int charge = 0;
  int baryons = 0;
  for (const Row& row : event) {
    const int sign = row.status == ParticleStatus::final ? 1 : row.status == beam ? -1 : 0;
    charge += sign * pdg::threeCharge(row.pdgId);
    baryons += sign * pdg::threeBaryonNumber(row.pdgId);
  }
  EXPECT_EQ(charge, 0);
  EXPECT_EQ(baryons, 0);
  const Momentum beams = momentumOf(event[0]) + momentumOf(event[1]);
  const Momentum missing = finalMomentum(event) - beams;
  EXPECT_LT(std::abs(missing.e) + length(missing.p), 1e-9 * beams.e);
}

// The hadroniser refuses any colour line that does not close.
TEST(Remnants, EveryPartonOfEveryNucleonGivesAWholeEvent) {
  std::mt19937 dice{1};
  const auto side = [&] {
    constexpr int partons[] = {1, 2, 3, 4, 5, -1, -2, -3, -4, -5, 21, 22};
    constexpr int hadrons[] = {proton, -proton, neutron, -neutron};
    std::uniform_real_distribution<double> flat;
    return Side{partons[dice() % 12], std::pow(1e-3, flat(dice)), hadrons[dice() % 4],
                1000 + 6000 * flat(dice)};
  };
  std::vector<Event> events(3000);
  for (Event& event : events) {
    const Side forward = side();
    event = scattering(forward, side());
  }
  const std::vector<Event> partons = toEvents(run(events).particles);
  for (const Event& event : partons) {
    expectWhole(event);
    const Momentum vertex =
        momentumOf(event[2]) + momentumOf(event[3]) - momentumOf(event[4]) - momentumOf(event[5]);
    EXPECT_LT(std::abs(vertex.e) + length(vertex.p), 1e-6);
    Momentum ofFirstBeam{};
    for (const Row& row : event) {
      ofFirstBeam = row.parent == 0 ? ofFirstBeam + momentumOf(row) : ofFirstBeam;
    }
    EXPECT_LT(std::hypot(ofFirstBeam.p.x, ofFirstBeam.p.y), 1e-6);
  }
  for (const Event& event : hadronised(partons)) {
    expectWhole(event);
  }
}

TEST(Remnants, TheSystemGetsThePrimordialKtAndKeepsItsMassAndRapidity) {
  const Event before = scattering({21, 0.05}, {-2, 0.001});
  const Momentum system = finalMomentum(before);
  for (const double kt : {0.0, 1.5}) {
    const EventsWithRemnants made = run(std::vector(many, before), {.primordialKt = kt});
    double meanPt2 = 0;
    for (const Event& event : toEvents(made.particles)) {
      const Momentum after = momentumOf(event[4]) + momentumOf(event[5]);
      ASSERT_NEAR(massOf(after), massOf(system), 1e-9);
      ASSERT_NEAR(after.p.z / after.e, system.p.z / system.e, 1e-12);
      meanPt2 += (square(after.p.x) + square(after.p.y)) / many;
    }
    EXPECT_NEAR(meanPt2, 2 * square(kt), 0.08 * square(kt) + 1e-12);  // four standard errors
    EXPECT_EQ(made.retries, 0);
  }
}

TEST(Remnants, ValenceQuarksLeaveADiquarkAsOftenAsTheDensitiesSay) {
  for (const double x : {0.001, 0.03, 0.4}) {
    std::map<int, double> lone;
    for (const Event& event : toEvents(run(std::vector(many, scattering({2, x}, {21, 0.1}))).particles)) {
      lone[event[6].pdgId] += event[7].parent == 1 ? 1.0 / many : 0;
    }
    const double valence = 1 - pdf().density(-2, x, 2) / pdf().density(2, x, 2);
    EXPECT_NEAR(lone[2101], 0.75 * valence, 0.02);
    EXPECT_NEAR(lone[2103], 0.25 * valence, 0.02);
    EXPECT_EQ(lone[2203], 0);
  }
}

TEST(Remnants, EventsAtTheEdgesOfPhaseSpaceAreNotLost) {
  const std::vector<Event> edges{scattering({-5, 1}, {21, 0.01}), scattering({21, 1 - 1e-9}, {4, 0.9}),
                                 scattering({21, 0.998}, {21, 0.998}), scattering({1, 1e-4}, {-1, 1e-4})};
  for (const Event& edge : edges) {
    const EventsWithRemnants made = run(std::vector(200, edge));
    EXPECT_GT(made.retries, 0);
    EXPECT_EQ(made.shifted, edge[2].pz > 6499 ? 200 : 0);
    for (const Event& event : hadronised(toEvents(made.particles))) {
      expectWhole(event);
    }
  }
}

TEST(Remnants, TheHadronsOfAColourSingletKeepItsMass) {
  Event event = scattering({2, 0.02}, {-2, 0.002});
  event[3].anticolour = event[2].colour;
  event[4].colour = 601;
  event[5].anticolour = 602;
  event.push_back({.pdgId = pdg::gluon, .py = 1, .parent = 2, .colour = 602, .anticolour = 601});
  const double mass = massOf(finalMomentum(event));
  ClusterConfig config{.colourReconnection = false};
  config.light.singleHadronWindow = 0;
  int exact = 0;
  for (const Event& made : hadronised(toEvents(run(std::vector(100, event)).particles), config)) {
    // Hadrons come in the order of their colour lines, so some first few are the singlet's.
    Momentum sum{};
    for (const Row& row : made) {
      sum = row.status == ParticleStatus::final ? sum + momentumOf(row) : sum;
      exact += std::abs(massOf(sum) - mass) < 1e-6 ? 1 : 0;
    }
  }
  EXPECT_GT(exact, 20);  // the others have a single hadron, which the whole event makes up for
}

TEST(Remnants, LeptonBeamsHaveNone) {
  const std::vector<Event> events{scattering({11, 1, 11}, {-11, 1, -11})};
  EXPECT_EQ(bytesOf(run(events).particles), bytesOf(toParticles(events)));
  EXPECT_EQ(run({}).particles.events(), 0);
}

TEST(Remnants, EventsThatCanHaveNoneAreRefused) {
  const auto refusal = [](const char* cause, const Event& event) {
    EXPECT_THAT([&] { run({event}); }, ThrowsMessage<InputError>(HasSubstr(cause)));
  };
  const Side gluon{21, 0.1};
  refusal("each a proton", scattering(gluon, {11, 1, 11}));
  refusal("each a proton", scattering(gluon, {2, 0.1, 211}));
  refusal("no gluon, photon or quark", scattering(gluon, {6, 0.1}));
  refusal("no energy", scattering({21, 1}, {21, 1}));
  refusal("already", toEvents(run({scattering(gluon, gluon)}).particles)[0]);
  const auto changed = [&](auto change) {
    Event event = scattering(gluon, gluon);
    change(event);
    return event;
  };
  refusal("colour flow", changed([](Event& event) { event[3].anticolour = 0; }));
  refusal("no parton", changed([](Event& event) { event[3].parent = -1; }));
  refusal("finite", changed([](Event& event) { event[4].px = std::nan(""); }));
}

}  // namespace
}  // namespace bt::test

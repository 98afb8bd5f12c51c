#include "Core/PhaseSpace/PhaseSpace.h"

#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <random>

#include "../Generator/Events.h"
#include "Core/Base/Error.h"
#include "Core/Compute/FourVector.h"
#include "Core/PhaseSpace/DensityTrainer.h"

namespace bt {
namespace {

using Event = std::vector<Momentum>;

double uniform(std::mt19937_64& random) {
  return (static_cast<double>(random() >> 12U) + 0.5) * 0x1p-52;
}

struct Sample {
  std::vector<int> choices;
  std::vector<float> coordinates;
  std::vector<double> weights;
  std::vector<Event> events;  ///< empty if cut
};

Sample drawWith(const PhaseSpace& space, const SamplingDensity& density, int count,
                const std::function<double()>& next) {
  Queue queue{Device{{.backend = "cpu"}}};
  std::vector<float> hypercube(static_cast<std::size_t>(count) * space.dimension());
  std::ranges::generate(hypercube, [&] { return static_cast<float>(next()); });
  const auto onDevice = queue.upload(hypercube);
  const PhaseSpacePoints points = space.map(queue, DensityTables{density}, onDevice);
  Sample sample{queue.download(points.choices.span()), queue.download(points.coordinates.span()),
                std::vector<double>(count), std::vector<Event>(count)};
  for (int i = 0; i < points.kept; ++i) {
    const int place = points.order.span()[i];
    const auto at = [&](int row) { return points.momenta.span()[row * points.kept + i]; };
    sample.weights[place] = points.weights.span()[i];
    for (int row = 0; row < 4 * space.legs(); row += 4) {
      sample.events[place].push_back({at(row), {at(row + 1), at(row + 2), at(row + 3)}});
    }
  }
  return sample;
}

Sample draw(const PhaseSpace& space, const SamplingDensity& density, int count, std::mt19937_64& random) {
  return drawWith(space, density, count, [&] { return uniform(random); });
}

double ptOf(const Momentum& k) {
  return std::hypot(k.p.x, k.p.y);
}

double rapidityOf(const Momentum& k) {
  return std::atanh(k.p.z / k.e);
}

double massOf(const Momentum& k) {
  return sqrt(max(dot(k, k), 0.0));
}

double deltaR(const Momentum& a, const Momentum& b) {
  const double cosine = (a.p.x * b.p.x + a.p.y * b.p.y) / (ptOf(a) * ptOf(b));
  return std::hypot(rapidityOf(a) - rapidityOf(b), std::acos(clamp(cosine, -1.0, 1.0)));
}

struct Case {
  const char* name;
  FinalState state;
  PartonCuts cuts;

  std::vector<double> masses() const {
    std::vector<double> values(state.hasBoson ? 2 : 0);
    values.insert(values.end(), state.tops, state.topMass);
    values.insert(values.end(), state.jets, 0);
    return values;
  }

  bool leptonsPass(const Event& event) const {
    bool passes = true;
    for (int i = 0; i < 2; ++i) {
      const Momentum& lepton = event[2 + i];
      passes = passes && (state.charged[i]
                              ? ptOf(lepton) > cuts.leptonPt && abs(rapidityOf(lepton)) < cuts.leptonRapidity
                              : ptOf(lepton) > cuts.missingPt);
      for (const Momentum& jet : std::span{event}.last(state.jets)) {
        passes = passes && (!state.charged[i] || deltaR(lepton, jet) > cuts.leptonJetDeltaR);
      }
    }
    const double mass = massOf(event[2] + event[3]);
    return passes && (!state.charged[1] || (mass > cuts.leptonPairMassMin && mass < cuts.leptonPairMassMax));
  }

  bool passes(const Event& event) const {
    bool passed = !state.hasBoson || leptonsPass(event);
    const std::size_t firstJet = event.size() - state.jets;
    for (std::size_t i = firstJet - state.tops; i < event.size(); ++i) {
      passed = passed && ptOf(event[i]) > (i < firstJet ? cuts.topPt : cuts.jetPt) &&
               abs(rapidityOf(event[i])) < (i < firstJet ? cuts.topRapidity : cuts.jetRapidity);
      for (std::size_t j = firstJet; j < i; ++j) {
        passed = passed && deltaR(event[i], event[j]) > cuts.jetDeltaR &&
                 massOf(event[i] + event[j]) > cuts.jetPairMass;
      }
    }
    return passed;
  }

  /// Smooth, and with no symmetry between legs, beams or angles that a wrong map could hide behind.
  double function(const Event& event) const {
    const Momentum& last = event.back();
    const Momentum& before = event[event.size() - 2];
    return (0.2 + event[0].e / state.sqrtS) * (1.5 + event[2].p.z / event[2].e) * (1.5 + last.p.x / last.e) /
           (1.3 - dot(last.p, before.p) / (last.e * before.e));
  }

  /// By a chain of isotropic two-body decays, which shares no formula with the phase space under test.
  double plainTrial(std::mt19937_64& random) const {
    const double first = state.sqrtS / 2 * (state.hadronBeams ? uniform(random) : 1);
    const double second = state.sqrtS / 2 * (state.hadronBeams ? uniform(random) : 1);
    Event event{{first, {0, 0, first}}, {second, {0, 0, -second}}};
    const std::vector<double> mass = masses();
    event.resize(2 + mass.size());
    Momentum rest = event[0] + event[1];
    double weight = 1;
    for (std::size_t i = mass.size() - 1; i > 0; --i) {
      const double whole = massOf(rest);
      const double room = whole - mass[i];
      const double remainder = i == 1 ? mass[0] : room * sqrt(uniform(random));
      if (room <= remainder || room <= 0) {
        return 0;
      }
      const double momentum = twoBodyMomentum(whole, mass[i], remainder);
      weight *= momentum / (4 * pi<double> * whole) * (i == 1 ? 1 : room * room / (2 * pi<double>));
      const double cosine = 2 * uniform(random) - 1;
      event[2 + i] =
          fromRestFrame(onShell(momentum * direction(cosine, uniform(random)), mass[i]), rest, whole);
      rest = rest - event[2 + i];
    }
    event[2] = rest;
    return passes(event) ? weight * function(event) : 0;
  }
};

/// The bosons are broad, so that the plain integration converges too.
std::vector<Case> cases() {
  const FinalState z{
      .sqrtS = 400, .hasBoson = true, .bosonMass = 91, .bosonWidth = 40, .charged = {true, true}};
  const auto with = [](FinalState state, int jets, int tops = 0) {
    state.jets = jets;
    state.tops = tops;
    state.topMass = 60;
    return state;
  };
  FinalState w = z;
  w.charged[1] = false;
  const FinalState protons{.sqrtS = 500};
  const FinalState leptons{.sqrtS = 300, .hadronBeams = false};
  return {
      {"Z", z, {.leptonPt = 20, .leptonRapidity = 1.5}},
      {"Z j with the photon", with(z, 1), {.leptonPairMassMin = 10, .leptonPairMassMax = 300}},
      {"Z j j", with(z, 2), {.jetRapidity = 2, .leptonJetDeltaR = 0.7}},
      {"W j", with(w, 1), {.leptonPt = 15, .missingPt = 25}},
      {"t t", with(protons, 0, 2), {}},
      {"t t j j", with(protons, 2, 2), {.jetDeltaR = 0, .jetPairMass = 30, .topPt = 20, .topRapidity = 1}},
      {"j j j", with(protons, 3), {}},
      {"ee j j", with(leptons, 2), {.jetPt = 0, .jetRapidity = PartonCuts::anyRapidity}},
      {"ee j j j j", with(leptons, 4), {.jetPt = 10}},
      {"ee t t j", with(leptons, 1, 2), {.jetPt = 5}}};
}

SamplingDensity trained(const PhaseSpace& space, const Case& test, std::mt19937_64& random) {
  DensityTrainer trainer{space, space.flatDensity({1, 3})};
  for (int iteration = 0; iteration < 6; ++iteration) {
    Sample sample = draw(space, trainer.density(), 10000, random);
    for (std::size_t i = 0; i < sample.events.size(); ++i) {
      sample.weights[i] *= sample.events[i].empty() ? 0 : test.function(sample.events[i]);
    }
    trainer.add(sample.choices, sample.coordinates, sample.weights);
    trainer.update();
  }
  return trainer.density();
}

TEST(PhaseSpace, IntegratesLikeAChainOfDecaysAndTrainingHelps) {
  constexpr int points = 60000, plainPoints = 300000;
  std::mt19937_64 random{1};
  for (const Case& test : cases()) {
    const PhaseSpace space{test.state, test.cuts};
    const auto integrate = [&](const SamplingDensity& density) {
      const Sample sample = draw(space, density, points, random);
      Mean estimate;
      for (std::size_t i = 0; i < sample.events.size(); ++i) {
        // The two groups have four terms in all.
        estimate.add(sample.events[i].empty() ? 0 : sample.weights[i] * test.function(sample.events[i]) / 4);
      }
      return estimate;
    };
    Mean plain;
    for (int i = 0; i < plainPoints; ++i) {
      plain.add(test.plainTrial(random));
    }
    const Mean flat = integrate(space.flatDensity({1, 3}));
    const Mean adapted = integrate(trained(space, test, random));
    EXPECT_NEAR(flat.value(points), plain.value(plainPoints),
                4 * std::hypot(flat.error(points), plain.error(plainPoints)))
        << test.name;
    EXPECT_NEAR(adapted.value(points), plain.value(plainPoints),
                4 * std::hypot(adapted.error(points), plain.error(plainPoints)))
        << test.name;
    EXPECT_LT(std::hypot(adapted.error(points), plain.error(plainPoints)), 0.02 * plain.value(plainPoints))
        << test.name;
    EXPECT_LT(adapted.error(points), 0.8 * flat.error(points)) << test.name;
  }
}

TEST(PhaseSpace, PointsAreOnShellBalanceAndPassTheCuts) {
  std::mt19937_64 random{2};
  for (Case test : cases()) {
    test.state.sqrtS = test.state.hadronBeams ? 13000 : test.state.sqrtS;
    const PhaseSpace space{test.state, test.cuts};
    int kept = 0;
    for (const Event& event : draw(space, space.flatDensity({1}), 6001, random).events) {
      if (event.empty()) {
        continue;
      }
      ++kept;
      Momentum rest = event[0] + event[1];
      const double energy = rest.e;
      for (std::size_t leg = 2; leg < event.size(); ++leg) {
        ASSERT_NEAR(dot(event[leg], event[leg]), square(test.masses()[leg - 2]), 1e-13 * square(energy))
            << test.name;
        rest = rest - event[leg];
      }
      ASSERT_LT(abs(rest.e) + length(rest.p), 1e-12 * energy) << test.name;
      ASSERT_LE(max(event[0].e, event[1].e), test.state.sqrtS / 2 * (1 + 1e-12)) << test.name;
      ASSERT_TRUE(test.passes(event)) << test.name;
    }
    EXPECT_GT(kept, 100) << test.name;
  }
}

// The exact ends of each coordinate put points on the cuts, which floats could round to either side.
TEST(PhaseSpace, PointsAtTheEdgesOfTheMapsPassTheCuts) {
  const Case test{"j j j", {.sqrtS = 13000, .jets = 3}, {.jetPt = 30.1, .jetDeltaR = 0.37}};
  const PhaseSpace space{test.state, test.cuts};
  std::mt19937_64 random{4};
  const auto nearZero = [&] { return uniform(random) * (random() % 4 == 0 ? 1e-5 : 1); };
  int atDeltaR = 0, atPt = 0;
  for (const Event& event : drawWith(space, space.flatDensity({1}), 20000, nearZero).events) {
    if (!event.empty()) {
      ASSERT_TRUE(test.passes(event));
      atDeltaR += deltaR(event[3], event[4]) < test.cuts.jetDeltaR + 1e-5 ? 1 : 0;
      atPt += ptOf(event[4]) < test.cuts.jetPt + 1e-4 ? 1 : 0;
    }
  }
  EXPECT_GT(atDeltaR, 10);
  EXPECT_GT(atPt, 10);
}

// With two partons and nothing to cut, the flat density's weight has a closed form.
TEST(PhaseSpace, WeightsAreGoodToFloatPrecision) {
  const PhaseSpace space{{.sqrtS = 300, .hadronBeams = false, .jets = 2}, {.jetPt = 0, .jetRapidity = 100}};
  const double core = detail::RapidityMap::core, pole = space.shape().rapidity.pole;
  std::mt19937_64 random{5};
  const Sample sample = draw(space, space.flatDensity({1}), 1000, random);
  for (std::size_t i = 0; i < sample.events.size(); ++i) {
    const Momentum& jet = sample.events[i].at(2);
    // dPhi = d cos(theta) / (16 pi), and the map draws twice the rapidity.
    const double difference = 2 * abs(std::asinh(jet.p.z / ptOf(jet)));
    const double density = 0.5 * core / square(core + pole * difference);
    const double expected = square(ptOf(jet) / jet.e) / (32 * pi<double> * density);
    ASSERT_NEAR(sample.weights[i] / expected, 1, 2e-6);
  }
}

TEST(PhaseSpace, CornersOfTheHypercubeAreCutOrFinite) {
  std::mt19937_64 random{3};
  constexpr float specials[] = {0, 0.5F, 1, -3, 7, NAN};
  Queue queue{Device{{.backend = "cpu"}}};
  for (const Case& test : cases()) {
    const PhaseSpace space{test.state, test.cuts};
    std::vector<float> hypercube(std::size_t{2000} * space.dimension());
    std::ranges::generate(hypercube, [&] { return specials[random() % std::size(specials)]; });
    const auto onDevice = queue.upload(hypercube);
    const PhaseSpacePoints points = space.map(queue, DensityTables{space.flatDensity({1, 3, 2})}, onDevice);
    EXPECT_THAT(queue.download(points.weights.span()),
                testing::Each(testing::AllOf(testing::Ge(0), testing::Lt(INFINITY))))
        << test.name;
  }
}

TEST(PhaseSpace, RefusesCutsThatLeaveItInfiniteOrEmpty) {
  const auto refusal = [](const FinalState& state, const PartonCuts& cuts) -> std::string {
    try {
      return concat("accepted, with dimension ", PhaseSpace{state, cuts}.dimension());
    } catch (const InputError& error) {
      return error.what();
    }
  };
  using testing::HasSubstr;
  const FinalState z{
      .sqrtS = 13000, .hasBoson = true, .bosonMass = 91, .bosonWidth = 2, .charged = {true, true}};
  EXPECT_THAT(refusal({.sqrtS = 13000, .jets = 2}, {.jetPt = 0}), HasSubstr("soft jets"));
  EXPECT_THAT(refusal({.sqrtS = 13000, .jets = 2}, {.jetDeltaR = 0}), HasSubstr("accepted"));
  EXPECT_THAT(refusal({.sqrtS = 13000, .jets = 3}, {.jetDeltaR = 0}), HasSubstr("collinear"));
  EXPECT_THAT(refusal({.sqrtS = 91, .hadronBeams = false, .jets = 3}, {.jetPt = 0}), HasSubstr("soft jets"));
  EXPECT_THAT(refusal({.sqrtS = 91, .hadronBeams = false, .jets = 3}, {.jetPt = 0, .jetPairMass = 9}),
              HasSubstr("accepted"));
  EXPECT_THAT(refusal({.sqrtS = 91, .hadronBeams = false, .jets = 4}, {}), HasSubstr("more than 120 GeV"));
  EXPECT_THAT(refusal({.sqrtS = 300, .tops = 2, .topMass = 173}, {}), HasSubstr("more than 346 GeV"));
  EXPECT_THAT(refusal(z, {.leptonPairMassMin = 0}), HasSubstr("photon's pole"));
  EXPECT_THAT(refusal(z, {.leptonPairMassMin = 200}), HasSubstr("is not above"));
  EXPECT_THAT(refusal(z, {.leptonPt = 60}), HasSubstr("under half"));
  EXPECT_THAT(refusal({.sqrtS = 13000, .jets = 9}, {}), HasSubstr("at most 8"));
}

}  // namespace
}  // namespace bt

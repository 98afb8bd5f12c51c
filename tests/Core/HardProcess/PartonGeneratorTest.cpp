#include "Core/HardProcess/PartonGenerator.h"

#include <gmock/gmock.h>

#include <cmath>
#include <map>

#include "../Compute/Devices.h"
#include "../Generator/Events.h"
#include "Core/Base/Error.h"
#include "Core/SelfCheck/detail/HardProcessStages.h"
#include "Core/Species/PdgCode.h"

namespace bt {
namespace {

using detail::ParticleRow;
using testing::HasSubstr;

constexpr double picobarns = 0.3893793721e9;
constexpr AdaptationConfig quick{.trainingTrials = 20000, .precision = 0.01, .overweightShare = 0.05};

ScaleChoice fixedAt(double scale) {
  return {ScaleChoice::Kind::fixed, scale};
}

std::shared_ptr<const Pdf> toyPdf() {
  return std::make_shared<const Pdf>(detail::toyPdfGrid());
}

PartonGenerator generatorOf(const IntegrandConfig& config, const PartonEventConfig& events = {},
                            const AdaptationConfig& adaptation = quick,
                            std::shared_ptr<const Pdf> pdf = toyPdf()) {
  Integrand integrand{config, std::move(pdf)};
  Queue queue{Device{{.backend = "cpu"}}};
  AdaptedState state = adapt(queue, integrand, adaptation, moduleKey(1, "adapt"));
  return {std::move(integrand), std::move(state), events};
}

PartonEvents generate(const PartonGenerator& generator, int events) {
  Queue queue{Device{{.backend = "cpu"}}};
  return generator.generate(queue, moduleKey(1, "hard"), eventRange(0, events));
}

struct Measured {
  double value, error;
};

/// The integral of `observable(view, event)` over the cross section; the error includes the set-up's.
template <class Observable>
Measured measure(const PartonGenerator& generator, const PartonEvents& made, Observable observable) {
  const EventView view{made.particles};
  const int events = made.info.events();
  Mean mean;
  for (int event = 0; event < events; ++event) {
    mean.add(made.info.weight.host()[event] * made.hardInfo.weightUnit.host()[event] *
             observable(view, event));
  }
  const AdaptedState& state = generator.state();
  return {mean.value(events),
          std::hypot(mean.error(events), mean.value(events) * state.error / state.crossSection)};
}

void expectAgreement(const Measured& one, const Measured& other, double power) {
  const double error = std::hypot(one.error, other.error);
  EXPECT_NEAR(one.value, other.value, 4 * error);
  EXPECT_LT(error, power * abs(other.value));
}

TEST(PartonGenerator, LeptonBeamsGiveThePartonModelsRatio) {
  IntegrandConfig config{.process = "e+ e- > j j", .sqrtS = 2, .cuts = {.jetPt = 0, .jetRapidity = 100}};
  const AdaptedState state = generatorOf(config, {}, {.precision = 0.0005}).state();
  const double muons = picobarns * 4 * pi<double> / (3 * square(config.model.inverseAlpha * config.sqrtS));
  expectAgreement({state.crossSection, state.error}, {muons * 11 / 3, 0}, 0.001);
}

TEST(PartonGenerator, GluonFusionToTopsFollowsCombridgesFormula) {
  const auto pdf = toyPdf();
  const IntegrandConfig config{.process = "g g > t t~", .scale = fixedAt(173)};
  const double mass2 = square(config.model.topMass), s = square(config.sqrtS);
  const double range = -std::log(4 * mass2 / s);
  constexpr int steps = 300;
  double expected = 0;
  for (int i = 0; i < steps; ++i) {
    const double logTau = -range * (i + 0.5) / steps;
    const double rho = 4 * mass2 / (s * std::exp(logTau)), beta = sqrt(1 - rho);
    const double partonic =
        pi<double> * square(pdf->alphaS(mass2)) / (3 * s * std::exp(logTau)) *
        ((1 + rho + rho * rho / 16) * std::log((1 + beta) / (1 - beta)) - beta * (7.0 / 4 + 31 * rho / 16));
    for (int j = 0; j < steps; ++j) {
      const double share = (j + 0.5) / steps;
      expected += picobarns * partonic * range * -logTau / (steps * steps) *
                  pdf->density(pdg::gluon, std::exp(share * logTau), mass2) *
                  pdf->density(pdg::gluon, std::exp((1 - share) * logTau), mass2);
    }
  }
  const AdaptedState state = generatorOf(config, {}, {.precision = 0.001}).state();
  expectAgreement({state.crossSection, state.error}, {expected, 0}, 0.002);
}

void expectValidColours(const EventView& view, int event) {
  std::map<int, std::pair<int, int>> ends;
  for (int i = 0; i < view.size(event); ++i) {
    const ParticleRow row = view.row(event, i);
    const bool isGluon = row.pdgId == pdg::gluon, isQuark = pdg::isQuark(row.pdgId);
    ASSERT_EQ(row.colour != 0, isGluon || (isQuark && row.pdgId > 0));
    ASSERT_EQ(row.anticolour != 0, isGluon || (isQuark && row.pdgId < 0));
    ASSERT_TRUE(!isGluon || row.colour != row.anticolour);
    const bool isOutgoing = row.status == ParticleStatus::final;
    ++ends[isOutgoing ? row.colour : row.anticolour].first;
    ++ends[isOutgoing ? row.anticolour : row.colour].second;
  }
  ends.erase(0);
  for (const auto& [tag, counts] : ends) {
    ASSERT_EQ(counts, std::pair(1, 1)) << tag;
  }
}

TEST(PartonGenerator, EventsConserveMomentumChargeAndColour) {
  for (const std::string process : {"p p > e+ e- j j", "p p > mu- vm~ j", "p p > e+ ve", "p p > t t~ j",
                                    "p p > j j j", "p p > ve ve~ j", "e+ e- > j j j j", "e- e+ > t t~ j"}) {
    SCOPED_TRACE(process);
    const bool protons = process[0] == 'p';
    const PartonEvents made =
        generate(generatorOf({.process = process, .sqrtS = 2000}, {}, {5000, 1, 3000, 0.3}), 300);
    checkShape(made.particles);
    checkShape(made.info);
    checkShape(made.hardInfo);
    const EventView view{made.particles};
    for (int event = 0; event < 300; ++event) {
      const ParticleRow first = view.row(event, protons ? 2 : 0), second = view.row(event, protons ? 3 : 1);
      ASSERT_TRUE(first.pz > 0 && second.pz < 0);
      ASSERT_LT(view.imbalance(event, momentumOf(first) + momentumOf(second)), 1e-9);
      float charge = first.charge + second.charge;
      for (const ParticleRow& row : view.finals(event)) {
        charge -= row.charge;
        const ParticleRow parent = view.row(event, row.parent);
        if (pdg::isLepton(row.pdgId)) {
          ASSERT_EQ(parent.pdgId, process == "p p > mu- vm~ j" ? -24 : process == "p p > e+ ve" ? 24 : 23);
        }
      }
      ASSERT_NEAR(charge, 0, 1e-6);
      ASSERT_NO_FATAL_FAILURE(expectValidColours(view, event));
    }
  }
}

/// The named subprocess is its own group, and in `p p` it is a CP image, or has its beams swapped.
TEST(PartonGenerator, MembersOfAGroupAreDistributedLikeThemselves) {
  const PartonGenerator all = generatorOf({.process = "p p > e+ e- j"});
  const PartonEvents made = generate(all, 60000);
  for (const std::string process : {"u g > e+ e- u", "g u > e+ e- u", "d~ g > e+ e- d~", "g d~ > e+ e- d~"}) {
    SCOPED_TRACE(process);
    const std::vector<int> ids = parseSubprocess(process);
    const auto observable = [&](const EventView& view, int event) {
      if (view.row(event, 2).pdgId != ids[0] || view.row(event, 3).pdgId != ids[1]) {
        return 0.0;
      }
      return view.row(event, 2).pz > -view.row(event, 3).pz ? 1.0 : 0.2;
    };
    const PartonGenerator one = generatorOf({.process = process});
    expectAgreement(measure(all, made, observable), measure(one, generate(one, 5000), observable), 0.05);
  }
}

TEST(PartonGenerator, TheElectronFollowsTheQuarkAtHighMassFromEitherBeam) {
  const PartonGenerator generator =
      generatorOf({.process = "p p > e+ e-", .cuts = {.leptonPairMassMin = 500, .leptonPairMassMax = 900}});
  const PartonEvents made = generate(generator, 4000);
  const EventView view{made.particles};
  std::map<bool, int> events, forward;
  for (int event = 0; event < 4000; ++event) {
    const std::vector<ParticleRow> leptons = view.finals(event);
    const auto slope = [&](int i) { return leptons[i].pz / momentumOf(leptons[i]).e; };
    const bool quarkFirst = view.row(event, 2).pdgId > 0;
    ++events[quarkFirst];
    forward[quarkFirst] += ((slope(0) > slope(1)) == (leptons[0].pdgId > 0)) == quarkFirst ? 1 : 0;
  }
  for (const bool quarkFirst : {false, true}) {
    EXPECT_NEAR(events[quarkFirst], 2000, 130);
    // Far above the Z the asymmetry is 0.61 for up quarks and 0.64 for down quarks.
    EXPECT_NEAR(2.0 * forward[quarkFirst] / events[quarkFirst] - 1, 0.62, 0.07);
  }
}

double hardJet(const EventView& view, int event) {
  const ParticleRow jet = view.finals(event).back();
  return std::hypot(jet.px, jet.py) > 200 ? 1 : 0;
}

TEST(PartonGenerator, WeightingBiasAndHelicitySamplingLeaveTheSpectrumAlone) {
  constexpr int events = 20000;
  const IntegrandConfig plain{.process = "p p > t t~ j", .helicities = HelicityMode::summed};
  const auto tail = [&](const PartonGenerator& generator) {
    return measure(generator, generate(generator, events), hardJet);
  };
  const Measured expected = tail(generatorOf(plain));
  expectAgreement(tail(generatorOf(plain, {.unweighted = false})), expected, 0.05);

  IntegrandConfig other = plain;
  other.helicities = HelicityMode::sampled;
  expectAgreement(tail(generatorOf(other)), expected, 0.05);

  other = plain;
  other.bias = {Bias::Variable::leadingJetPt, 2, 50};
  const PartonGenerator biased = generatorOf(other);
  const PartonEvents made = generate(biased, events);
  expectAgreement(measure(biased, made, hardJet), expected, 0.05);
  const EventView view{made.particles};
  double inTail = 0;
  for (int event = 0; event < events; ++event) {
    inTail += hardJet(view, event);
  }
  EXPECT_GT(inTail / events, 3 * expected.value / biased.state().crossSection);
}

TEST(PartonGenerator, OverweightEventsKeepTheirWeightsAndAreCounted) {
  constexpr int events = 20000;
  AdaptationConfig loose = quick;
  loose.overweightShare = 0.3;
  const PartonGenerator generator = generatorOf({.process = "p p > e+ e- j"}, {}, loose);
  const PartonEvents made = generate(generator, events);
  const std::span<const double> weights = made.info.weight.host();
  EXPECT_EQ(std::ranges::min(weights), 1);
  EXPECT_EQ(std::ranges::count(weights, 1.0), events - made.sums.overweights);
  EXPECT_NEAR(made.sums.overweightShare(), 0.3, 0.05);
  EXPECT_NEAR(1.0 * events / made.sums.trials / generator.acceptance(), 1, 0.03);
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  const double squares = std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0);
  EXPECT_NEAR(made.sums.effectiveShare(), sum * sum / squares / events, 1e-5);
  EXPECT_NEAR(sum / events * made.hardInfo.weightUnit.host()[0] / generator.state().crossSection, 1, 0.01);
}

TEST(PartonGenerator, NegativeDensitiesGiveNegativeWeights) {
  PdfGrid grid = detail::toyPdfGrid();
  const IntegrandConfig config{.process = "p p > e+ e-"};
  const double whole = generatorOf(config).state().crossSection;
  const double strange = 2 * generatorOf({.process = "s s~ > e+ e-"}).state().crossSection;
  for (double& value : grid.xf[partonRow(pdg::strange)]) {
    value = -value;
  }
  const PartonGenerator generator = generatorOf(config, {}, quick, std::make_shared<const Pdf>(grid));
  EXPECT_NEAR(generator.state().crossSection, whole - 2 * strange, 0.01 * whole);
  const PartonEvents made = generate(generator, 500);
  const EventView view{made.particles};
  for (int event = 0; event < 500; ++event) {
    ASSERT_EQ(made.info.weight.host()[event] < 0, abs(view.row(event, 2).pdgId) == pdg::strange);
  }
}

TEST(PartonGenerator, VariationsAreTheRatiosOfDensitiesAndCouplings) {
  PdfGrid grid = detail::toyPdfGrid();
  for (double& value : grid.xf[partonRow(pdg::gluon)]) {
    value *= 1.5;
  }
  const auto pdf = toyPdf();
  const PartonEvents made = generate(
      generatorOf(
          {.process = "p p > t t~ j",
           .scale = {.kind = ScaleChoice::Kind::halfHt, .factorisationFactor = 0.5}},
          {.variations = {{"scales", 2, 3, nullptr}, {"gluon", 1, 1, std::make_shared<const Pdf>(grid)}}}),
      200);
  EXPECT_THAT(made.info.variationNames, testing::ElementsAre("scales", "gluon"));
  const EventView view{made.particles};
  for (int event = 0; event < 200; ++event) {
    double scale = 0;
    for (const ParticleRow& row : view.finals(event)) {
      scale += std::hypot(row.px, row.py, row.mass) / 2;
    }
    ASSERT_NEAR(made.hardInfo.renormalisationScale.host()[event], scale, 1e-8);
    ASSERT_NEAR(made.info.scale.host()[event], scale / 2, 1e-8);
    double scales = std::pow(pdf->alphaS(square(2 * scale)) / pdf->alphaS(square(scale)), 3), gluon = 1;
    for (const ParticleRow& parton : {view.row(event, 2), view.row(event, 3)}) {
      const double x = abs(parton.pz) / 6500;
      scales *= pdf->density(parton.pdgId, x, square(1.5 * scale)) /
                pdf->density(parton.pdgId, x, square(scale / 2));
      gluon *= parton.pdgId == pdg::gluon ? 1.5 : 1;
    }
    const auto ratio = [&](int i) {
      return made.info.variation.host()[2 * event + i] / made.info.weight.host()[event];
    };
    ASSERT_NEAR(ratio(0), scales, 1e-8);
    ASSERT_NEAR(ratio(1), gluon, 1e-8);
  }
}

TEST(PartonGenerator, AdaptationAndEventsDependOnNeitherBackendNorBatch) {
  std::vector<std::vector<std::string>> results;
  int batch = 50;
  for (const Device& device : everyDevice()) {
    Queue queue{device};
    Integrand integrand{{.process = "p p > e+ ve j j"}, toyPdf()};
    AdaptedState state = adapt(queue, integrand, {3000, 1, 2000, 0.2}, moduleKey(1, "adapt"));
    const PartonGenerator generator{std::move(integrand), std::move(state), {}};
    std::vector<std::string> particles, info;
    for (int first = 0; first < 50; first += batch) {
      const PartonEvents made =
          generator.generate(queue, moduleKey(1, "hard"), eventRange(first, std::min(batch, 50 - first)));
      appendColumns(made.particles, particles);
      appendColumns(made.info, info);
    }
    particles.insert(particles.end(), info.begin(), info.end());
    results.push_back(particles);
    EXPECT_TRUE(results.back() == results.front()) << labelOf(device);
    batch = std::max(1, batch / 7);
  }
}

TEST(PartonGenerator, ABatchOnADeviceTakesAFewRoundsWhateverTheGroups) {
  const PartonGenerator generator = generatorOf({.process = "p p > e+ e- j j"});
  const int groups = static_cast<int>(generator.integrand().terms().size());
  const Device device{{.backend = "emulated"}};
  QueueStatistics statistics;
  for (int batch = 0; batch < 2; ++batch) {  // the first also copies the tables
    Queue queue{device};
    generator.generate(queue, moduleKey(1, "hard"), eventRange(0, 200));
    statistics = queue.statistics();
  }
  // Three rounds and the accepted trials, and the labels of each group.
  EXPECT_LE(statistics.launches, 4 * 20 + 2 * groups);
  EXPECT_LE(statistics.copies, 4 * 4);
}

TEST(PartonGenerator, RefusesCutsThatNoTrialPasses) {
  const auto narrow = [] {
    generatorOf({.process = "p p > j j j", .cuts = {.jetRapidity = 0.1, .jetDeltaR = 3}});
  };
  EXPECT_THAT(narrow, testing::ThrowsMessage<InputError>(HasSubstr("the cuts leave no phase space")));
}

}  // namespace
}  // namespace bt

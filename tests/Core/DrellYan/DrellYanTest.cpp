#include <gtest/gtest.h>

#include <random>

#include "../Generator/Events.h"
#include "Core/Amplitude/MatrixElement.h"
#include "Core/Base/Error.h"
#include "Core/DrellYan/DrellYan.h"
#include "Core/DrellYan/detail/RealEmission.h"
#include "Core/HardProcess/PartonGenerator.h"
#include "Core/SelfCheck/detail/HardProcessStages.h"
#include "Core/Shower/DipoleShower.h"

namespace bt {
namespace {

using detail::GluonFrom;
using detail::RealEmission;

constexpr GluonFrom everyChannel[] = {GluonFrom::neither, GluonFrom::first, GluonFrom::second};

DrellYanEvents generate(const DrellYan& generator, int first, int events) {
  Queue queue{Device{{.backend = "cpu"}}};
  return generator.generate(queue, moduleKey(1, "hard"), eventRange(first, events));
}

RealEmission randomEmission(std::mt19937_64& engine, double x) {
  std::uniform_real_distribution<double> uniform;
  const double u[] = {uniform(engine), uniform(engine), uniform(engine), uniform(engine)};
  return detail::realEmissionAt(x, u[0], u[1], direction(2 * u[2] - 1, u[3]));
}

/// For g_s = 1, from the recursion of Core/Amplitude. Momenta are in units of `energy`.
double treeAmplitude(const std::vector<int>& codes, const std::vector<Momentum>& momenta, double energy) {
  std::vector<double> values;
  for (const Momentum& p : momenta) {
    values.insert(values.end(), {energy * p.e, energy * p.p.x, energy * p.p.y, energy * p.p.z});
  }
  double squared = 0;
  Queue queue{Device{{.backend = "scalar"}}};
  MatrixElement{{}, codes}.summed(queue, {{values.data(), static_cast<int>(values.size())}, 1, 1},
                                  {&squared, 1});
  queue.finish();
  return squared;
}

TEST(DrellYan, RealEmissionIsTheTreeAmplitude) {
  std::mt19937_64 engine{1};
  constexpr double mass = 80;
  // Either way along the beam, the Born term has one helicity alone, at three times its mean.
  const Momentum forward{0.5, {0, 0, 0.5}}, backward{0.5, {0, 0, -0.5}};
  const double same = treeAmplitude({2, -2, 11, -11}, {forward, backward, forward, backward}, mass) / 3;
  const double opposite = treeAmplitude({2, -2, 11, -11}, {forward, backward, backward, forward}, mass) / 3;
  const std::vector<int> codes[] = {{2, -2, 11, -11, 21}, {21, -2, 11, -11, -2}, {2, 21, 11, -11, 2}};
  for (const double x : {0.02, 0.3, 0.7, 0.98}) {
    for (const GluonFrom gluon : everyChannel) {
      const RealEmission at = randomEmission(engine, x);
      const double colour = gluon == GluonFrom::neither ? qcd::cF : qcd::tR;
      const double ours =
          2 * colour / square(mass) * (same * at.exact(gluon) + opposite * at.otherHelicity().exact(gluon));
      const double tree = treeAmplitude(codes[static_cast<int>(gluon)],
                                        {at.a, at.b, at.withA, at.withB, at.k}, mass / sqrt(x));
      EXPECT_NEAR(ours / tree, 1, 1e-9) << x << " " << static_cast<int>(gluon);
    }
  }
}

TEST(DrellYan, EventsAddUpToTheQuadrature) {
  const auto pdf = std::make_shared<const Pdf>(detail::toyPdfGrid());
  constexpr int events = 40000;
  for (const DrellYanConfig& config : {DrellYanConfig{},
                                       {.sqrtS = 1960, .minMass = 10, .maxMass = 1e4},
                                       {.minMass = 3000, .maxMass = 5000}}) {
    const DrellYan generator{config, pdf};
    const DrellYanEvents made = generate(generator, 0, events);
    checkShape(made.particles);
    checkShape(made.hardInfo);
    const EventView view{made.particles};
    Mean total, real;
    double trials = 0;
    for (int event = 0; event < events; ++event) {
      const double weight = made.info.weight.host()[event] * made.hardInfo.weightUnit.host()[event];
      trials += made.hardInfo.trials.host()[event];
      total.add(weight);
      real.add(view.size(event) == 8 ? weight : 0);
      ASSERT_LT(view.imbalance(event, momentumOf(view.row(event, 2)) + momentumOf(view.row(event, 3))),
                1e-11 * config.sqrtS);
      ASSERT_GT(view.row(event, 4).mass, config.minMass);
      ASSERT_LT(view.row(event, 4).mass, config.maxMass);
    }
    const DrellYanCrossSection expected = generator.crossSection();
    EXPECT_NEAR(total.value(trials), expected.total, 4 * total.error(trials)) << config.minMass;
    EXPECT_NEAR(real.value(trials), expected.real, 4 * real.error(trials)) << config.minMass;
    EXPECT_LT(expected.error, 0.005 * expected.total) << config.minMass;
    EXPECT_LT(made.overweights, events / 1000) << config.minMass;
  }
}

/// Cross sections in pb of a few regions, in each of which the pair has at least `lowestPt`.
struct Regions {
  static constexpr int count = 4;
  Mean sums[count];

  void add(const EventView& view, int event, double weight, double lowestPt) {
    const Momentum pair = momentumOf(view.row(event, 4));
    const Momentum lepton = momentumOf(view.row(event, view.row(event, 5).pdgId > 0 ? 5 : 6));
    const Momentum other = pair - lepton;
    const double pt = sqrt(square(pair.p.x) + square(pair.p.y));
    const double gap = (lepton.p.z / lepton.e - other.p.z / other.e) * pair.p.z;
    const bool inside[count] = {true, pt > 2 * lowestPt + 20, gap > 0,
                                abs(lepton.p.z) < 0.9 * lepton.e && abs(other.p.z) < 0.9 * other.e};
    for (int i = 0; i < count; ++i) {
      sums[i].add(pt >= lowestPt && inside[i] ? weight : 0);
    }
  }
};

/// Expects the showered events to have the tree-level generator's cross sections, up to that share.
void expectTreeLevel(const DrellYanConfig& config, const PdfGrid& grid, const char* process, double lowestPt,
                     int events, double share) {
  const auto pdf = std::make_shared<const Pdf>(grid);
  Queue queue{Device{{.backend = "cpu"}}};
  const DrellYan generator{config, pdf};
  const DipoleShower showering{{.coupling = {.alphaS = pdf->alphaS(1e4), .loops = 0},
                                .cmw = false,
                                .cutoff = 15,
                                .maxEmissions = oneIf<int>(config.nlo),
                                .pdf = pdf}};
  Regions ours, theirs;
  Mean weights;
  constexpr int batch = 10000;
  for (int first = 0; first < events; first += batch) {
    const DrellYanEvents hard = generate(generator, first, batch);
    const ShoweredEvents made =
        showering.shower(queue, hard.particles, &hard.info, moduleKey(1, "shower"), eventRange(first, batch));
    const EventView view{made.particles};
    for (int event = 0; event < batch; ++event) {
      weights.add(hard.info.weight.host()[event]);
      ours.add(view, event, hard.info.weight.host()[event], lowestPt);
    }
  }

  IntegrandConfig tree{.process = process, .scale = {ScaleChoice::Kind::fixed, 91}};
  tree.cuts.jetPt = max(lowestPt, 1.0);
  tree.cuts.jetRapidity = 100;
  tree.cuts.leptonPairMassMin = config.minMass;
  tree.cuts.leptonPairMassMax = config.maxMass;
  Integrand integrand{tree, pdf};
  const AdaptedState state = adapt(queue, integrand, {}, moduleKey(1, "grid"));
  constexpr int treeEvents = 30000;
  const PartonEvents made = PartonGenerator{std::move(integrand), state, {}}.generate(
      queue, moduleKey(1, "hard"), eventRange(0, treeEvents));
  const EventView view{made.particles};
  for (int event = 0; event < treeEvents; ++event) {
    theirs.add(view, event, made.info.weight.host()[event], 0.999 * lowestPt);
  }
  for (int i = 0; i < Regions::count; ++i) {
    const double unit = generator.crossSection().total / weights.value(events);
    const double treeUnit = state.crossSection / theirs.sums[0].value(treeEvents);
    const double expected = treeUnit * theirs.sums[i].value(treeEvents);
    const double error =
        std::hypot(unit * ours.sums[i].error(events), treeUnit * theirs.sums[i].error(treeEvents),
                   state.error / state.crossSection * expected);
    EXPECT_NEAR(unit * ours.sums[i].value(events), expected, 3.5 * error + share * expected)
        << "region " << i;
  }
}

// Below the peak the forward-backward asymmetry is large.
TEST(DrellYan, BornEventsAreThoseOfTheTreeLevelGenerator) {
  expectTreeLevel({.nlo = false, .minMass = 60, .maxMass = 80, .scale = 91}, detail::toyPdfGrid(),
                  "p p > e+ e-", 0, 50000, 0);
}

// With a small coupling and densities that do not evolve, higher orders are allowed 2%.
TEST(DrellYan, MatchedEventsHaveTheTreeLevelRateOfAJet) {
  PdfGrid grid = detail::toyPdfGrid();
  for (std::vector<double>& xf : grid.xf) {
    for (std::size_t knot = 0; knot < xf.size(); ++knot) {
      xf[knot] = xf[knot - knot % grid.q2.size() + 5];
    }
  }
  grid.alphaS = AlphaSTable{{1, 1e8}, {0.015, 0.015}};
  expectTreeLevel({}, grid, "p p > e+ e- j", 20, 500000, 0.02);
}

TEST(DrellYan, RefusesBadSettings) {
  for (const DrellYanConfig& config : {DrellYanConfig{.sqrtS = 60},
                                       {.lepton = 12},
                                       {.minMass = 1},
                                       {.minMass = 120},
                                       {.factorisationFactor = 0.01}}) {
    EXPECT_THROW(check(config), InputError);
  }
  PdfGrid empty = detail::toyPdfGrid();
  std::ranges::for_each(empty.xf, [](std::vector<double>& xf) { std::ranges::fill(xf, 0); });
  EXPECT_THROW(DrellYan({}, std::make_shared<const Pdf>(empty)), InputError);
}

}  // namespace
}  // namespace bt

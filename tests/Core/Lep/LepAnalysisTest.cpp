#include "Core/Lep/LepAnalysis.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "../Compute/Devices.h"
#include "../EventShapes/Events.h"
#include "Core/Analysis/BinLookup.h"
#include "Core/Analysis/ExactSum.h"
#include "Core/Base/Error.h"
#include "Core/Lep/LepScore.h"

namespace bt::test {
namespace {

constexpr double beamMomentum = 45.6;

/// Beams, a Z and its quarks in rows 0 to 4, and then the hadrons.
Event annihilation(int flavour, const Event& hadrons, double momentum = beamMomentum) {
  Event event{{.pdgId = 11, .status = ParticleStatus::beam, .charge = -1, .pz = momentum, .endVertex = 0},
              {.pdgId = -11, .status = ParticleStatus::beam, .charge = 1, .pz = -momentum, .endVertex = 0},
              {.pdgId = 23, .status = ParticleStatus::intermediate, .parent = 0, .endVertex = 2},
              {.pdgId = flavour, .status = ParticleStatus::intermediate, .parent = 2, .endVertex = 3},
              {.pdgId = -flavour, .status = ParticleStatus::intermediate, .parent = 2, .endVertex = 3}};
  event.insert(event.end(), hadrons.begin(), hadrons.end());
  return event;
}

Event pionPair(double momentum) {
  return {{.pdgId = 211, .charge = 1, .px = momentum}, {.pdgId = -211, .charge = -1, .px = -momentum}};
}

/// Each row of `weights` is an event's nominal weight and then its variations.
EventInfo infoOf(std::span<const std::vector<double>> weights) {
  std::vector<double> nominal;
  std::vector<double> variations;
  std::vector<int> rows{0};
  std::vector<int> variationOffsets{0};
  for (const std::vector<double>& row : weights) {
    nominal.push_back(row[0]);
    variations.insert(variations.end(), row.begin() + 1, row.end());
    rows.push_back(static_cast<int>(nominal.size()));
    variationOffsets.push_back(static_cast<int>(variations.size()));
  }
  EventInfo info;
  info.offsets = rows;
  info.weight = nominal;
  info.crossSection = nominal;
  info.crossSectionError = nominal;
  info.variationOffsets = variationOffsets;
  info.variation = variations;
  info.variationNames.assign(weights[0].size() - 1, "other");
  return info;
}

class Lep : public testing::Test {
protected:
  LepSums analyse(const std::vector<Event>& events, const std::vector<std::vector<double>>& weights = {}) {
    const EventInfo info = weights.empty() ? EventInfo{} : infoOf(weights);
    return analysis.analyse(queue, batchOf(events), weights.empty() ? nullptr : &info);
  }

  /// The sum of weights per event in the bin that holds x, and its error.
  std::pair<double, double> contentAt(const LepSums& sums, LepQuantity quantity, double x,
                                      LepEvents events = LepEvents::all, int weight = 0) const {
    for (const LepMeasurement& measurement : analysis.measurements()) {
      if (measurement.quantity == quantity && measurement.events == events) {
        for (const MeasuredBin& bin : analysis.predict(sums, measurement, weight)) {
          if (bin.low <= x && x < bin.high) {
            return {bin.value * (bin.high - bin.low), bin.error * (bin.high - bin.low)};
          }
        }
      }
    }
    throw Error("there is no such bin");
  }

  double yieldOf(const LepSums& sums, int code) const {
    const auto found = std::ranges::find(analysis.measurements(), std::vector{code}, &LepMeasurement::pdgIds);
    return analysis.predict(sums, *found).front().value;
  }

  Queue queue{Device{{.backend = "cpu"}}};
  LepAnalysis analysis;
};

TEST_F(Lep, EachParticleIsAFillWithItsEventsWeight) {
  const LepSums sums = analyse(
      {annihilation(1, pionPair(11.4)), annihilation(1, pionPair(11.4)), annihilation(1, pionPair(30))},
      {{3, 1}, {-1, 1}, {2, 0}});
  const auto [value, error] = contentAt(sums, LepQuantity::xp, 0.25);
  EXPECT_NEAR(value, 2 * (3 - 1) / 4.0, 1e-14);
  EXPECT_NEAR(error, std::sqrt(2 * (9 + 1)) / 4, 1e-14);
  EXPECT_NEAR(contentAt(sums, LepQuantity::minusLogXp, std::log(4)).first, value, 1e-14);
  EXPECT_NEAR(contentAt(sums, LepQuantity::pionXp, 0.25).first, value, 1e-14);
  EXPECT_NEAR(contentAt(sums, LepQuantity::xp, 0.25, LepEvents::all, 1).first, 2, 1e-14);
  EXPECT_EQ(analysis.meanChargedMultiplicity(sums), 2);
}

TEST_F(Lep, XpRefersToTheBeamsOrElseToTheVisibleEnergy) {
  const LepSums atTwice = analyse({annihilation(1, pionPair(11.4), 2 * beamMomentum)});
  EXPECT_NEAR(contentAt(atTwice, LepQuantity::xp, 0.125).first, 2, 1e-14);
  EXPECT_EQ(atTwice.eventsAtOtherEnergy, 1);
  EXPECT_EQ(atTwice.eventsWithoutBeams, 0);

  const LepSums bare = analyse({pionPair(beamMomentum)});
  EXPECT_NEAR(contentAt(bare, LepQuantity::minusLogXp, 0).first, 2, 1e-14);  // the lower edge is inside
  EXPECT_EQ(bare.eventsAtOtherEnergy, 0);
  EXPECT_EQ(bare.eventsWithoutBeams, 1);
}

TEST_F(Lep, FlavoursHaveTheirOwnNormalisation) {
  Event gluonSplitting = annihilation(2, {});
  gluonSplitting.push_back({.pdgId = 5, .status = ParticleStatus::intermediate, .parent = 3});
  const LepSums sums =
      analyse({annihilation(5, pionPair(1)), annihilation(4, pionPair(1)), gluonSplitting, {}});
  EXPECT_EQ(contentAt(sums, LepQuantity::multiplicity, 2, LepEvents::b).first, 1);
  EXPECT_EQ(contentAt(sums, LepQuantity::multiplicity, 2, LepEvents::udsc).first, 0.5);
  EXPECT_EQ(contentAt(sums, LepQuantity::multiplicity, 0, LepEvents::all).first, 0.5);
  EXPECT_EQ(contentAt(sums, LepQuantity::multiplicity, 0, LepEvents::twoCharged).first, 0);
  EXPECT_EQ(contentAt(sums, LepQuantity::multiplicity, 2, LepEvents::twoCharged).first, 0.5);
}

TEST_F(Lep, YieldsCountDecayedHadronsButNotTheirCopies) {
  constexpr int decayed = ParticleStatus::decayed;
  const LepSums sums = analyse({annihilation(
      1, {{.pdgId = 113, .status = decayed, .parent = 3, .endVertex = 5},
          {.pdgId = 113, .status = decayed, .parent = 5, .endVertex = 6},
          {.pdgId = -211, .status = decayed, .charge = -1, .px = 5, .parent = 6, .endVertex = 7},
          {.pdgId = 211, .charge = 1, .px = 5, .parent = 6},
          {.pdgId = 111, .status = ParticleStatus::intermediate, .parent = 3}})});
  EXPECT_EQ(yieldOf(sums, 113), 1);
  EXPECT_EQ(yieldOf(sums, 211), 2);
  EXPECT_EQ(yieldOf(sums, 111), 0);
  EXPECT_NEAR(contentAt(sums, LepQuantity::pionXp, 5 / beamMomentum).first, 2, 1e-14);
  EXPECT_NEAR(contentAt(sums, LepQuantity::xp, 5 / beamMomentum).first, 1, 1e-14);
}

TEST_F(Lep, EachSpeciesFillsItsOwnSpectrumWhetherItIsATrackOrNot) {
  const LepSums sums =
      analyse({annihilation(1, {{.pdgId = 321, .charge = 1, .px = 5},
                                {.pdgId = -2212, .charge = -1, .py = 10},
                                {.pdgId = 13, .charge = -1, .px = -5},
                                {.pdgId = 2212, .status = ParticleStatus::decayed, .charge = 1, .px = 5},
                                {.pdgId = 211, .charge = 1, .pz = 10, .endVertex = 9},
                                {.pdgId = 211, .status = ParticleStatus::decayed, .px = 20, .parent = 9}})});
  const auto content = [&](LepQuantity quantity, double momentum) {
    return contentAt(sums, quantity, momentum / beamMomentum).first;
  };
  EXPECT_NEAR(content(LepQuantity::kaonXp, 5), 1, 1e-14);
  EXPECT_EQ(content(LepQuantity::kaonXp, 10), 0);
  EXPECT_NEAR(content(LepQuantity::protonXp, 5), 1, 1e-14);
  EXPECT_NEAR(content(LepQuantity::protonXp, 10), 1, 1e-14);
  EXPECT_EQ(content(LepQuantity::pionXp, 5), 0);
  EXPECT_EQ(content(LepQuantity::pionXp, 10), 0);  // a copy
  EXPECT_NEAR(content(LepQuantity::pionXp, 20), 1, 1e-14);
}

TEST_F(Lep, SumsAreExactForAnyBackendAndBatchSize) {
  std::mt19937_64 random{5};
  std::normal_distribution<double> gaussian;
  std::vector<Event> events;
  std::vector<std::vector<double>> weights;
  ExactSum expected;
  for (int event = 0; event < 90; ++event) {
    events.push_back(annihilation(1 + event % 5, randomJets(random, event % 45)));
    const double wild = std::ldexp(gaussian(random), event * 3 - 150);
    weights.push_back({event % 7 == 0 ? -1.0 : 1.0, wild, gaussian(random)});
    expected.add(wild);
  }
  const LepSums whole = analyse(events, weights);
  EXPECT_EQ(analysis.sumOfWeights(whole, LepEvents::all, 1).sumW, expected.value());

  for (const Device& device : everyDevice()) {
    for (const std::size_t batchSize : {7, 90}) {
      Queue onDevice{device};
      LepSums total = analysis.emptySums();
      for (std::size_t first = 0; first < events.size(); first += batchSize) {
        const std::size_t count = std::min(batchSize, events.size() - first);
        const EventInfo info = infoOf({&weights[first], count});
        LepSums part = analysis.emptySums();
        part.load(analysis.analyse(onDevice, batchOf({&events[first], count}), &info, first).save());
        part.merge(total);
        total = part;
      }
      EXPECT_EQ(total.crossSection.value_or(StatedCrossSection{}).value, weights.back()[0]);
      total.crossSection = whole.crossSection;
      EXPECT_TRUE(total.save() == whole.save()) << labelOf(device) << ", batches of " << batchSize;
    }
  }
}

TEST_F(Lep, ADeviceSendsBackOnlyCounters) {
  const auto copiedBytes = [this](std::size_t events) {
    Queue emulated{Device{{.backend = "emulated"}}};
    const Particles particles = batchOf(std::vector(events, annihilation(1, pionPair(3))));
    analysis.analyse(emulated, particles);  // takes the particles and the tables there
    const std::int64_t before = emulated.statistics().copiedBytes;
    analysis.analyse(emulated, particles);
    return emulated.statistics().copiedBytes - before;
  };
  EXPECT_EQ(copiedBytes(300), copiedBytes(3));
}

TEST_F(Lep, NoEventsGiveZeros) {
  const LepSums sums = analyse({});
  EXPECT_EQ(contentAt(sums, LepQuantity::thrust, 0.9), std::pair(0.0, 0.0));
  EXPECT_EQ(analysis.meanChargedMultiplicity(sums), 0);
}

TEST_F(Lep, BadWeightsAndForeignSumsAreRefused) {
  const Event event = annihilation(1, pionPair(3));
  EXPECT_THROW(analyse({event}, {{std::nan("")}}), InputError);
  EXPECT_THROW(analyse({event}, {{1, 1e200}}), InputError);
  EXPECT_THROW(analyse({event, event}, {{1, 1}, {1}}), InputError);
  EXPECT_THROW(analyse({event, event}, {{1}}), InputError);
  EXPECT_THROW(analyse({event}, {{1, 1}}).merge(analyse({event})), InputError);

  const std::string saved = analyse({event}).save();
  EXPECT_THROW(analysis.emptySums().load(saved.substr(0, saved.size() - 8)), InputError);
  LepAnalysisConfig other;
  other.measurements[0].bins[0].low = -1;
  EXPECT_THROW(LepAnalysis{other}.emptySums().load(saved), InputError);
}

TEST_F(Lep, ScorePoolsTheMeasurementsOfAnObservable) {
  const auto yield = [](const char* observable, int code, double value) {
    return LepMeasurement{observable,        "/A/b", "", LepQuantity::yield, LepEvents::all, {code},
                          {{0, 1, value, 1}}};
  };
  analysis = LepAnalysis{{{yield("one", 211, 5), yield("one", 321, 1), yield("two", 111, 3)}}};
  const LepScore score = scoreOf(analysis, analyse({annihilation(1, pionPair(3))}), 0.5);
  ASSERT_EQ(score.observables.size(), 2);
  EXPECT_DOUBLE_EQ(score.observables[0].chi2PerBin, (9.0 / (1 + 2 + 1) + 1) / 2);
  EXPECT_DOUBLE_EQ(score.observables[1].chi2PerBin, 9);
  EXPECT_DOUBLE_EQ(score.median, (1.625 + 9) / 2);
}

TEST(BinLookup, EqualsABinarySearch) {
  std::mt19937_64 random{9};
  std::uniform_real_distribution<double> exponent{-12, 3};
  std::vector<double> manyEdges(2000);
  std::ranges::generate(manyEdges, [&] { return std::exp2(exponent(random)); });
  std::ranges::sort(manyEdges);
  const std::vector<std::vector<double>> axes{
      {},
      {-2, -1, 0},
      {-1, 0, 1e-300, 1e-9, 0.5, 0.5 + 1e-12, 0.5 + 2e-12, 0.51, 1, 1024, 1e300},
      {0.25, 0.3},
      manyEdges};
  std::vector<double> values{-HUGE_VAL, HUGE_VAL, -0.0, 0.4, 7};
  for (int i = 0; i < 20000; ++i) {
    values.push_back(std::exp2(exponent(random)));
  }
  BinTables tables;
  std::vector<BinAxis> placed;
  for (const std::vector<double>& edges : axes) {
    placed.push_back(tables.add(edges));
    for (const double edge : edges) {
      values.insert(values.end(), {std::nextafter(edge, -HUGE_VAL), edge, std::nextafter(edge, HUGE_VAL)});
    }
  }
  const BinLookup lookup{{tables.edges.data(), static_cast<int>(tables.edges.size())},
                         {tables.guesses.data(), static_cast<int>(tables.guesses.size())}};
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    EXPECT_EQ(lookup.cellOf(placed[axis], std::nan("")), 0);
    for (const double x : values) {
      EXPECT_EQ(lookup.cellOf(placed[axis], x), std::ranges::upper_bound(axes[axis], x) - axes[axis].begin())
          << x;
    }
  }
}

}  // namespace
}  // namespace bt::test

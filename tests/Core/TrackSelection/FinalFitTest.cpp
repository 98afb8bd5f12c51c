#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "Core/Base/Error.h"
#include "Core/Compute/Ldl.h"
#include "Core/TrackSelection/FinalFitter.h"
#include "Experiment/Cms/Cms.h"
#include "tests/Core/TrackSelection/Events.h"

namespace bt::test {
namespace {

FittedTracks fit(const Events& events, const FinalFitConfig& config = {}, const BeamSpot* beam = nullptr,
                 const std::string& backend = "cpu") {
  Queue queue = queueOn(backend);
  FittedTracks fitted = FinalFitter{events.detector, config}.fit(queue, events.hits, events.tracks, beam);
  queue.finish();
  return fitted;
}

/// With 1,000 tracks or more, a width is known to 0.022 and a mean to 0.032.
void expectUnitPulls(const TrackValidation& validation, TrackerPart part) {
  for (int parameter = 0; parameter < 5; ++parameter) {
    SCOPED_TRACE(concat("part ", static_cast<int>(part), ", ", trackParameterNames[parameter]));
    const Moments pulls = validation.pulls(part, parameter).total();
    EXPECT_GT(pulls.entries, 1000);
    EXPECT_NEAR(pulls.width(), 1, 0.07);
    EXPECT_NEAR(pulls.mean(), 0, 0.12);
  }
}

void eraseFromLists(Events& events, const std::vector<int>& layers) {
  Lists lists = listsOf(events.tracks);
  for (std::vector<int>& list : lists) {
    std::erase_if(list,
                  [&](int hit) { return std::ranges::count(layers, events.hits.layer.host()[hit]) > 0; });
  }
  setLists(events.tracks, lists);
}

TEST(FinalFit, PullsAtThePerigeeHaveUnitWidthOnFlatAndTiltedModules) {
  for (const Detector& detector : {cmsPhase1(), cmsPhase2()}) {
    SCOPED_TRACE(detector.name);
    const Events events = simulate(
        detector,
        {.multiplicity = 5000, .ptMin = 0.5, .ptMax = 100, .logPt = true, .etaMin = -2.5, .etaMax = 2.5});
    const FittedTracks fitted = fit(events);
    EXPECT_GT(fitted.tracks.size(), 0.998 * events.tracks.size());
    EXPECT_LT(fitted.outliers, 0.002 * events.tracks.hit.size());
    const TrackValidation validation = validate(events, fitted.tracks);
    for (const TrackerPart part : {TrackerPart::barrel, TrackerPart::endcap, TrackerPart::tilted}) {
      expectUnitPulls(validation, part);
    }
  }
}

TEST(FinalFit, ATrackWhoseOwnFitWentAstrayStartsFromItsHits) {
  Events events = simulate(
      cmsPhase1(),
      {.multiplicity = 3000, .ptMin = 0.4, .ptMax = 100, .logPt = true, .etaMin = -2.5, .etaMax = 2.5});
  events.tracks.chi2 = std::vector(events.tracks.size(), 1e6F);
  events.tracks.cotTheta = std::vector(events.tracks.size(), 300.0F);
  const Tracks tracks = fit(events).tracks;
  EXPECT_GT(tracks.size(), 0.995 * events.tracks.size());
  expectUnitPulls(validate(events, tracks), TrackerPart::barrel);
  expectUnitPulls(validate(events, tracks), TrackerPart::endcap);
}

TEST(FinalFit, CountsTheMaterialOfHolesAndOfTheWayIn) {
  for (const std::vector<int>& layers : {std::vector{0, 1, 2}, std::vector{1, 2, 4, 5, 6}}) {
    Events events = simulate(thickBarrel(), {.multiplicity = 2000, .ptMin = 0.4, .ptMax = 1});
    eraseFromLists(events, layers);
    expectUnitPulls(validate(events, fit(events).tracks), TrackerPart::barrel);
  }
}

/// A hit's chi2 against the others has two degrees of freedom, so exp(-cut / 2) of good hits exceed a cut.
TEST(FinalFit, GoodHitsAreRejectedAsOftenAsChi2Says) {
  const Events events =
      simulate(thickBarrel(), {.multiplicity = 10000, .ptMin = 0.5, .ptMax = 20, .logPt = true});
  const double expected = events.tracks.hit.size() * std::exp(-10.0 / 2);
  // Neighbours exceed it together, and then only one goes.
  const int outliers = fit(events, {.outlierChi2 = 10}).outliers;
  EXPECT_GT(outliers, 0.75 * expected);
  EXPECT_LT(outliers, 1.05 * expected);
}

class WithOutliers : public testing::Test {
protected:
  /// Moves that many hits of each track sideways by 2 mm, on random layers that are not neighbours.
  void spoil(int hitsPerTrack) {
    std::mt19937 random{5};
    std::vector<float> x = valuesOf(events.hits.x);
    std::vector<float> y = valuesOf(events.hits.y);
    for (std::vector<int>& list : clean) {
      const auto start = static_cast<int>(random() % (14 - 4 * hitsPerTrack));
      for (int place = start + 4 * (hitsPerTrack - 1); place >= start; place -= 4) {
        const int hit = list[place];
        const float turn = 2 / std::hypot(x[hit], y[hit]);
        const float oldX = std::exchange(x[hit], x[hit] * std::cos(turn) - y[hit] * std::sin(turn));
        y[hit] = y[hit] * std::cos(turn) + oldX * std::sin(turn);
        list.erase(list.begin() + place);
      }
    }
    events.hits.x = x;
    events.hits.y = y;
  }

  double shareCleaned(const Tracks& tracks) const {
    const Lists lists = listsOf(tracks);
    int cleaned = 0;
    for (std::size_t track = 0; track < lists.size(); ++track) {
      cleaned += lists[track] == clean[track] ? 1 : 0;
    }
    return cleaned / static_cast<double>(clean.size());
  }

  Events events = simulate(thickBarrel(), {.multiplicity = 1500, .ptMin = 2, .ptMax = 20});
  Lists clean = listsOf(events.tracks);
};

TEST_F(WithOutliers, OneGoesFromAnyLayerAndLeavesNoTrace) {
  spoil(1);
  const Tracks tracks = fit(events).tracks;
  EXPECT_GT(shareCleaned(tracks), 0.98);
  expectUnitPulls(validate(events, tracks), TrackerPart::barrel);
}

TEST_F(WithOutliers, TwoGoUnlessALimitForbidsIt) {
  spoil(2);
  EXPECT_GT(shareCleaned(fit(events).tracks), 0.9);
  EXPECT_EQ(fit(events, {.maxOutliers = 1}).outliers, events.tracks.size());
  EXPECT_EQ(fit(events, {.minHits = 9}).tracks.hit.size(), 9 * events.tracks.size());
  EXPECT_EQ(listsOf(fit(events, {.maxOutliers = 0}).tracks), listsOf(events.tracks));
}

TEST_F(WithOutliers, ResultsAreTheSameOnEveryBackend) {
  spoil(2);
  eraseFromLists(events, {3});
  const auto expected = bytesOf(fit(events, {}, nullptr, "scalar").tracks);
  for (const char* backend : {"cpu", "emulated"}) {
    EXPECT_TRUE(bytesOf(fit(events, {}, nullptr, backend).tracks) == expected) << backend;
  }
}

TEST(FinalFit, AnEventIsTheSameAlone) {
  const Events all =
      simulate(cmsPhase1(), {.multiplicity = 101, .ptMin = 0.3, .etaMin = -2.5, .etaMax = 2.5}, 3);
  const Events one{all.detector, {}, pickEvents(all.hits, {1}), {}, pickEvents(all.tracks, {1})};
  EXPECT_TRUE(bytesOf(fit(one).tracks) == bytesOf(pickEvents(fit(all).tracks, {1})));
}

TEST(FinalFit, ThePerigeeIsNearestToATiltedBeamLine) {
  const Events events = simulate(thickBarrel(), {.multiplicity = 200, .vertexSigmaZ = 50});
  BeamSpot beam;
  beam.offsets = {0, 1};
  beam.x = {2};
  beam.y = {-3};
  beam.z = {10};
  beam.dxdz = {0.002F};
  beam.dydz = {-0.001F};
  beam.sigmaX = {0};
  beam.sigmaY = {0};
  const Tracks tracks = fit(events, {}, &beam).tracks;
  ASSERT_EQ(tracks.size(), 200);
  for (int row = 0; row < tracks.size(); ++row) {
    const double z = tracks.z.host()[row] - 10;
    const double phi = tracks.phi.host()[row];
    EXPECT_NEAR((tracks.x.host()[row] - 2 - 0.002 * z) * std::cos(phi) +
                    (tracks.y.host()[row] + 3 + 0.001 * z) * std::sin(phi),
                0, 2e-3);
  }
}

TEST(FinalFit, CovariancesArePositiveDefiniteFromSoftToStiffTracks) {
  const Events events = simulate(
      cmsPhase1(),
      {.multiplicity = 2000, .ptMin = 0.1, .ptMax = 1000, .logPt = true, .etaMin = -2.5, .etaMax = 2.5});
  const Tracks tracks = fit(events).tracks;
  EXPECT_GT(tracks.size(), 0.98 * events.tracks.size());
  for (int row = 0; row < tracks.size(); ++row) {
    SymMatrix<double, 5> covariance{};
    for (int i = 0; i < 15; ++i) {
      covariance.elements[i] = tracks.covariance[i].host()[row];
    }
    for (int i = 0; i < 5; ++i) {
      ASSERT_GT(factorise(covariance).diagonal(i), 0) << row;
    }
  }
}

TEST(FinalFit, UnusableTracksAreLeftOutAndLongOnesCounted) {
  Events events = simulate(thickBarrel(), {.multiplicity = 7, .ptMin = 2});
  Lists lists = listsOf(events.tracks);
  std::vector<float> z = valuesOf(events.hits.z);
  std::vector<int> layers = valuesOf(events.hits.layer);
  std::vector<float> phi = valuesOf(events.tracks.phi);
  lists[0].clear();
  lists[1].resize(2);
  z[lists[2][4]] = NAN;
  layers[lists[3][4]] = 5000;
  phi[4] = INFINITY;
  lists[5].resize(100, lists[5].back());
  setLists(events.tracks, lists);
  events.hits.z = z;
  events.hits.layer = layers;
  events.tracks.phi = phi;
  for (const char* backend : {"cpu", "scalar", "emulated"}) {
    const FittedTracks fitted = fit(events, {.maxOutliers = 0}, nullptr, backend);
    EXPECT_EQ(valuesOf(fitted.tracks.seed), (std::vector{5, 6})) << backend;
    EXPECT_EQ(valuesOf(fitted.tracks.hitOffsets), (std::vector{0, 64, 74})) << backend;
    EXPECT_EQ(fitted.capped, 1) << backend;
  }
  lists[6][0] = events.hits.size();
  setLists(events.tracks, lists);
  EXPECT_THROW(fit(events), InputError);
}

TEST(FinalFit, EventsMayBeEmpty) {
  const Events events = simulate(thickBarrel(), {.multiplicity = 0}, 2);
  for (const char* backend : {"cpu", "emulated"}) {
    const Tracks tracks = fit(events, {}, nullptr, backend).tracks;
    EXPECT_EQ(valuesOf(tracks.offsets), (std::vector{0, 0, 0}));
    checkShape(tracks);
  }
}

}  // namespace
}  // namespace bt::test

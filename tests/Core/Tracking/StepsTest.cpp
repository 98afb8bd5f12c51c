// The steps of an iteration beyond the plain outward search: blind spots, cuts, overlaps, masks, the way
// back.

#include <gtest/gtest.h>

#include <numeric>
#include <set>

#include "Core/Simulation/TruthGroups.h"
#include "Core/Tracking/TrackFitter.h"
#include "Experiment/Cms/Cms.h"
#include "Experiment/Cms/Iterations.h"
#include "tests/Core/Tracking/Sample.h"

namespace bt::test {
namespace {

std::vector<int> allTen() {
  return {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
}

/// Seeds of `count` hits from each particle's hit number `first` on.
void seedFrom(Sample& sample, int first, int count) {
  Queue queue{deviceNamed("cpu")};
  const HitGroups whole = groupHitsByParticle(queue, sample.particles, sample.truth, first + count);
  std::vector<int> offsets{0};
  std::vector<int> hits;
  for (int row = 0; row < whole.size(); ++row) {
    std::copy_n(hitsOf(whole, row).begin() + first, count, std::back_inserter(hits));
    offsets.push_back(static_cast<int>(hits.size()));
  }
  HitGroups groups;
  groups.offsets = valuesOf(whole.offsets);
  groups.hitOffsets = offsets;
  groups.hit = hits;
  sample.seeds = TrackFitter{sample.detector}.fitSeeds(queue, sample.hits, groups, 0);
}

/// One track in the toy barrel, whose hit on each layer has that layer's number.
class OneTrack : public testing::TestWithParam<const char*> {
protected:
  FoundTracks found(const std::vector<int>& usedHits = {}) const {
    std::vector<int> used(sample_.hits.size());
    for (const int hit : usedHits) {
      used[hit] = 1;
    }
    HitMask mask;
    mask.used = used;
    Queue queue{deviceNamed(GetParam())};
    return TrackFinder{sample_.detector, iteration_, standardCatalogs()}.find(queue, sample_.hits,
                                                                              sample_.seeds, {.mask = &mask});
  }
  std::vector<int> hits(const std::vector<int>& used = {}) const { return hitsOf(found(used).tracks, 0); }
  int holes(const std::vector<int>& used = {}) const { return found(used).tracks.holes.host()[0]; }

  void searchBackwardsFrom(int layer) {
    seedFrom(sample_, layer, 3);
    iteration_.backwardSearch = true;
  }

  Sample sample_ = simulate(toyBarrel(), {.gun = {.multiplicity = 1, .ptMin = 2, .ptMax = 2}});
  IterationConfig iteration_ = toyBarrelIteration();
};

TEST_P(OneTrack, UsedHitsAreNotAddedButASeedKeepsItsOwn) {
  EXPECT_EQ(hits({1, 6}), (std::vector{0, 1, 2, 3, 4, 5, 7, 8, 9}));
  EXPECT_EQ(holes({1, 6}), 1);
}

TEST_P(OneTrack, AMissInADeadRegionOrAGapIsNoHole) {
  const float phi = std::atan2(sample_.hits.y.host()[6], sample_.hits.x.host()[6]);
  const float z = sample_.hits.z.host()[6];
  Layer& layer = sample_.detector.layers[6];
  layer.deadRegions = {{-3.14F, 3.14F, z + 50, z + 60}};
  EXPECT_EQ(holes({6}), 1);
  layer.deadRegions.push_back({std::max(phi - 0.01F, -3.14F), std::min(phi + 0.01F, 3.14F), z - 5, z + 5});
  EXPECT_EQ(holes({6}), 0);
  layer.deadRegions.clear();
  layer.gapMin = z - 5;
  layer.gapMax = z + 5;
  EXPECT_EQ(holes({6}), 0);
}

TEST_P(OneTrack, WideClustersAreSkippedWithoutAHoleAndWeakOnesWithOne) {
  setValue(sample_.hits.cluster, 5, 7U << 8U);  // eight rows
  setValue(sample_.hits.cluster, 7, 1);         // 1620 for each cm
  sample_.detector.layers[7].measuresCharge = true;
  EXPECT_EQ(hits(), allTen());
  iteration_.search.maxClusterSize = 8;
  EXPECT_EQ(hits(), (std::vector{0, 1, 2, 3, 4, 6, 7, 8, 9}));
  EXPECT_EQ(holes(), 0);
  iteration_.search.minCharge = 1620;  // the track is inclined, so it has left less than that
  EXPECT_EQ(hits(), (std::vector{0, 1, 2, 3, 4, 6, 8, 9}));
  EXPECT_EQ(holes(), 1);
}

TEST_P(OneTrack, OneLayersWindowCanBeClosedAndItsFitsOpenItAgain) {
  iteration_.windows = {{.layer = 6, .maxQ = 1e-4F}};
  EXPECT_EQ(hits(), (std::vector{0, 1, 2, 3, 4, 5, 7, 8, 9}));
  EXPECT_GT(found().counts.cappedWindows, 0);
  iteration_.windows[0].backward = {0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0};  // 1 cm GeV / pT, counted twice
  EXPECT_EQ(hits(), allTen());
  iteration_.search.chi2 = 1e-3F;
  iteration_.windows = {{.layer = 4, .forward = {0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 15}}};
  EXPECT_EQ(hits(), (std::vector{0, 1, 2, 3, 4}));
}

TEST_P(OneTrack, AHitCoarserThanItsLayerSaysIsStillFound) {
  sample_ =
      simulate(toyBarrel(), {.gun = {.multiplicity = 1, .ptMin = 2, .ptMax = 2}, .simulation = {0, 2000}});
  const int hit =
      static_cast<int>(std::ranges::count_if(sample_.hits.layer.host(), [](int l) { return l < 6; }));
  const auto particles = sample_.truth.particle.host();
  const int own =
      static_cast<int>(std::find(particles.begin() + hit, particles.end(), 0) - particles.begin());
  setValue(sample_.hits.z, own,
           sample_.hits.z.host()[own] + (sample_.hits.z.host()[own] > 0 ? -150.0F : 150.0F));
  setValue(sample_.hits.covariance[5], own, 200 * 200);
  iteration_.windows = {{.layer = 6, .maxQ = 2000}};
  EXPECT_EQ(std::ranges::count(hits(), own), 1);
}

TEST_P(OneTrack, AHitOutsideItsLayerIsCounted) {
  EXPECT_EQ(found().counts.outsideHits, 0);
  setValue(sample_.hits.layer, 9, 5);
  EXPECT_EQ(found().counts.outsideHits, 1);
}

TEST_P(OneTrack, SeedHitsMayComeInAnyOrder) {
  sample_.seeds.hit = {3, 0, 2, 1};
  iteration_.sortSeedHits = true;
  EXPECT_EQ(hits(), allTen());
}

TEST_P(OneTrack, TheBackwardSearchKeepsToItsPickupAndItsOwnLimits) {
  searchBackwardsFrom(5);
  EXPECT_EQ(hits(), allTen());
  EXPECT_EQ(hits({2}), (std::vector{0, 1, 3, 4, 5, 6, 7, 8, 9}));
  EXPECT_EQ(holes({2}), 1);
  iteration_.backward.holes = 0;
  EXPECT_EQ(hits({2}), (std::vector{3, 4, 5, 6, 7, 8, 9}));
  iteration_.regions[0].backwardPickup = 3;
  EXPECT_EQ(hits(), (std::vector{0, 1, 2, 5, 6, 7, 8, 9}));
  iteration_.regions[0].backwardPickup = -1;
  EXPECT_EQ(hits(), (std::vector{5, 6, 7, 8, 9}));
}

TEST_P(OneTrack, TheStateIsAtTheFirstHitHoweverFarTheBackwardSearchWent) {
  const Tracks outwards = found().tracks;
  searchBackwardsFrom(5);
  const Tracks both = found().tracks;
  EXPECT_NEAR(both.x.host()[0], outwards.x.host()[0], 0.01);
  EXPECT_NEAR(both.qOverPt.host()[0], outwards.qOverPt.host()[0], 1e-4);
  EXPECT_NEAR(both.chi2.host()[0], outwards.chi2.host()[0], 0.1);
  const Tracks shorter = found({0, 1}).tracks;
  EXPECT_NEAR(std::hypot(shorter.x.host()[0], shorter.y.host()[0]), 120, 0.1);
}

TEST_P(OneTrack, DroppedHitsAreLookedForAgain) {
  searchBackwardsFrom(0);
  iteration_.dropSeedHits = true;
  EXPECT_EQ(hits(), allTen());
  EXPECT_EQ(found().tracks.seedHits.host()[0], 0);
  EXPECT_EQ(hits({0, 2}), (std::vector{1, 3, 4, 5, 6, 7, 8, 9}));
  iteration_.fewestHitsKept = 8;
  EXPECT_EQ(hits({0, 2}), (std::vector{1, 2, 3, 4, 5, 6, 7, 8, 9}));
  iteration_.dropSeedHits = false;
  iteration_.regions[0].lastFitted = 1;
  EXPECT_EQ(hits({0, 1}), (std::vector{1, 2, 3, 4, 5, 6, 7, 8, 9}));
}

TEST_P(OneTrack, APlanInTheWrongOrderIsFollowedByPath) {
  iteration_.regions[0].layers = {0, 9, 7, 8, 1, 5, 6, 4, 2, 3};
  iteration_.orderByPath = true;
  EXPECT_EQ(hits(), allTen());
}

TEST_P(OneTrack, APileOfHitsIsSkippedAndCounted) {
  std::vector<int> rows = allTen();
  rows.resize(5000, 6);
  const auto repeat = [&]<class T>(Column<T>& column) {
    std::vector<T> values(rows.size());
    std::ranges::transform(rows, values.begin(), [&](int row) { return column.host()[row]; });
    column = values;
  };
  Hits& all = sample_.hits;
  std::apply([&](auto&... columns) { (repeat(columns), ...); },
             std::tie(all.layer, all.x, all.y, all.z, all.module, all.cluster, all.mask));
  std::ranges::for_each(all.covariance, repeat);
  all.offsets = {0, 5000};
  EXPECT_EQ(hits(), (std::vector{0, 1, 2, 3, 4, 5, 7, 8, 9}));
  EXPECT_GT(found().counts.crowdedWindows, 0);
  iteration_.search.maxWindowHits = 5000;
  EXPECT_EQ(hits(), allTen());
}

INSTANTIATE_TEST_SUITE_P(Steps, OneTrack, testing::Values("cpu", "scalar", "emulated"));

double meanChi2PerDegree(const Tracks& tracks) {
  const auto chi2 = tracks.chi2.host();
  return std::accumulate(chi2.begin(), chi2.end(), 0.0) / (2 * tracks.hit.size() - 5 * tracks.size());
}

TEST(Steps, TheFitCrossesTheMaterialOfHoles) {
  Detector detector = toyBarrel();
  detector.layers[6].radiationLengths = 0.5F;
  Sample sample = simulate(detector, {.gun = {.multiplicity = 30, .ptMin = 1, .ptMax = 2}, .events = 20});
  std::vector<std::uint64_t> masks(sample.hits.size());
  std::ranges::transform(sample.hits.layer.host(), masks.begin(),
                         [](int layer) { return layer == 6 ? 1 : 0; });
  sample.hits.mask = masks;
  const Tracks tracks = find(sample, toyBarrelIteration()).tracks;
  EXPECT_GT(std::ranges::count(tracks.holes.host(), 1), 590);
  EXPECT_NEAR(meanChi2PerDegree(tracks), 1, 0.06);  // four standard deviations
}

class Trackers : public testing::TestWithParam<Detector (*)()> {
protected:
  Sample sample_ = simulate(GetParam()(), {.gun = {.multiplicity = 400,
                                                   .ptMin = 0.9,
                                                   .ptMax = 20,
                                                   .logPt = true,
                                                   .etaMin = -2.4,
                                                   .etaMax = 2.4,
                                                   .vertexSigmaXY = 0.01,
                                                   .vertexSigmaZ = 35},
                                           .simulation = {.stripInefficiency = 0.02, .noiseFraction = 1},
                                           .events = 2});
  IterationConfig iteration_ = cmsDefaultIteration(sample_.detector);
};

TEST_P(Trackers, TracksTakeTheirOverlapsFromOtherModules) {
  const Tracks tracks = find(sample_, iteration_).tracks;
  const TrackCounts counts = validate(sample_, tracks).counts();
  EXPECT_GT(counts.found, 0.98 * counts.findable);
  EXPECT_GT(counts.hitsFound, 0.96 * counts.hitsToFind);
  EXPECT_NEAR(meanChi2PerDegree(tracks), 1, 0.1);
  for (int row = 0; row < tracks.offsets.host()[1]; ++row) {
    std::set<std::pair<int, int>> modules;
    for (const int hit : hitsOf(tracks, row)) {
      ASSERT_TRUE(modules.emplace(sample_.hits.layer.host()[hit], sample_.hits.module.host()[hit]).second);
    }
  }
  iteration_.search.overlapMinPt = 100;
  EXPECT_LT(find(sample_, iteration_).tracks.hit.size(), 0.97 * tracks.hit.size());
}

TEST_P(Trackers, TheBackwardSearchFindsInnerHitsAlikeOnEveryBackend) {
  seedFrom(sample_, 2, 5);
  const std::int64_t outwards = find(sample_, iteration_).tracks.hit.size();
  iteration_.backwardSearch = true;
  const Tracks tracks = find(sample_, iteration_).tracks;
  EXPECT_GT(tracks.hit.size() - outwards, 1.6 * tracks.size());  // of two, but for second hits on a layer
  const TrackCounts counts = validate(sample_, tracks).counts();
  EXPECT_LT(counts.wrongHits, 0.01 * counts.goodHits);

  iteration_.dropSeedHits = true;
  iteration_.fewestHitsKept = 7;
  const auto expected = bytesOf(find(sample_, iteration_, "scalar").tracks);
  EXPECT_TRUE(bytesOf(find(sample_, iteration_, "cpu").tracks) == expected);
  EXPECT_TRUE(bytesOf(find(sample_, iteration_, "emulated").tracks) == expected);
}

INSTANTIATE_TEST_SUITE_P(Steps, Trackers, testing::Values(&cmsPhase1, &cmsPhase2),
                         [](const auto& test) { return test.index == 0 ? "Phase1" : "Phase2"; });

}  // namespace
}  // namespace bt::test

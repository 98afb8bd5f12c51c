// Standard functions, and the ways in which one search can be run.

#include <gmock/gmock.h>

#include <thread>

#include "Core/Compute/HostAccess.h"
#include "Core/Tracking/StandardFunctions.h"
#include "tests/Core/Tracking/Sample.h"

namespace bt::test {
namespace {

Sample busySample(int events) {
  return simulate(withMaterial(mkFitToy()),
                  {.gun = {.multiplicity = 600, .ptMin = 0.3, .etaMin = -2.4, .etaMax = 2.4},
                   .simulation = {0.03, 300},
                   .events = events,
                   .seedHits = 3});
}

/// Every seed of a one-event sample, twice.
void repeatSeeds(Sample& sample) {
  Seeds twice;
  copyEvents(sample.seeds, std::vector{0, 0}, twice);
  twice.offsets = {0, twice.size()};
  sample.seeds = std::move(twice);
}

TEST(StandardFunctions, RepeatedSeedsAreCleanedOrTheirTracksRemoved) {
  Sample sample = simulate(toyBarrel(), {.gun = {.multiplicity = 50}});
  IterationConfig iteration = toyBarrelIteration();
  const std::vector<std::byte> once = bytesOf(find(sample, iteration).tracks);
  repeatSeeds(sample);

  const FoundTracks cleaned = find(sample, iteration);
  EXPECT_EQ(cleaned.counts.cleanedSeeds, 50);
  EXPECT_EQ(bytesOf(cleaned.tracks), once);

  iteration.seedCleaner = "";
  const FoundTracks removed = find(sample, iteration);
  EXPECT_EQ(removed.counts.duplicates, 50);
  EXPECT_EQ(bytesOf(removed.tracks), once);

  iteration.duplicateCleaner = "";
  EXPECT_EQ(find(sample, iteration).tracks.size(), 100);
}

TEST(StandardFunctions, AnIterationTakesOnlyItsOwnSeeds) {
  Sample sample = simulate(toyBarrel(), {.gun = {.multiplicity = 3}});
  sample.seeds.algorithm = {4, 5, 0};
  IterationConfig iteration = toyBarrelIteration();
  iteration.algorithm = 4;
  const FoundTracks found = find(sample, iteration);
  EXPECT_EQ(valuesOf(found.tracks.seed), (std::vector{0, 2}));
  EXPECT_EQ(found.counts.otherAlgorithm, 1);
}

TEST(StandardFunctions, AUsersHostScorerOverridesOneRegionAndIsReportedOnADevice) {
  Catalogs catalogs = standardCatalogs();
  catalogs.add("fewest_hits", TrackScorer{[](Queue& queue, const IterationConfig&,
                                             const ScoreColumns& options, Span<float> score) {
                 runOnHost(queue, "fewest_hits", [&](HostAccess& host) {
                   std::ranges::transform(host.read(options.hits), host.modify(score).begin(),
                                          [](int hits) { return static_cast<float>(-hits); });
                 });
               }});
  const Sample sample = simulate(toyBarrel(), {.gun = {.multiplicity = 40}});
  IterationConfig iteration = genericIteration(sample.detector);
  iteration.regions[0].scorer = "fewest_hits";
  const TrackFinder finder{sample.detector, iteration, catalogs};
  Queue queue{deviceNamed("emulated")};
  const Tracks tracks = finder.find(queue, sample.hits, sample.seeds).tracks;
  ASSERT_EQ(tracks.size(), 40);
  for (int row = 0; row < tracks.size(); ++row) {
    EXPECT_EQ(hitsOf(tracks, row).size(), sample.seeds.theta.host()[row] > pi<float> / 2 ? 4 : 10);
  }
  EXPECT_THAT(queue.statistics().hostFallbacks, testing::ElementsAre("fewest_hits"));
}

TEST(StandardFunctions, AScorerThatGivesNanStillLeavesOneTrackForEachSeed) {
  Catalogs catalogs = standardCatalogs();
  catalogs.add("nan", linearScorer(std::numeric_limits<float>::quiet_NaN(), 0));
  IterationConfig iteration = toyBarrelIteration();
  iteration.scorer = "nan";
  EXPECT_EQ(find(simulate(toyBarrel(), {}), iteration, "cpu", catalogs).tracks.size(), 100);
}

TEST(StandardFunctions, APartitionerThatNamesNoRegionIsAnError) {
  Catalogs catalogs = standardCatalogs();
  catalogs.add("stray", SeedPartitioner{partitionByEta({0}).apply});
  IterationConfig iteration = toyBarrelIteration();
  iteration.seedPartitioner = "stray";
  EXPECT_THROW(find(simulate(toyBarrel(), {}), iteration, "cpu", catalogs), InputError);
}

/// Drops every seed but the first, which inherits.
void leaveAllToTheFirst(Queue& queue, const IterationConfig&, const TrackColumns& seeds, Span<int> keep) {
  queue.clear(keep.slice(1, keep.size() - 1));
  queue.clear(seeds.heir);
}

TEST(StandardFunctions, ASeedInheritsHitsOnModulesWhereItHasNone) {
  Sample sample = simulate(toyBarrel(), {.gun = {.multiplicity = 3, .ptMin = 2}, .seedHits = 6});
  const std::vector<int> own = hitsOf(sample.seeds, 0);
  const std::vector<int> foreign = hitsOf(sample.seeds, 1);
  sample.seeds.hitOffsets = {0, 3, 6, 8};
  sample.seeds.hit = {own[1], own[3], own[5], foreign[1], own[4], own[5], own[2], own[0]};
  IterationConfig iteration = toyBarrelIteration();
  iteration.seedCleaner = "merge";
  for (const char* backend : {"cpu", "emulated"}) {
    const auto seedHitsUpTo = [&](int most) {
      Catalogs catalogs = standardCatalogs();
      catalogs.add("merge", SeedCleaner{.apply = leaveAllToTheFirst, .mergesUpTo = most});
      const Tracks tracks = find(sample, iteration, backend, catalogs).tracks;
      EXPECT_EQ(tracks.size(), 1);
      std::vector<int> hits = hitsOf(tracks, 0);
      hits.resize(tracks.seedHits.host()[0]);
      return hits;
    };
    EXPECT_EQ(seedHitsUpTo(15), own);
    EXPECT_EQ(seedHitsUpTo(5), std::vector(own.begin() + 1, own.end()));
    EXPECT_EQ(seedHitsUpTo(2), (std::vector{own[1], own[3], own[5]}));
  }
}

void keepOddLengths(Queue& queue, const IterationConfig&, const TrackColumns& tracks, Span<int> keep) {
  runOnHost(queue, "odd", [&](HostAccess& host) {
    const auto kept = host.modify(keep);
    std::ranges::transform(host.read(tracks.hitCount), kept, kept.begin(), std::bit_and{});
  });
}

TEST(StandardFunctions, ARunnerUpReplacesACandidateThatFailsAFilter) {
  const Sample sample = simulate(toyBarrel(), {.gun = {.multiplicity = 700, .ptMin = 2}});
  Catalogs catalogs = standardCatalogs();
  catalogs.add("best", TrackFilter{keepOddLengths});
  catalogs.add("any", TrackFilter{.apply = keepOddLengths, .triesRunnersUp = true});
  for (const bool backward : {false, true}) {
    IterationConfig iteration = toyBarrelIteration();
    iteration.search.scoreWindow = iteration.backward.scoreWindow = 20;
    iteration.search.retrySharedHits = 0;
    iteration.backwardSearch = iteration.dropSeedHits = backward;
    std::string& filter = backward ? iteration.postFitFilter : iteration.preFitFilter;
    filter = "best";
    EXPECT_LT(find(sample, iteration, "cpu", catalogs).tracks.size(), 30);  // nearly all have ten hits
    filter = "any";
    const Tracks tracks = find(sample, iteration, "cpu", catalogs).tracks;
    EXPECT_GT(tracks.size(), 600);
    EXPECT_NEAR(tracks.hit.size(), 9 * tracks.size(), 20);
    EXPECT_TRUE(bytesOf(find(sample, iteration, "emulated", catalogs).tracks) == bytesOf(tracks));
  }
}

/// A hit is worth 10 and a hole costs 9, so a candidate that skips one trails by 19 at most, and stays within
/// the window of 20 unless it has merged.
TEST(StandardFunctions, ACandidateThatTrailsOnTheSameHitIsDropped) {
  const Sample sample = simulate(toyBarrel(), {.gun = {.multiplicity = 1, .ptMin = 2}});
  std::vector<int> options;
  const TrackScorer likelihood = linearScorer(10, 9);
  Catalogs catalogs = standardCatalogs();
  catalogs.add("counting", TrackScorer{[&](Queue& queue, const IterationConfig& config,
                                           const ScoreColumns& rows, Span<float> score) {
                 options.push_back(rows.size);
                 likelihood.apply(queue, config, rows, score);
               }});
  IterationConfig iteration = toyBarrelIteration();
  iteration.scorer = "counting";
  iteration.search.scoreWindow = 20;
  EXPECT_EQ(find(sample, iteration, "cpu", catalogs).tracks.hit.size(), 10);
  EXPECT_EQ(std::ranges::max(options),
            4);  // the best and the one that has just skipped, with and without a hit
  iteration.search.scoreWindow = INFINITY;
  find(sample, iteration, "cpu", catalogs);
  EXPECT_GT(std::ranges::max(options), 8);
}

TEST(StandardFunctions, ADeviceSearchesRegionsWithOneScorerTogether) {
  const Sample sample = simulate(mkFitToy(), {.gun = {.multiplicity = 200}});
  Catalogs catalogs = standardCatalogs();
  catalogs.add("alike", linearScorer(10, 9));
  IterationConfig iteration = mkFitToyIteration();
  const auto run = [&] {
    Queue queue{deviceNamed("emulated")};
    const Tracks tracks =
        TrackFinder{sample.detector, iteration, catalogs}.find(queue, sample.hits, sample.seeds).tracks;
    return std::pair{bytesOf(tracks), queue.statistics().launches};
  };
  const auto [together, fewer] = run();
  iteration.regions[1].scorer = iteration.regions[3].scorer = "alike";
  const auto [apart, more] = run();
  EXPECT_TRUE(together == apart);
  EXPECT_LT(3 * fewer, 2 * more);
}

TEST(StandardFunctions, EachStepMayHaveItsOwnScorer) {
  const Sample sample = simulate(toyBarrel(), {.gun = {.multiplicity = 1, .ptMin = 2}});
  Catalogs catalogs = standardCatalogs();
  catalogs.add("short", linearScorer(-1000, 0));
  catalogs.add("keep", TrackScorer{});
  IterationConfig iteration = toyBarrelIteration();
  iteration.search.scoreWindow = 1000;
  const auto found = [&] { return find(sample, iteration, "cpu", catalogs).tracks; };
  const auto thousands = [&] { return std::lround(found().score.host()[0] / 1000); };
  iteration.pickScorer = "short";
  iteration.postFitScorer = "keep";
  const int hits = found().hit.size();
  EXPECT_LT(hits, 10);
  EXPECT_EQ(thousands(), -hits);
  iteration.postFitScorer = "hits_then_chi2";
  EXPECT_EQ(thousands(), hits);
  iteration.duplicateScorer = "short";
  EXPECT_EQ(thousands(), -hits);
  iteration.scorer = "keep";
  EXPECT_THROW(found(), InputError);
}

TEST(Reproducibility, BackendsGiveTheSameBits) {
  const Sample sample = busySample(2);
  IterationConfig iteration = mkFitToyIteration();
  for (const SearchLimits& limits : {iteration.search, SearchLimits{.candidates = 32, .chi2 = 100},
                                     SearchLimits{.candidates = 1}, SearchLimits{.bestHit = true}}) {
    iteration.search = limits;
    const auto reference = bytesOf(find(sample, iteration, "scalar").tracks);
    EXPECT_TRUE(bytesOf(find(sample, iteration, "cpu").tracks) == reference);
    EXPECT_TRUE(bytesOf(find(sample, iteration, "emulated").tracks) == reference);
  }
}

TEST(Reproducibility, AnEventIsTheSameAloneAsInItsBatch) {
  const Sample batch = busySample(3);
  const Tracks together = find(batch, mkFitToyIteration()).tracks;
  for (const int event : {0, 1, 2}) {
    Sample alone{batch.detector};
    copyEvents(batch.hits, std::vector{event}, alone.hits);
    copyEvents(batch.seeds, std::vector{event}, alone.seeds);
    Tracks expected;
    copyEvents(together, std::vector{event}, expected);
    EXPECT_TRUE(bytesOf(find(alone, mkFitToyIteration()).tracks) == bytesOf(expected)) << event;
  }
}

/// A thread for every task.
class ThreadEach final : public Executor {
public:
  void forEach(int count, const std::function<void(int)>& task) const override {
    most = std::max(most, count);
    std::vector<std::jthread> threads;
    threads.reserve(count);
    for (int index = 0; index < count; ++index) {
      threads.emplace_back(task, index);
    }
  }

  mutable int most = 0;
};

TEST(Reproducibility, OneBigEventSpreadsOverThreadsWithTheSameBits) {
  const Sample sample = simulate(toyBarrel(), {.gun = {.multiplicity = 5000}});
  const TrackFinder finder{sample.detector, toyBarrelIteration(), standardCatalogs()};
  const ThreadEach executor;
  Queue queue{deviceNamed("cpu"), executor};
  EXPECT_TRUE(bytesOf(finder.find(queue, sample.hits, sample.seeds).tracks) ==
              bytesOf(find(sample, toyBarrelIteration()).tracks));
  EXPECT_GE(executor.most, 8);
}

}  // namespace
}  // namespace bt::test

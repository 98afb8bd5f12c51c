// Input at the edges, and past them.

#include <gmock/gmock.h>

#include "Core/Tracking/detail/DetectorTables.h"
#include "Core/Tracking/detail/HitIndex.h"
#include "tests/Core/Tracking/Sample.h"

namespace bt::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr float nan = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

class AnyBackend : public testing::TestWithParam<const char*> {};

TEST_P(AnyBackend, AnyNumberOfSeedsWorks) {
  for (const int count : {0, 1, 7, 9, 17}) {
    const Sample sample = simulate(toyBarrel(), {.gun = {.multiplicity = count}, .events = 2});
    const Tracks tracks = find(sample, toyBarrelIteration(), GetParam()).tracks;
    checkShape(tracks);
    EXPECT_EQ(valuesOf(tracks.offsets), (std::vector{0, count, 2 * count}));
    EXPECT_EQ(tracks.hit.size(), 20 * count);
  }
  EXPECT_EQ(find({toyBarrel()}, toyBarrelIteration(), GetParam()).tracks.events(), 0);
}

TEST_P(AnyBackend, SeedsWithoutHitsAreCounted) {
  Sample sample = simulate(toyBarrel(), {.gun = {.multiplicity = 5}});
  sample.hits = Hits{};
  sample.hits.offsets = {0, 0};
  EXPECT_EQ(find(sample, toyBarrelIteration(), GetParam()).counts.invalidSeeds, 5);
}

TEST_P(AnyBackend, ABadSeedIsCountedAndLeavesItsNeighboursAlone) {
  const std::vector<std::function<void(Seeds&)>> faults{
      [](Seeds& seeds) { setValue(seeds.x, 3, nan); },
      [](Seeds& seeds) { setValue(seeds.qOverPt, 3, infinity); },
      [](Seeds& seeds) { setValue(seeds.phi, 3, infinity); },
      [](Seeds& seeds) { setValue(seeds.phi, 3, 1e30F); },
      [](Seeds& seeds) { setValue(seeds.theta, 3, 0); },
      [](Seeds& seeds) { setValue(seeds.chi2, 3, nan); },
      [](Seeds& seeds) { setValue(seeds.covariance[7], 3, nan); },
      [](Seeds& seeds) { setValue(seeds.covariance[9], 3, -1); },
      [](Seeds& seeds) {
        std::ranges::for_each(seeds.covariance, [](auto& column) { setValue(column, 3, 0); });
      },
      [](Seeds& seeds) {
        std::ranges::for_each(seeds.covariance, [](auto& column) { setValue(column, 3, 1); });
      },
      [](Seeds& seeds) { setValue(seeds.hit, 12, -1); },
      [](Seeds& seeds) { setValue(seeds.hit, 13, 1 << 30); }};
  const SampleOptions options{.gun = {.multiplicity = 20}};
  const Tracks clean = find(simulate(toyBarrel(), options), toyBarrelIteration(), GetParam()).tracks;
  std::vector<float> expected = valuesOf(clean.qOverPt);
  expected.erase(expected.begin() + 3);
  for (std::size_t fault = 0; fault < faults.size(); ++fault) {
    Sample sample = simulate(toyBarrel(), options);
    faults[fault](sample.seeds);
    const FoundTracks found = find(sample, toyBarrelIteration(), GetParam());
    EXPECT_EQ(found.counts.invalidSeeds, 1) << fault;
    EXPECT_EQ(valuesOf(found.tracks.qOverPt), expected) << fault;
  }
}

TEST_P(AnyBackend, UnusableHitsAreCountedAndLeftOut) {
  Sample sample = simulate(toyBarrel(), {.gun = {.multiplicity = 1}});
  setValue(sample.hits.z, 5, nan);
  setValue(sample.hits.layer, 7, 10);
  const FoundTracks found = find(sample, toyBarrelIteration(), GetParam());
  EXPECT_EQ(found.counts.invalidHits, 2);
  EXPECT_EQ(hitsOf(found.tracks, 0), (std::vector{0, 1, 2, 3, 4, 6, 8, 9}));
  setValue(sample.hits.covariance[0], 8, -1e3F);
  EXPECT_EQ(find(sample, toyBarrelIteration(), GetParam()).counts.invalidHits, 3);
  setValue(sample.hits.y, 1, infinity);
  EXPECT_EQ(find(sample, toyBarrelIteration(), GetParam()).counts.invalidSeeds, 1);
}

TEST_P(AnyBackend, LoopersTangentsAndWildSeedsEndAndAreAccountedFor) {
  Sample sample =
      simulate(withMaterial(mkFitToy()),
               {.gun = {.multiplicity = 300, .ptMin = 0.05, .ptMax = 0.5, .etaMin = -2.5, .etaMax = 2.5},
                .seedHits = 3});
  setValue(sample.seeds.qOverPt, 0, 1e6F);
  setValue(sample.seeds.qOverPt, 1, 0);
  setValue(sample.seeds.phi, 2,
           std::atan2(sample.seeds.y.host()[2], sample.seeds.x.host()[2]) + pi<float> / 2);
  setValue(sample.seeds.phi, 3, sample.seeds.phi.host()[3] + pi<float>);
  setValue(sample.seeds.theta, 4, 1e-6F);
  setValue(sample.seeds.x, 5, 1e18F);
  setValue(sample.seeds.covariance[9], 6, 1e12F);
  const FoundTracks found = find(sample, mkFitToyIteration(), GetParam());
  const FinderCounts& counts = found.counts;
  EXPECT_EQ(counts.seeds, found.tracks.size() + counts.invalidSeeds + counts.cleanedSeeds + counts.filtered +
                              counts.failedFits + counts.duplicates);
  EXPECT_GT(counts.tracks, 200);
  EXPECT_GT(counts.cappedWindows, 0);
  EXPECT_EQ(bytesOf(found.tracks), bytesOf(find(sample, mkFitToyIteration(), "scalar").tracks));
}

INSTANTIATE_TEST_SUITE_P(Finder, AnyBackend, testing::Values("cpu", "scalar", "emulated"));

TEST(Finder, EmptyLayersAreHoles) {
  Sample sample = simulate(toyBarrel(), {.gun = {.multiplicity = 10}});
  sample.detector.layers.push_back(sample.detector.layers[5]);
  sample.detector.layers.back().rMin = sample.detector.layers.back().rMax = 260;
  const Tracks tracks = find(sample, genericIteration(sample.detector)).tracks;
  EXPECT_EQ(valuesOf(tracks.holes), std::vector<int>(10, 1));
  EXPECT_EQ(tracks.hit.size(), 100);
}

TEST(Finder, MillionsOfSeedsMeetTheStatedLimit) {
  Sample sample{toyBarrel()};
  sample.hits.offsets = {0, 0};
  sample.seeds.offsets = {0, maxSeedsPerEvent + 1};
  EXPECT_THAT([&] { find(sample, toyBarrelIteration()); },
              ThrowsMessage<InputError>(HasSubstr("limit is 2000000")));
}

TEST(HitIndex, HitsOnAndBesideEdgesStayInTheirLayersCells) {
  const Detector detector = toyBarrel();
  const Layer& layer = detector.layers[1];
  std::vector<float> x;
  std::vector<float> y;
  std::vector<float> z;
  for (int edge = -8; edge <= 8; ++edge) {
    const float along = layer.zMax * static_cast<float>(edge) / 8;
    const float phi = pi<float> * static_cast<float>(edge) / 8;
    for (const float where :
         {along, std::nextafter(along, infinity), std::nextafter(along, -infinity), 1e30F * along}) {
      for (const float angle : {phi, std::nextafter(phi, infinity), std::nextafter(phi, -infinity)}) {
        x.insert(x.end(), {80 * std::cos(angle), -80, -80, 0});
        y.insert(y.end(), {80 * std::sin(angle), 0.0F, -0.0F, 0});
        z.insert(z.end(), 4, where);
      }
    }
  }
  const int count = static_cast<int>(x.size());
  Hits hits;
  hits.offsets = {0, count};
  hits.layer = std::vector<int>(count, 1);
  hits.mask = std::vector<std::uint64_t>(count);
  hits.x = x;
  hits.y = y;
  hits.z = z;
  hits.module = std::vector<int>(count);
  hits.cluster = std::vector<std::uint32_t>(count);
  std::ranges::fill(hits.covariance, std::vector<float>(count));

  const detail::DetectorTables tables{detector};
  Queue queue{deviceNamed("cpu")};
  auto invalid = queue.zeros<int>(1);
  const detail::HitIndex index = detail::indexHits(queue, hits, tables, 0, nullptr, invalid);
  const std::vector<detail::GridRecord> grids = queue.download(index.grids.span());
  ASSERT_GT(grids[1].qBins, 1);
  EXPECT_EQ(queue.read(index.cellOffsets.span(), grids[1].firstCell), 0);
  EXPECT_EQ(queue.read(index.cellOffsets.span(), grids[2].firstCell), count);
}

TEST(IterationConfig, FaultsAreNamed) {
  const auto expectRefused = [](const std::function<void(IterationConfig&)>& change, const char* words) {
    IterationConfig iteration = mkFitToyIteration();
    change(iteration);
    EXPECT_THAT([&] { TrackFinder(mkFitToy(), iteration, standardCatalogs()); },
                ThrowsMessage<InputError>(HasSubstr(words)));
  };
  expectRefused([](auto& it) { it.scorer = "likelyhood"; }, "'likelyhood'; did you mean 'likelihood'?");
  expectRefused([](auto& it) { it.regions[1].layers.push_back(28); },
                "m_steering_params[1].m_layer_plan names layer 28");
  expectRefused([](auto& it) { it.regions[2].layers.push_back(4); }, "layer 4 twice");
  expectRefused([](auto& it) { it.regions.pop_back(); }, "makes 5 regions");
  expectRefused([](auto& it) { it.seedPartitioner = ""; }, "more than one region");
  expectRefused([](auto& it) { it.search.candidates = 33; }, "maxCandsPerSeed is 33");
  expectRefused([](auto& it) { it.search.chi2 = nan; }, "chi2Cut_min");
  expectRefused([](auto& it) { it.windows = {{.layer = -1}}; }, "m_layer_configs names layer -1");
}

}  // namespace
}  // namespace bt::test

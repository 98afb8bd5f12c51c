#include <gtest/gtest.h>

#include <algorithm>
#include <limits>

#include "Core/Base/Error.h"
#include "Experiment/Cms/Cms.h"
#include "Experiment/Toy/Toy.h"
#include "SeedSample.h"

namespace bt::test {
namespace {

/// Pixels and crossed strips, triplets and quadruplets.
SeedingConfig mixedConfig() {
  return {.layers = {1, 2, 3, 4, 6, 18, 19, 20, 21, 23}, .sizes = {3, 4}, .spareLayers = 1, .maxD0 = 5};
}

std::string complaintAbout(const SeedingConfig& config) {
  try {
    layerCombinations(cmsPhase1(), config);
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

TEST(LayerCombinations, FollowFromTheGeometry) {
  EXPECT_EQ(layerCombinations(toyBarrel(), {.maxEta = 0.5F}), (std::vector<LayerCombination>{{0, 1, 2, 3}}));
  EXPECT_EQ(layerCombinations(toyBarrel(), {.sizes = {3}, .spareLayers = 1, .maxEta = 0.5F, .maxZ0 = 1}),
            (std::vector<LayerCombination>{{0, 1, 2}, {0, 1, 3}, {0, 2, 3}, {1, 2, 3}}));
  const auto combinations = layerCombinations(cmsPhase1(), {});
  for (const LayerCombination& expected :
       {LayerCombination{0, 1, 2, 3}, {0, 1, 2, 18}, {0, 1, 45, 46}, {0, 18, 19, 20}}) {
    EXPECT_EQ(std::ranges::count(combinations, expected), 1) << expected.back();
  }
}

TEST(LayerCombinations, BadSettingsAreNamed) {
  const std::pair<SeedingConfig, std::string> cases[] = {
      {{.combinations = {{0, 1, 2}, {0, 1, 99}}}, "combination 1 names layer 99"},
      {{.combinations = {{0, 1}}}, "has 2 layers"},
      {{.combinations = {{0, 1, 1}}}, "twice"},
      {{.combinations = {{3, 2, 1}}}, "inside out"},
      {{.combinations = {{2, 3, 5}}}, "stereo side"},
      {{.layers = {0, 1}}, "crosses enough"},
      {{.sizes = {5}}, "sizes has 5"},
      {{.minPt = 0}, "min_pt"},
      {{.maxD0 = std::numeric_limits<float>::quiet_NaN()}, "max_d0"}};
  for (const auto& [config, words] : cases) {
    EXPECT_NE(complaintAbout(config).find(words), std::string::npos) << words;
  }
}

TEST(SeedMasks, MaskedHitsAreInNoSeed) {
  SeedSample sample = simulate(cmsPhase1(), promptGun(300));
  const auto particleOf = sample.truth.particle.host();
  HitMask mask;
  mask.offsets = valuesOf(sample.hits.offsets);
  mask.used = valuesOf(sample.truth.particle);
  changeEach(mask.used, [](int, int particle) { return particle % 3 == 0 ? 1 : 0; });
  changeEach(sample.hits.mask, [&](int hit, std::uint64_t) {
    return std::uint64_t{1} << (particleOf[hit] % 3 == 1 ? 40U : 8U);
  });
  SeedingConfig config = mixedConfig();
  config.algorithm = 40;
  const Seeds seeds = findSeeds(sample, config, &mask).seeds;
  EXPECT_GT(seeds.size(), 60);
  for (const int hit : seeds.hit.host()) {
    EXPECT_EQ(particleOf[hit] % 3, 2);
  }
  mask.used = {0};
  EXPECT_THROW(findSeeds(sample, config, &mask), InputError);
}

TEST(SeedReproducibility, BackendsAgree) {
  const SeedSample sample = simulate(cmsPhase1(), promptGun(400), 2);
  for (const int maxWindowHits : {2048, 3}) {
    SeedingConfig config = mixedConfig();
    config.maxWindowHits = maxWindowHits;
    const FoundSeeds expected = findSeeds(sample, config, nullptr, nullptr, "scalar");
    EXPECT_GT(expected.seeds.size(), 100);
    for (const char* backend : {"cpu", "emulated"}) {
      const FoundSeeds found = findSeeds(sample, config, nullptr, nullptr, backend);
      EXPECT_TRUE(bytesOf(found.seeds) == bytesOf(expected.seeds)) << backend;
      EXPECT_EQ(found.counts.cappedWindows, expected.counts.cappedWindows) << backend;
    }
  }
}

TEST(SeedReproducibility, AnEventIsTheSameAlone) {
  const Seeds together = findSeeds(simulate(cmsPhase1(), promptGun(300), 3), mixedConfig()).seeds;
  for (const int event : {0, 2}) {
    Seeds part;
    copyEvents(together, std::vector{event}, part);
    const SeedSample alone = simulate(cmsPhase1(), promptGun(300), 1, event);
    EXPECT_TRUE(bytesOf(part) == bytesOf(findSeeds(alone, mixedConfig()).seeds)) << event;
  }
}

TEST(AwkwardSeeding, FewParticlesOrNone) {
  for (const int particles : {0, 1, 7, 17}) {
    const SeedSample sample = simulate(toyBarrel(), toyGun(particles), 2);
    for (const char* backend : {"cpu", "emulated"}) {
      EXPECT_EQ(valuesOf(findSeeds(sample, toyConfig(), nullptr, nullptr, backend).seeds.offsets),
                (std::vector{0, particles, 2 * particles}));
    }
  }
  EXPECT_EQ(findSeeds(simulate(toyBarrel(), promptGun(1), 0), {}).seeds.events(), 0);
}

TEST(AwkwardSeeding, UnusableHitsAreCountedAndLeftOut) {
  SeedSample sample = simulate(cmsPhase1(), promptGun(300));
  const float odd[] = {std::numeric_limits<float>::quiet_NaN(), std::numeric_limits<float>::infinity(),
                       1e30F};
  changeEach(sample.hits.x, [&](int hit, float x) { return hit % 50 < 3 ? odd[hit % 50] : x; });
  changeEach(sample.hits.layer,
             [](int hit, int layer) { return hit % 50 == 3 ? 72 : (hit % 50 == 4 ? -1 : layer); });
  // These are finite, but on the beam line, far away, or without errors.
  changeEach(sample.hits.x, [](int hit, float x) { return hit % 50 == 5 ? 0 : x; });
  changeEach(sample.hits.y, [](int hit, float y) { return hit % 50 == 5 ? 0 : y; });
  changeEach(sample.hits.z, [](int hit, float z) { return hit % 50 == 6 ? 1e15F : z; });
  for (Column<float>& element : sample.hits.covariance) {
    changeEach(element, [](int hit, float value) { return hit % 50 == 7 ? 0 : value; });
  }
  const FoundSeeds found = findSeeds(sample, mixedConfig());
  EXPECT_NEAR(static_cast<double>(found.counts.invalidHits), sample.hits.size() / 10.0, 5);
  EXPECT_GT(found.seeds.size(), 100);
  for (const int hit : found.seeds.hit.host()) {
    EXPECT_GT(hit % 50, 6);
  }
  const FoundSeeds emulated = findSeeds(sample, mixedConfig(), nullptr, nullptr, "emulated");
  EXPECT_TRUE(bytesOf(found.seeds) == bytesOf(emulated.seeds));
}

TEST(AwkwardSeeding, ADenseJetMeetsCountedCaps) {
  GunConfig gun = promptGun(1500);
  gun.ptMin = 20;
  gun.ptMax = 100;
  gun.etaMin = gun.phiMin = 0.3;
  gun.etaMax = gun.phiMax = 0.303;
  gun.vertexSigmaZ = 0.01;
  const SeedingCounts counts =
      findSeeds(simulate(toyBarrel(), gun), {.combinations = {{0, 1, 2, 3}}, .maxWindowHits = 100}).counts;
  EXPECT_LE(counts.doublets, 1500 * 100);
  EXPECT_LE(counts.seeds, 2000);  // each has three hits of its own
  EXPECT_GT(counts.cappedWindows, 1500);
  EXPECT_GT(counts.cappedBranches, 0);
  EXPECT_GT(counts.cappedSeeds, 0);
}

TEST(AwkwardSeeding, APointWithManyPairsTriesFewHitsForEach) {
  GunConfig gun = promptGun(200);
  gun.ptMin = gun.ptMax = 100;
  gun.etaMin = gun.etaMax = gun.phiMin = gun.phiMax = 0.3;
  gun.vertexSigmaXY = gun.vertexSigmaZ = 0;
  const SeedSample sample = simulate(toyBarrel(), gun);
  // No window has over 200 hits, but each outer point has 200 pairs.
  const auto capped = [&](int most) {
    return findSeeds(sample, {.combinations = {{0, 1, 2}}, .maxWindowHits = most}).counts.cappedWindows;
  };
  EXPECT_GT(capped(200), 30000);
  EXPECT_EQ(capped(200 * 200 / 32 + 1), 0);
}

}  // namespace
}  // namespace bt::test

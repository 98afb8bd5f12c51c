#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "Experiment/Cms/Cms.h"
#include "SeedSample.h"

namespace bt::test {
namespace {

struct Rates {
  double efficiency, fakes, repeats;
};

Rates ratesOf(const SeedSample& sample, const SeedingConfig& config) {
  const FoundSeeds found = findSeeds(sample, config);
  const SeedingCounts& counts = found.counts;
  EXPECT_EQ(counts.candidates, counts.seeds + counts.cappedSeeds + counts.duplicates + counts.failedFits);
  EXPECT_EQ(counts.seeds, found.seeds.size());
  const std::set<int> wanted = seedable(sample, config);
  EXPECT_GT(wanted.size(), 200U);

  std::vector<int> particles = particlesOf(sample, found.seeds);
  const auto seeds = static_cast<double>(particles.size());
  const auto fakes = static_cast<double>(std::erase(particles, -1));
  const auto repeats = particles.size() - std::set<int>(particles.begin(), particles.end()).size();
  return {efficiency(wanted, particles), fakes / seeds, static_cast<double>(repeats) / seeds};
}

TEST(SeedEfficiency, QuadrupletsFindPromptTracks) {
  for (const Detector& detector : {cmsPhase1(), cmsPhase2()}) {
    const Rates rates = ratesOf(simulate(detector, promptGun(1500)), {.spareLayers = 1});
    EXPECT_GT(rates.efficiency, 0.98) << detector.name;
    EXPECT_LT(rates.fakes, 0.03) << detector.name;
    // Where modules overlap on several layers, a particle has two seeds that share at most one hit.
    EXPECT_LT(rates.repeats, 0.2) << detector.name;
  }
}

TEST(SeedEfficiency, TripletsFindTracksThatMissALayer) {
  const Rates rates = ratesOf(simulate(cmsPhase1(), promptGun(1000)), {.sizes = {3, 4}, .spareLayers = 1});
  EXPECT_GT(rates.efficiency, 0.98);
  EXPECT_LT(rates.fakes, 0.1);
}

TEST(SeedEfficiency, HoldsFromTheLowestMomentumToATeV) {
  for (const double pt : {0.15, 0.4, 1000.0}) {
    GunConfig gun = promptGun(400);
    gun.ptMin = pt;
    gun.ptMax = 1.1 * pt;
    const auto minPt = static_cast<float>(0.9 * pt);
    // The softest lose a tenth of their momentum on the way, which the seeder takes for a kink.
    EXPECT_GT(ratesOf(simulate(cmsPhase1(), gun), {.minPt = minPt}).efficiency, pt < 0.2 ? 0.88 : 0.95) << pt;
  }
}

TEST(SeedEfficiency, HoldsAcrossPhiOfPi) {
  GunConfig gun = promptGun(300);
  gun.phiMin = pi<double> - 0.1;
  gun.phiMax = pi<double> + 0.1;
  EXPECT_GT(ratesOf(simulate(cmsPhase1(), gun), {}).efficiency, 0.97);
}

TEST(SeedEfficiency, NeedsNoField) {
  Detector detector = cmsPhase1();
  detector.field = {};
  detector.fieldMap = {};
  EXPECT_GT(ratesOf(simulate(detector, promptGun(300)), {}).efficiency, 0.95);
}

TEST(SeedEfficiency, DisplacedTracksNeedAWideRegion) {
  GunConfig gun = promptGun(600, 1.2);
  gun.vertexSigmaXY = 8;
  const SeedSample sample = simulate(cmsPhase1(), gun);
  SeedingConfig config{.combinations = {{1, 2, 3}}, .maxD0 = 0.5F};
  EXPECT_LT(ratesOf(sample, config).efficiency, 0.3);
  config.maxD0 = 25;
  EXPECT_GT(ratesOf(sample, config).efficiency, 0.96);
}

TEST(SeedEfficiency, CrossedStripsStandInForPixels) {
  GunConfig gun = promptGun(600);
  gun.vertexSigmaXY = 15;
  const SeedSample sample = simulate(cmsPhase1(), gun);
  const std::vector<int> barrel{2, 3, 4, 6, 10, 12};
  const std::vector<int> endcap{21, 23, 25, 27, 29, 31, 33, 35, 48, 50, 52, 54, 56, 58, 60, 62};
  const std::pair<std::vector<int>, double> cases[] = {{barrel, 0.93}, {{4, 6, 10, 12}, 0.9}, {endcap, 0.9}};
  for (const auto& [layers, least] : cases) {
    const Rates rates = ratesOf(sample, {.layers = layers, .sizes = {3, 4}, .maxD0 = 50, .materialScale = 2});
    EXPECT_GT(rates.efficiency, least) << layers[0];
  }
}

TEST(SeedCuts, SoftTracksGiveNoSeeds) {
  GunConfig gun = promptGun(300);
  gun.ptMax = 0.8;
  const SeedSample sample = simulate(cmsPhase1(), gun);
  EXPECT_GT(findSeeds(sample, {.minPt = 0.55F}).seeds.size(), 200);
  EXPECT_LT(findSeeds(sample, {.minPt = 1.2F}).seeds.size(), 4);
}

TEST(SeedCuts, SeedsComeFromTheRegion) {
  const SeedSample sample = simulate(cmsPhase1(), promptGun(500));
  const SeedingConfig config{.maxEta = 1.5F, .maxZ0 = 20};
  const std::vector<int> particles = particlesOf(sample, findSeeds(sample, config).seeds);
  const auto etaOf = [&](int particle) {
    const Particles& all = sample.particles;
    return std::abs(
        std::asinh(all.pz.host()[particle] / std::hypot(all.px.host()[particle], all.py.host()[particle])));
  };
  const auto zOf = [&](int particle) { return std::abs(sample.particles.z.host()[particle]); };
  for (const int particle : particles) {
    EXPECT_TRUE(particle < 0 || (zOf(particle) < 28 && etaOf(particle) < 1.53)) << particle;
  }
  std::set<int> wanted = seedable(sample, config);
  std::erase_if(wanted, [&](int particle) { return zOf(particle) > 20 || etaOf(particle) > 1.47; });
  EXPECT_GT(efficiency(wanted, particles), 0.97);
}

TEST(SeedCuts, TheRegionFollowsTheBeamSpot) {
  SeedSample sample = simulate(cmsPhase1(), promptGun(300));
  changeEach(sample.hits.x, [](int, float x) { return x + 6; });
  changeEach(sample.hits.y, [](int, float y) { return y - 5; });
  BeamSpot spot;
  spot.offsets = {0, 1};
  spot.x = {6};
  spot.y = {-5};
  spot.z = {0};
  EXPECT_GT(findSeeds(sample, {}, nullptr, &spot).seeds.size(), 220);
  EXPECT_LT(findSeeds(sample, {}).seeds.size(), 110);  // those that fly along the offset
  spot.z = {500};
  EXPECT_LT(findSeeds(sample, {}, nullptr, &spot).seeds.size(), 10);
}

TEST(SeedState, HasTheParticlesMomentumWithinItsError) {
  const SeedSample sample = simulate(cmsPhase1(), promptGun(1000));
  const Seeds seeds = findSeeds(sample, {.algorithm = 7}).seeds;
  const std::vector<int> particles = particlesOf(sample, seeds);
  double sum = 0;
  int count = 0;
  for (int seed = 0; seed < seeds.size(); ++seed) {
    EXPECT_EQ(seeds.algorithm.host()[seed], 7);
    if (particles[seed] >= 0) {
      const int last = seeds.hit.host()[seeds.hitOffsets.host()[seed + 1] - 1];
      EXPECT_NEAR(seeds.x.host()[seed], sample.hits.x.host()[last], 0.5);
      const double truth = 1 / std::hypot(sample.truth.px.host()[last], sample.truth.py.host()[last]);
      sum += std::pow(std::abs(seeds.qOverPt.host()[seed]) - truth, 2) / seeds.covariance[9].host()[seed];
      ++count;
    }
  }
  EXPECT_NEAR(std::sqrt(sum / count), 1, 0.15);
}

}  // namespace
}  // namespace bt::test

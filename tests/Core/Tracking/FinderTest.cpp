// What the search finds.

#include <gtest/gtest.h>

#include <random>

#include "Core/Compute/Matrix.h"
#include "Core/Simulation/TruthGroups.h"
#include "Core/Tracking/TrackFitter.h"
#include "tests/Core/Tracking/Sample.h"

namespace bt::test {
namespace {

constexpr GunConfig everywhere{.multiplicity = 1000, .etaMin = -2.4, .etaMax = 2.4};

IterationConfig bestHit(IterationConfig iteration) {
  iteration.search.bestHit = true;
  return iteration;
}

TEST(Finder, PassesThe2015PapersSharesWith20000Tracks) {
  const Sample sample = simulate(toyBarrel(), {.gun = {.multiplicity = 20000}, .seedHits = 3});
  const TrackCounts greedy = validate(sample, find(sample, bestHit(toyBarrelIteration())).tracks).counts();
  const TrackCounts full = validate(sample, find(sample, toyBarrelIteration()).tracks).counts();
  ASSERT_EQ(full.findable, 20000);
  EXPECT_GT(greedy.withHits90, 0.70 * 20000);
  EXPECT_GT(greedy.withHits60, 0.93 * 20000);
  EXPECT_GT(full.withHits90, 0.85 * 20000);
  EXPECT_GT(full.withHits60, 0.95 * 20000);
  EXPECT_GT(full.withHits90, greedy.withHits90);
}

TEST(Finder, SearchingAgainSeparatesTracksThatShareHits) {
  const Sample sample =
      simulate(toyBarrel(), {.gun = {.multiplicity = 2000, .phiMin = 0, .phiMax = 0.6}, .seedHits = 3});
  IterationConfig once = toyBarrelIteration();
  once.search.retrySharedHits = 0;
  const FoundTracks plain = find(sample, once);
  const FoundTracks retried = find(sample, toyBarrelIteration());
  EXPECT_EQ(plain.counts.rerouted, 0);
  EXPECT_GT(retried.counts.rerouted, 10);
  EXPECT_LT(1 - efficiency(sample, retried.tracks), 0.6 * (1 - efficiency(sample, plain.tracks)));
  EXPECT_TRUE(bytesOf(find(sample, toyBarrelIteration(), "emulated").tracks) == bytesOf(retried.tracks));
}

TEST(Finder, FindsTracksInEveryRegionDespiteMaterialLostHitsAndNoise) {
  const Sample sample =
      simulate(withMaterial(mkFitToy()), {.gun = everywhere, .simulation = {0.02, 100}, .events = 3});
  for (const IterationConfig& iteration : {mkFitToyIteration(), genericIteration(sample.detector)}) {
    const FoundTracks found = find(sample, iteration);
    EXPECT_GT(efficiency(sample, found.tracks), 0.99);
    EXPECT_GT(std::ranges::count(found.tracks.holes.host(), 1), 100);  // about a tenth have lost a hit
  }
}

TEST(Finder, EfficiencyIsFlatAbove50GeVEvenFromWrongSignSeeds) {
  for (const double pt : {50, 200, 1000}) {
    GunConfig gun = everywhere;
    gun.ptMin = gun.ptMax = pt;
    gun.charge = 1;
    const Sample sample = simulate(withMaterial(mkFitToy()), {.gun = gun});
    ASSERT_GT(std::ranges::count_if(sample.seeds.qOverPt.host(), [](float value) { return value < 0; }), 150);
    EXPECT_GT(efficiency(sample, find(sample, mkFitToyIteration()).tracks), 0.99) << pt;
  }
}

TEST(Finder, TracksCrossPhiPi) {
  GunConfig gun = everywhere;
  gun.multiplicity = 40;
  gun.phiMin = pi<double> - 0.1;
  gun.phiMax = pi<double> + 0.1;
  const Sample sample = simulate(mkFitToy(), {.gun = gun, .events = 50});
  EXPECT_GT(efficiency(sample, find(sample, mkFitToyIteration()).tracks), 0.995);
}

/// About the beam, covariances included.
void rotate(Hits& hits, float cosine, float sine) {
  auto x = valuesOf(hits.x);
  auto y = valuesOf(hits.y);
  auto xx = valuesOf(hits.covariance[0]);
  auto xy = valuesOf(hits.covariance[1]);
  auto yy = valuesOf(hits.covariance[2]);
  const Matrix<float, 2, 2> rotation{{cosine, -sine, sine, cosine}};
  for (int row = 0; row < hits.size(); ++row) {
    const auto position = rotation * Vector<float, 2>{{x[row], y[row]}};
    const auto errors = similarity(rotation, SymMatrix<float, 2>{{xx[row], xy[row], yy[row]}});
    std::tie(x[row], y[row]) = std::pair{position[0], position[1]};
    std::tie(xx[row], xy[row], yy[row]) = std::tuple{errors(0, 0), errors(1, 0), errors(1, 1)};
  }
  hits.x = x;
  hits.y = y;
  hits.covariance[0] = xx;
  hits.covariance[1] = xy;
  hits.covariance[2] = yy;
}

TEST(Finder, RotatingAnEventFindsTheSameTracks) {
  Sample sample = simulate(mkFitToy(), {.gun = everywhere});
  const Tracks before = find(sample, mkFitToyIteration()).tracks;
  for (const float angle : {0.3F, 1.9F, 3.1F}) {
    rotate(sample.hits, std::cos(angle), std::sin(angle));
    makeSeeds(sample, 4);
    EXPECT_EQ(valuesOf(find(sample, mkFitToyIteration()).tracks.hit), valuesOf(before.hit)) << angle;
  }
}

void expectNoGainFromWiderWindows(Sample& sample, const IterationConfig& iteration) {
  const Tracks tracks = find(sample, iteration).tracks;
  for (Layer& layer : sample.detector.layers) {  // this only widens the windows
    layer.sigmaRPhi = 5;
    (layer.kind == LayerKind::barrel ? layer.sigmaZ : layer.sigmaR) = 20;
  }
  EXPECT_EQ(valuesOf(find(sample, iteration).tracks.hit), valuesOf(tracks.hit));
}

TEST(Finder, WindowsHoldEveryHitThatPassesTheCut) {
  Sample sample = simulate(mkFitToy(), {.gun = everywhere, .simulation = {.noiseHits = 500}});
  expectNoGainFromWiderWindows(sample, mkFitToyIteration());
}

TEST(Finder, WindowsHoldTheHitsOfSoftTracksFarFromTheMiddleOfALayer) {
  Detector fine = toyBarrel();
  for (Layer& layer : fine.layers) {
    layer.sigmaZ = layer.sigmaRPhi = 0.02F;
  }
  Sample sample = simulate(fine, {.gun = {.multiplicity = 300, .ptMin = 0.3, .ptMax = 0.4}});
  for (Layer& layer : sample.detector.layers) {
    layer.rMax += 36;
  }
  expectNoGainFromWiderWindows(sample, genericIteration(sample.detector));
}

TEST(Finder, GoesToEachHitsOwnDepthInThickLayers) {
  // The sensors lie 15 mm to either side of the middles of the layers that the search knows.
  Detector real = mkFitToy();
  Detector thick = mkFitToy();
  for (std::size_t index = 0; index < real.layers.size(); ++index) {
    const bool barrel = real.layers[index].kind == LayerKind::barrel;
    const auto low = barrel ? &Layer::rMin : &Layer::zMin;
    const auto high = barrel ? &Layer::rMax : &Layer::zMax;
    const float shift = index % 2 == 0 ? 15 : -15;
    real.layers[index].*low += shift;
    real.layers[index].*high += shift;
    thick.layers[index].*low -= 15;
    thick.layers[index].*high += 15;
  }
  Sample sample = simulate(real, {.gun = everywhere});
  sample.detector = thick;
  const TrackCounts counts = validate(sample, find(sample, genericIteration(thick)).tracks).counts();
  EXPECT_GT(counts.hitsFound, 0.985 * counts.hitsToFind);
}

TEST(Finder, UsesStereoStripsByTheirCovariance) {
  // From layer 4 on, hits are 25 um by 30 mm, and every other layer is turned by 0.1.
  Sample sample = simulate(toyBarrel(), {.gun = {.multiplicity = 300}});
  std::array<std::vector<float>, 3> position{valuesOf(sample.hits.x), valuesOf(sample.hits.y),
                                             valuesOf(sample.hits.z)};
  std::array<std::vector<float>, 6> covariance;
  std::ranges::transform(sample.hits.covariance, covariance.begin(), valuesOf<float>);
  std::mt19937 engine{1};
  std::normal_distribution<float> normal;
  for (int row = 0; row < sample.hits.size(); ++row) {
    const int layer = sample.hits.layer.host()[row];
    if (layer < 4) {
      continue;
    }
    const std::array truth{sample.truth.x.host()[row], sample.truth.y.host()[row],
                           sample.truth.z.host()[row]};
    const float phi = std::atan2(truth[1], truth[0]);
    const float stereo = layer % 2 == 0 ? 0 : 0.1F;
    const auto axis = [&](float width, float angle) {
      return std::array{-width * std::cos(angle) * std::sin(phi), width * std::cos(angle) * std::cos(phi),
                        width * std::sin(angle)};
    };
    const auto across = axis(0.025F, stereo);
    const auto along = axis(30, stereo + pi<float> / 2);
    const float first = normal(engine);
    const float second = normal(engine);
    for (int i = 0; i < 3; ++i) {
      position[i][row] = truth[i] + first * across[i] + second * along[i];
      for (int j = 0; j <= i; ++j) {
        covariance[i * (i + 1) / 2 + j][row] = across[i] * across[j] + along[i] * along[j];
      }
    }
    sample.detector.layers[layer].sigmaRPhi = 3;
    sample.detector.layers[layer].sigmaZ = 30;
  }
  sample.hits.x = position[0];
  sample.hits.y = position[1];
  sample.hits.z = position[2];
  std::ranges::copy(covariance, sample.hits.covariance.begin());
  const Tracks tracks = find(sample, toyBarrelIteration()).tracks;
  EXPECT_GT(efficiency(sample, tracks), 0.98);
  EXPECT_NEAR(validate(sample, tracks).pulls(TrackerPart::barrel, 4).total().width(), 1, 0.2);
}

/// One barrel track whose hits on these layers are hidden from the search.
FoundTracks findWithHiddenLayers(const std::vector<int>& layers, const SearchLimits& limits) {
  Sample sample = simulate(toyBarrel(), {.gun = {.multiplicity = 1}});
  for (const int layer : layers) {
    setValue(sample.hits.mask, layer, std::uint64_t{1} << 40);
  }
  IterationConfig iteration = toyBarrelIteration();
  iteration.algorithm = 40;
  iteration.search = limits;
  return find(sample, iteration);
}

TEST(Finder, KeepsToItsLimitsOnHolesAndMomentum) {
  const auto hitsWith = [](const std::vector<int>& hidden, const SearchLimits& limits) {
    return hitsOf(findWithHiddenLayers(hidden, limits).tracks, 0);
  };
  EXPECT_EQ(hitsWith({5, 7}, {.holes = 2}), (std::vector{0, 1, 2, 3, 4, 6, 8, 9}));
  EXPECT_EQ(hitsWith({5, 7}, {.holes = 1}), (std::vector{0, 1, 2, 3, 4, 6}));
  EXPECT_EQ(hitsWith({5, 6}, {.consecutiveHoles = 2}), (std::vector{0, 1, 2, 3, 4, 7, 8, 9}));
  EXPECT_EQ(hitsWith({5, 6}, {.consecutiveHoles = 1}), (std::vector{0, 1, 2, 3, 4}));
  EXPECT_EQ(hitsWith({}, {.minPt = 1000}), (std::vector{0, 1, 2, 3, 4}));
  EXPECT_EQ(hitsWith({}, {.chi2 = 1e-3F}), (std::vector{0, 1, 2, 3}));
  EXPECT_EQ(findWithHiddenLayers({5, 9}, {}).tracks.holes.host()[0], 1);
  EXPECT_EQ(findWithHiddenLayers({5}, {.minHits = 10}).counts.filtered, 1);
}

TEST(Finder, SeedsOfTwoToSixHitsShareAnEvent) {
  Sample sample = simulate(toyBarrel(), {.gun = {.multiplicity = 100}});
  Queue queue{deviceNamed("cpu")};
  const HitGroups whole = groupHitsByParticle(queue, sample.particles, sample.truth, 10);
  std::vector<int> offsets{0};
  std::vector<int> hits;
  for (int row = 0; row < whole.size(); ++row) {
    std::copy_n(hitsOf(whole, row).begin(), 2 + row % 5, std::back_inserter(hits));
    offsets.push_back(static_cast<int>(hits.size()));
  }
  HitGroups groups;
  groups.offsets = {0, 100};
  groups.hitOffsets = offsets;
  groups.hit = hits;
  sample.seeds = TrackFitter{sample.detector}.fitSeeds(queue, sample.hits, groups, 0);
  const Tracks tracks = find(sample, toyBarrelIteration()).tracks;
  ASSERT_EQ(tracks.size(), 100);
  EXPECT_EQ(valuesOf(tracks.hit), valuesOf(whole.hit));
  EXPECT_EQ(tracks.seedHits.host()[4], 6);
}

}  // namespace
}  // namespace bt::test

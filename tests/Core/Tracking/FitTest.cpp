#include <gtest/gtest.h>

#include <numeric>

#include "Core/Compute/Ldl.h"
#include "Core/Tracking/TrackFitter.h"
#include "tests/Core/Tracking/Sample.h"

namespace bt::test {
namespace {

// With 10,000 tracks or more, a mean is known to 0.01 and a width to 0.007.
void expectUnitPulls(const Sample& sample, const Tracks& tracks, TrackerPart part) {
  const TrackValidation validation = validate(sample, tracks);
  for (int parameter = 0; parameter < 5; ++parameter) {
    const Moments pulls = validation.pulls(part, parameter).total();
    EXPECT_GT(pulls.entries, 10000);
    EXPECT_NEAR(pulls.mean(), 0, 0.05) << trackParameterNames[parameter];
    EXPECT_NEAR(pulls.width(), 1, 0.05) << trackParameterNames[parameter];
  }
}

double chi2PerFreedom(const Tracks& tracks) {
  const auto chi2 = tracks.chi2.host();
  return std::accumulate(chi2.begin(), chi2.end(), 0.0) / (2 * tracks.hit.size() - 5 * tracks.size());
}

bool isPositiveDefinite(const Tracks& tracks, int row) {
  SymMatrix<double, 5> covariance{};
  for (int i = 0; i < 15; ++i) {
    covariance.elements[i] = tracks.covariance[i].host()[row];
  }
  const auto weights = factorise(covariance).weights();
  return std::ranges::all_of(weights.elements, [](double weight) { return weight > 0; });
}

class Pulls : public testing::TestWithParam<std::tuple<bool, int>> {};

// One charge at a time, so that a bias from the energy loss cannot cancel.
TEST_P(Pulls, AreUnitNormalInBarrelAndEndcapsForGivenAndForFoundHits) {
  const auto [material, charge] = GetParam();
  const Sample sample =
      simulate(material ? withMaterial(mkFitToy()) : mkFitToy(),
               {.gun = {.multiplicity = 200, .logPt = true, .etaMin = -2.4, .etaMax = 2.4, .charge = charge},
                .events = 110});
  for (const Tracks& tracks : std::array{fitTrueHits(sample), find(sample, mkFitToyIteration()).tracks}) {
    expectUnitPulls(sample, tracks, TrackerPart::barrel);
    expectUnitPulls(sample, tracks, TrackerPart::endcap);
    EXPECT_NEAR(chi2PerFreedom(tracks), 1, 0.02);
  }
}

INSTANTIATE_TEST_SUITE_P(Fit, Pulls, testing::Combine(testing::Bool(), testing::Values(1, -1)));

TEST(Fit, LeavingOutTheMaterialShowsInThePulls) {
  Sample sample = simulate(withMaterial(toyBarrel()), {.gun = {.multiplicity = 2000, .ptMax = 1}});
  sample.detector = toyBarrel();
  EXPECT_GT(validate(sample, fitTrueHits(sample)).pulls(TrackerPart::barrel, 4).total().width(), 2);
}

TEST(Fit, ResolutionIsGlucksterns) {
  const Sample sample = simulate(toyBarrel(), {.gun = {.multiplicity = 1, .ptMin = 100, .ptMax = 100}});
  // N equally spaced points over a length L: sigma / L^2 sqrt(720 (N-1)^3 / ((N-2) N (N+1) (N+2))).
  const double curvatureError = 0.1 / (360.0 * 360) * std::sqrt(720.0 * 729 / (8 * 10 * 11 * 12));
  const double expected = curvatureError / (constants::bending * 3.8);
  EXPECT_NEAR(std::sqrt(fitTrueHits(sample).covariance[14].host()[0]), expected, 0.005 * expected);
}

TEST(Fit, EveryCovarianceIsPositiveDefiniteFrom100MeVTo1TeV) {
  const GunConfig gun{
      .multiplicity = 300, .ptMin = 0.1, .ptMax = 1000, .logPt = true, .etaMin = -2.4, .etaMax = 2.4};
  for (const Detector& detector : {mkFitToy(), withMaterial(mkFitToy())}) {
    const Sample sample = simulate(detector, {.gun = gun, .events = 20, .seedHits = 3});
    for (const Tracks& tracks : std::array{fitTrueHits(sample), find(sample, mkFitToyIteration()).tracks}) {
      EXPECT_GT(tracks.size(), 0.97 * sample.seeds.size());
      for (int row = 0; row < tracks.size(); ++row) {
        ASSERT_TRUE(isPositiveDefinite(tracks, row)) << row;
        ASSERT_LE(std::abs(tracks.phi.host()[row]), pi<float>);
      }
    }
  }
}

TEST(Fit, SoftTracksThatGrazeTheirLastLayerOrCurlBackOverDiscsStillFit) {
  Detector withDiscs = toyBarrel();
  for (const float z : {-1100.0F, -700.0F, 700.0F, 1100.0F}) {
    withDiscs.layers.push_back({LayerKind::endcap, 45, 400, z, z, 0.1F, 1, 0});
  }
  const auto wild = [](const Tracks& tracks) {
    return std::ranges::count_if(tracks.chi2.host(), [](float chi2) { return chi2 > 200; });
  };
  for (const Detector& detector : {withMaterial(mkFitToy()), withDiscs}) {
    const Sample sample = simulate(
        detector, {.gun = {.multiplicity = 10, .ptMin = 0.1, .ptMax = 0.5, .etaMin = -2, .etaMax = 2},
                   .events = 1000,
                   .seedHits = 3});
    EXPECT_LE(wild(fitTrueHits(sample)), 5);
    EXPECT_LE(wild(find(sample, genericIteration(detector)).tracks), 5);
  }
}

TEST(Fit, ListsThatCannotBeFittedGiveNoRow) {
  const Sample sample = simulate(toyBarrel(), {.gun = {.multiplicity = 1}});
  const std::vector<int> good = hitsOf(sample.seeds, 0);
  HitGroups groups;
  groups.offsets = {0, 5};
  groups.hitOffsets = {0, 0, 2, 5, 8, 11};
  groups.hit = {good[0], good[1], good[0], good[1], 999,    good[0],
                good[1], good[2], good[0], good[0], good[0]};
  Queue queue{deviceNamed("cpu")};
  const Tracks tracks = TrackFitter{sample.detector}.fit(queue, sample.hits, groups);
  EXPECT_EQ(valuesOf(tracks.seed), std::vector{3});
}

}  // namespace
}  // namespace bt::test

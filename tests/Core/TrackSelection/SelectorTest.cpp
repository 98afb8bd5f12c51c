#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <random>

#include "Core/Base/Error.h"
#include "Core/TrackSelection/FinalFitter.h"
#include "Core/TrackSelection/TrackSelector.h"
#include "tests/Core/TrackSelection/Events.h"

namespace bt::test {
namespace {

class Selector : public testing::Test {
protected:
  Selector() {
    Queue queue = queueOn("cpu");
    events.tracks =
        FinalFitter{events.detector, {.maxOutliers = 0}}.fit(queue, events.hits, events.tracks).tracks;
  }

  SelectedTracks select(const TrackCuts& cuts, const std::optional<BoostedTrees>& model = std::nullopt,
                        const std::string& backend = "cpu", const BeamSpot* beam = nullptr) const {
    Queue queue = queueOn(backend);
    SelectedTracks selected =
        TrackSelector{events.detector, cuts, model}.select(queue, events.hits, events.tracks, beam);
    queue.finish();
    return selected;
  }

  Events events = simulate(thickBarrel(), {.multiplicity = 501, .ptMin = 1, .vertexSigmaXY = 0.2});
};

double rootMeanSquare(std::span<const float> values) {
  return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0) /
                   static_cast<double>(values.size()));
}

/// Splits at values that tracks have, so that equality is tried.
int growTree(std::vector<TreeNode>& nodes, int depth, const TrackFeatures& features, std::mt19937& random) {
  const auto index = static_cast<int>(nodes.size());
  nodes.push_back({.value = std::uniform_real_distribution<float>{-1, 1}(random)});
  if (depth > 0 && random() % 5 != 0) {
    const auto feature = static_cast<int>(random() % TrackFeature::count);
    const float threshold = features.values[feature].host()[random() % features.size()];
    const int below = growTree(nodes, depth - 1, features, random);
    const int above = growTree(nodes, depth - 1, features, random);
    nodes[index] = {feature, threshold, below, above};
  }
  return index;
}

float walk(const BoostedTrees& model, const TrackFeatures& features, int row) {
  float score = model.bias;
  for (const std::vector<TreeNode>& nodes : model.trees) {
    TreeNode node = nodes.front();
    while (node.feature >= 0) {
      node = nodes[features.values[node.feature].host()[row] <= node.value ? node.below : node.above];
    }
    score += node.value;
  }
  return score;
}

TEST_F(Selector, RandomTreesScoreAsAWalkThroughThemDoes) {
  const TrackFeatures features = select({}).features;
  std::mt19937 random{11};
  BoostedTrees model{.bias = 0.25F};
  for (int tree = 0; tree < 45; ++tree) {
    growTree(model.trees.emplace_back(), tree % (BoostedTrees::maxDepth + 1), features, random);
  }
  std::vector<float> scores;
  scores.reserve(features.size());
  for (int row = 0; row < features.size(); ++row) {
    scores.push_back(walk(model, features, row));
  }
  std::vector<float> passing = scores;
  std::erase_if(passing, [&](float score) { return score < scores[0]; });
  for (const char* backend : {"cpu", "scalar", "emulated"}) {
    const SelectedTracks selected = select({.maxChi2PerDof = 100, .threshold = scores[0]}, model, backend);
    EXPECT_EQ(valuesOf(selected.features.score), scores) << backend;
    EXPECT_EQ(valuesOf(selected.tracks.score), passing) << backend;
  }
}

TEST_F(Selector, MissedLayersAreCountedWhereTheyLie) {
  Lists lists = listsOf(events.tracks);
  for (std::vector<int>& list : lists) {
    list = {list[1], list[2], list[2], list[5], list[6]};
  }
  setLists(events.tracks, lists);
  const TrackFeatures features = select({}).features;
  for (const auto& [feature, expected] : {std::pair{TrackFeature::hits, 5.0F},
                                          {TrackFeature::layers, 4},
                                          {TrackFeature::pixelLayers, 2},
                                          {TrackFeature::missedInside, 1},
                                          {TrackFeature::missedBetween, 2},
                                          {TrackFeature::missedOutside, 3}}) {
    EXPECT_EQ(valuesOf(features.values[feature]), std::vector(501, expected)) << trackFeatureNames[feature];
  }
  EXPECT_NEAR(rootMeanSquare(features.values[TrackFeature::firstRadius].host()), 80, 0.1);
}

/// 501 tracks give a width to 3%.
TEST_F(Selector, SignificancesOfTrueTracksHaveUnitWidth) {
  BeamSpot beam;
  beam.offsets = {0, 1};
  for (Column<float>* column : {&beam.x, &beam.y, &beam.z, &beam.dxdz, &beam.dydz}) {
    *column = {0};
  }
  beam.sigmaX = {0.2F};
  beam.sigmaY = {0.2F};
  const TrackFeatures features = select({}, std::nullopt, "cpu", &beam).features;
  EXPECT_NEAR(rootMeanSquare(features.values[TrackFeature::d0Significance].host()), 1, 0.1);
  EXPECT_NEAR(rootMeanSquare(features.values[TrackFeature::chi2Excess].host()), 1, 0.1);
  EXPECT_NEAR(rootMeanSquare(features.values[TrackFeature::absZ0].host()), 10, 1);
}

TEST_F(Selector, WithoutAModelEachCutTakesItsShare) {
  EXPECT_TRUE(bytesOf(select({.threshold = 1e6}).tracks) == bytesOf(events.tracks));
  EXPECT_EQ(select({.minHits = 11}).tracks.size(), 0);
  // Each is at the median: pT is uniform in 1 to 10 GeV, and chi2 has 15 degrees of freedom.
  for (const TrackCuts& cuts : {TrackCuts{.minPt = 5.5F}, TrackCuts{.maxChi2PerDof = 0.956F},
                                TrackCuts{.maxD0 = 0.139F}, TrackCuts{.maxZ0 = 6.74F}}) {
    EXPECT_NEAR(select(cuts).tracks.size(), 250, 35);
  }
}

TEST_F(Selector, ATrackWithoutAFiniteFitIsRejected) {
  std::vector<float> chi2 = valuesOf(events.tracks.chi2);
  std::vector<float> phi = valuesOf(events.tracks.phi);
  chi2[0] = phi[1] = NAN;
  events.tracks.chi2 = chi2;
  events.tracks.phi = phi;
  EXPECT_EQ(select({}).tracks.seed.host().front(), 2);
}

TEST(BoostedTrees, FaultyTreesAreRefused) {
  const TreeNode leaf{};
  std::vector<TreeNode> tooDeep;
  for (int depth = 0; depth <= BoostedTrees::maxDepth; ++depth) {
    tooDeep.push_back({0, 1, depth + 1, depth + 1});
  }
  tooDeep.push_back(leaf);
  for (const std::vector<TreeNode>& nodes : {std::vector<TreeNode>{},
                                             {leaf, leaf},
                                             {{0, 1, 0, 1}, leaf},
                                             {{0, 1, 1, 2}, leaf},
                                             {{3, 1, 1, 2}, leaf, leaf},
                                             {{0, NAN, 1, 2}, leaf, leaf},
                                             tooDeep}) {
    EXPECT_THROW(check(BoostedTrees{.trees = {nodes}}, 3), InputError);
  }
  check(BoostedTrees{.trees = {{{2, 1, 1, 2}, leaf, leaf}}}, 3);
}

}  // namespace
}  // namespace bt::test

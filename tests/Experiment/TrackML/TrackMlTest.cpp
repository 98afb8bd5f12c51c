#include "Experiment/TrackML/TrackML.h"

#include <gmock/gmock.h>

#include <cmath>

#include "Bridge/TrackML/EventReader.h"
#include "Bridge/TrackML/SensorFile.h"
#include "Experiment/TrackML/Score.h"
#include "Experiment/TrackML/Solenoid.h"
#include "tests/Bridge/FormatSupport/Files.h"

namespace bt::trackml {
namespace {

using testing::ElementsAre;

TEST(Solenoid, MatchesTheFormulaOnItsAxisAndObeysMaxwell) {
  const Solenoid coil{.radius = 1256, .halfLength = 2650, .central = 2};
  const RzGrid<FieldCell> map = fieldMapOf(coil, 1000, 3000);
  const double step = 50;
  ASSERT_EQ(map.cells.size(), 20U * 120U);
  const auto onAxis = [&](double z) {
    return (coil.halfLength + z) / std::hypot(coil.halfLength + z, coil.radius) +
           (coil.halfLength - z) / std::hypot(coil.halfLength - z, coil.radius);
  };
  const auto at = [&](int row, int column) { return map.cells[row * map.rCells + column]; };
  for (int row = 1; row + 1 < map.zCells; ++row) {
    EXPECT_NEAR(at(row, 0).z, 2 * onAxis(-3000 + step * (row + 0.5)) / onAxis(0), 2e-4);
    // Differences over two cells are good to a few 1e-4 T out to r = 800; the terms reach 0.15 T.
    for (int column = 1; column < 16; ++column) {
      const float radial = (at(row, column + 1).r * (static_cast<float>(column) + 1.5F) -
                            at(row, column - 1).r * (static_cast<float>(column) - 0.5F)) /
                           (static_cast<float>(column) + 0.5F);
      EXPECT_NEAR(radial + at(row + 1, column).z - at(row - 1, column).z, 0, 1e-3);
      EXPECT_NEAR(at(row + 1, column).r - at(row - 1, column).r,
                  at(row, column + 1).z - at(row, column - 1).z, 1e-3);
    }
  }
}

TEST(Score, NeedsAMajorityOfBothTrackAndParticle) {
  const std::vector<std::uint64_t> particles{7, 7, 7, 7, 9, 9, 9, 9, 0, 0, 0};
  const std::vector<double> weights{1, 2, 3, 4, 2.5, 2.5, 2.5, 2.5, 0, 0, 0};
  const auto score = [&](const std::vector<int>& tracks) { return scoreOf(tracks, particles, weights); };
  EXPECT_EQ(score({0, 0, 0, 0, 1, 1, 1, 1, -1, -1, -1}), 1);
  EXPECT_EQ(score({-1, -1, -1, -1, -1, -1, -1, -1, 0, 0, 0}), 0);
  EXPECT_EQ(score({0, 0, 0, -1, 1, 1, 2, 2, 0, 0, -1}), 0.3);  // 3 of 5 count; half a particle does not
  EXPECT_EQ(score({0, 0, 0, -1, 1, 1, 1, 1, 0, 0, 0}), 0.5);   // nor does half a track
  EXPECT_EQ(scoreOf({}, {}, {}), 0);
}

TEST(Score, ASharedHitGoesToTheBetterTrack) {
  Tracks tracks;
  tracks.offsets = {0, 1, 4};
  tracks.hitOffsets = {0, 1, 3, 6, 8};
  tracks.hit = {0, 0, 1, 1, 2, 3, 0, 3};
  tracks.chi2 = {0.0F, 5.0F, 50.0F, 4.0F};
  EXPECT_THAT(trackOfEachHit(tracks, 1, 5), ElementsAre(2, 1, 1, 1, -1));
  EXPECT_THAT(test::refusalOf([&] { trackOfEachHit(tracks, 1, 3); }), testing::HasSubstr("names hit 3"));
}

TEST(TrackMlDetector, OtherLayersAreRefused) {
  EXPECT_EQ(test::refusalOf([] { detectorFrom({Layer{.subdetector = 8}}); }),
            "TrackML's volume 8 has 4 barrel layers, not 1");
}

class ChallengeFiles : public testing::Test {
protected:
  void SetUp() override {
    if (file("detectors").empty()) {
      GTEST_SKIP() << "TrackML's files are not there; set BT_SHARED_DIR";
    }
    detector = detectorFrom(readLayers(file("detectors")));
    event = EventReader{detector}.read(
        {file("event000000001-hits"), file("event000000001-particles"), file("event000000001-truth")});
  }

  static std::string file(const std::string& name) {
    return test::referenceFile("trackml/" + name + ".csv.gz");
  }

  Detector detector;
  Event event;
};

TEST_F(ChallengeFiles, LayersAreNumberedFromTheInsideOut) {
  ASSERT_EQ(detector.layers.size(), 48U);
  std::size_t modules = 0;
  for (const Layer& layer : detector.layers) {
    modules += layer.modules.size();
  }
  EXPECT_EQ(modules, 18728U);
  EXPECT_NEAR(detector.layers[0].rMin, 32, 1);
  EXPECT_NEAR(detector.layers[9].rMin, 1020, 15);
  EXPECT_NEAR(detector.layers[10].zMin, 600, 3);
  for (int disc = 10; disc < 29; ++disc) {
    EXPECT_NEAR(detector.layers[disc].zMin, -detector.layers[disc + 19].zMax, 1e-3);
    EXPECT_EQ(detector.layers[disc].pixel, disc < 17);
  }
}

/// Clusters of several cells measure a little better than one cell does.
TEST_F(ChallengeFiles, HitsLieAboutOneSigmaFromTheTruth) {
  double sum = 0;
  int count = 0;
  for (int hit = 0; hit < event.hits.size(); ++hit) {
    const Layer& layer = detector.layers[event.hits.layer.host()[hit]];
    if (event.hitTruth.particle.host()[hit] >= 0) {
      const auto& u = layer.modules[event.hits.module.host()[hit]].uAxis;
      const double pull = (u[0] * (event.hits.x.host()[hit] - event.hitTruth.x.host()[hit]) +
                           u[1] * (event.hits.y.host()[hit] - event.hitTruth.y.host()[hit])) /
                          layer.sigmaRPhi;
      sum += pull * pull;
      ++count;
    }
  }
  EXPECT_EQ(event.hits.size(), 5527);
  EXPECT_EQ(event.particles.size(), 548);
  EXPECT_NEAR(std::sqrt(sum / count), 0.9, 0.15);
}

}  // namespace
}  // namespace bt::trackml

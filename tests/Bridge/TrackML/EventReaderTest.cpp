#include "Bridge/TrackML/EventReader.h"

#include <gmock/gmock.h>

#include <cmath>

#include "Bridge/TrackML/FileNames.h"
#include "Bridge/TrackML/SensorFile.h"
#include "tests/Bridge/FormatSupport/Files.h"

namespace bt::trackml {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

template <class T>
std::vector<T> valuesOf(const Column<T>& column) {
  return {column.host().begin(), column.host().end()};
}

/// Two barrel modules, the second with its normal along (0.8, 0.6, 0), and a trapezoid on a disc.
class TrackMlFiles : public testing::Test {
protected:
  Event read() {
    const Detector detector{
        .name = "", .layers = readLayers(folder.write("detectors.csv", sensors)), .field = {}};
    return EventReader{detector}.read({folder.write("e-hits.csv", hits),
                                       folder.write("e-particles.csv", particles),
                                       folder.write("e-truth.csv", truth)});
  }

  /// With one piece of one of the files replaced.
  std::string refusal(std::string& file, const std::string& from, const std::string& to) {
    const std::string before = file;
    file.replace(file.find(from), from.size(), to);
    std::string message = test::refusalOf([&] { read(); });
    file = before;
    return message;
  }

  test::ScratchFolder folder;
  std::string sensors =
      "volume_id,layer_id,module_id,cx,cy,cz,rot_xu,rot_xv,rot_xw,rot_yu,rot_yv,rot_yw,rot_zu,rot_zv,rot_zw,"
      "module_t,module_minhu,module_maxhu,module_hv,pitch_u,pitch_v\n"
      "9,2,1,0,100,600,1,0,0,0,1,0,0,0,1,0.15,8,12,36,0.08,1.2\n"
      "8,2,7,40,30,0,-0.6,0,0.8,0.8,0,0.6,0,1,0,0.15,8,8,36,0.05,0.06\n"
      "8,2,3,50,0,0,0,0,1,1,0,0,0,1,0,0.15,8,8,36,0.05,0.06\n";
  std::string hits =
      "hit_id,x,y,z,volume_id,layer_id,module_id\n"
      "30,1,110,600,9,2,1\n10,40,30,5,8,2,7\n20,50,2,-9,8,2,3\n21,50,3,-9,8,2,3\n";
  // The two ids are one double.
  std::string particles =
      "particle_id,vx,vy,vz,px,py,pz,q,nhits\n"
      "621497641930326016,0,0,1,1,2,3,1,0\n621497641930326017,0,0,2,4,5,6,-1,2\n";
  std::string truth =
      "hit_id,particle_id,tx,ty,tz,tpx,tpy,tpz,weight\n"
      "10,621497641930326017,40,30,5,4,5,6,0.25\n20,0,50,2,-9,9e5,9e5,9e5,0\n"
      "21,5,50,3,-9,1,1,1,0.125\n30,621497641930326017,1,110,600,3,5,6,0.5\n";
};

TEST_F(TrackMlFiles, LayersEncloseTheirModules) {
  const std::vector<Layer> layers = readLayers(folder.write("detectors.csv", sensors));
  ASSERT_EQ(layers.size(), 2U);
  EXPECT_EQ(layers[0].kind, LayerKind::barrel);
  EXPECT_NEAR(layers[0].rMin, 50, 0.2);
  EXPECT_NEAR(layers[0].rMax, std::hypot(50, 8), 0.2);
  EXPECT_EQ(layers[1].kind, LayerKind::endcap);
  EXPECT_NEAR(layers[1].rMin, 64, 0.2);
  EXPECT_NEAR(layers[1].rMax, std::hypot(136, 12), 0.2);
  EXPECT_NEAR(layers[1].sigmaR, 1.2 / std::sqrt(12), 1e-6);
}

TEST_F(TrackMlFiles, HitsHaveTheVarianceOfTheirCell) {
  const Event event = read();
  EXPECT_THAT(valuesOf(event.ids.id), ElementsAre(30, 10, 20, 21));
  EXPECT_THAT(valuesOf(event.hits.layer), ElementsAre(1, 0, 0, 0));
  EXPECT_THAT(valuesOf(event.hits.module), ElementsAre(0, 1, 0, 0));
  const double across = 0.05 * 0.05 / 12;
  const std::array<double, 6> expected{0.36 * across, -0.48 * across, 0.64 * across, 0, 0, 0.06 * 0.06 / 12};
  for (int element = 0; element < 6; ++element) {
    EXPECT_NEAR(event.hits.covariance[element].host()[1], expected[element], 1e-9) << element;
  }
}

TEST_F(TrackMlFiles, TruthFollowsTheHitsByAllBitsOfItsIds) {
  const Event event = read();
  for (const Product* product : std::initializer_list<const Product*>{&event.hits, &event.particles,
                                                                      &event.hitTruth, &event.weights}) {
    checkShape(*product);
  }
  EXPECT_THAT(valuesOf(event.hitTruth.particle), ElementsAre(1, 1, -1, -1));
  EXPECT_THAT(valuesOf(event.hitTruth.order), ElementsAre(1, 0, 0, 0));
  EXPECT_THAT(valuesOf(event.hitTruth.px), ElementsAre(3, 4, 0, 1));
  EXPECT_THAT(valuesOf(event.weights.weight), ElementsAre(0.5, 0.25, 0, 0.125));
  EXPECT_THAT(valuesOf(event.particles.charge), ElementsAre(1, -1));
  EXPECT_EQ(event.unlistedParticleHits, 1);
}

TEST_F(TrackMlFiles, FilesThatDoNotFitTogetherAreRefused) {
  EXPECT_THAT(refusal(sensors, "8,2,7", "8,2,3"),
              HasSubstr("detectors.csv:4: volume 8, layer 2, module 3 is listed"));
  EXPECT_THAT(refusal(sensors, "-0.6", "0.6"),
              HasSubstr("detectors.csv:3: the columns rot_* are not a rotation"));
  EXPECT_THAT(refusal(sensors, "0.08", "0"), HasSubstr("must be positive"));
  EXPECT_THAT(refusal(hits, "8,2,7", "8,4,7"),
              HasSubstr("e-hits.csv:3: the detector has no volume 8, layer 4"));
  EXPECT_THAT(refusal(hits, "40,30,5", "4,3,0.5"), HasSubstr("e-hits.csv:3: this hit does not lie on"));
  EXPECT_THAT(refusal(hits, "40,30,5", "40,30,90"), HasSubstr("e-hits.csv:3: this hit does not lie on"));
  EXPECT_THAT(refusal(hits, "21,", "30,"), HasSubstr("hit_id 30 is listed twice"));
  EXPECT_THAT(refusal(particles, "017", "016"), HasSubstr("e-particles.csv:3: particle_id"));
  EXPECT_THAT(refusal(truth, "21,", "22,"), HasSubstr("e-truth.csv:4: hit_id 22 is not in"));
  EXPECT_THAT(refusal(truth, "21,", "20,"), HasSubstr("hit_id 20 is listed twice"));
  EXPECT_THAT(refusal(truth, "21,", "#"), HasSubstr("has no row for hit_id 21"));
  EXPECT_THAT(refusal(truth, "0.125", "-1"), HasSubstr("negative"));
}

TEST_F(TrackMlFiles, APrefixNamesOneEventOrSeveral) {
  for (const char* name : {"e1-hits.csv", "e1-hits.csv.gz", "e10-hits.csv.gz", "e10-truth.csv", "f-hits.csv",
                           "._f-hits.csv", "detectors.csv.gz"}) {
    folder.write(name, "");
  }
  EXPECT_THAT(hitsFilesOf(folder / "e1"), ElementsAre(folder / "e1-hits.csv"));
  EXPECT_THAT(hitsFilesOf(folder / "e1-hits.csv.gz"), ElementsAre(folder / "e1-hits.csv.gz"));
  EXPECT_THAT(hitsFilesOf(folder / "e"), ElementsAre(folder / "e1-hits.csv", folder / "e10-hits.csv.gz"));
  EXPECT_EQ(hitsFilesOf(folder / "").size(), 3U);
  EXPECT_THAT(hitsFilesOf(folder / "none/e"), ElementsAre());
  EXPECT_EQ(companionOf(folder / "e10-hits.csv.gz", "truth"), folder / "e10-truth.csv");
  EXPECT_EQ(companionOf(folder / "e1-hits.csv", "truth"), "");
  EXPECT_EQ(sensorFileOf(folder / "train/e-hits.csv"), folder / "detectors.csv.gz");
}

}  // namespace
}  // namespace bt::trackml

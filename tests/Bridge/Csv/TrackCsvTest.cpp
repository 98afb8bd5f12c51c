#include "Bridge/Csv/TrackCsv.h"

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "Bridge/Csv/CsvReader.h"
#include "Core/Base/Error.h"
#include "tests/Bridge/FormatSupport/Files.h"

namespace bt {
namespace {

using testing::HasSubstr;

class TrackCsv : public testing::Test {
protected:
  TrackCsv() {
    hits.offsets = {0, 5, 5, 7};
    hits.layer = {2, 0, 2, 0, 2, 1, 1};
    tracks.offsets = {0, 2, 2, 3};
    tracks.hitOffsets = {0, 2, 3, 4};
    tracks.hit = {3, 4, 0, 1};
  }

  std::string write(const std::string& name) {
    TrackCsvFile file{folder / name};
    file.append(std::vector<std::uint64_t>{7, 8, 1ULL << 40}, tracks, hits);
    file.close();
    return folder / name;
  }

  const std::string heading = "event,track,layer,hit\n";
  const std::string rows = "7,0,0,1\n7,0,2,2\n7,1,2,0\n1099511627776,0,1,1\n";
  test::ScratchFolder folder;
  Hits hits;
  HitGroups tracks;
};

TEST_F(TrackCsv, HitsCountWithinTheirLayer) {
  EXPECT_EQ(test::contentsOf(write("tracks.csv")), heading + rows);
}

TEST_F(TrackCsv, JoinedPartsHaveOneHeading) {
  TrackCsvFile joined{folder / "joined.csv"};
  joined.appendFile(write("a.csv"));
  joined.appendFile(folder.write("empty.csv", heading));
  joined.appendFile(write("b.csv"));
  EXPECT_THAT(test::refusalOf([&] { joined.appendFile(folder / "none.csv"); }),
              HasSubstr("none.csv: is missing"));
  joined.close();
  EXPECT_EQ(test::contentsOf(folder / "joined.csv"), heading + rows + rows);
}

TEST_F(TrackCsv, AHitOfAnotherEventIsRefused) {
  tracks.hit = {3, 5, 0, 1};
  EXPECT_EQ(test::refusalOf([&] { write("tracks.csv"); }), "a track of event 7 names hit 5, but there are 5");
}

TEST_F(TrackCsv, FailedWritesAreReported) {
  EXPECT_THAT([&] { write("missing/tracks.csv"); }, testing::ThrowsMessage<Error>(HasSubstr("No such file")));
  const test::FileSizeLimit limit{30};
  EXPECT_THAT([&] { write("tracks.csv"); }, testing::ThrowsMessage<Error>(HasSubstr("File too large")));
}

TEST_F(TrackCsv, ParametersCountFromTheBeamLine) {
  Tracks fitted;
  fitted.offsets = {0, 1};
  fitted.hitOffsets = {0, 9};
  fitted.x = {0.5F};
  fitted.y = {0.0F};
  fitted.z = {30.0F};
  fitted.phi = {std::numbers::pi_v<float> / 2};
  fitted.cotTheta = {std::sinh(-1.5F)};
  fitted.qOverPt = {-0.25F};
  fitted.chi2 = {12.0F};
  BeamSpot spot;
  spot.offsets = {0, 1};
  spot.x = {2.0F};
  spot.y = {0.0F};
  spot.z = {10.0F};
  spot.dxdz = {0.01F};
  spot.dydz = {0.0F};
  TrackParameterFile file{folder / "parameters.csv"};
  file.append(std::vector<std::uint64_t>{4}, fitted, nullptr);
  file.append(std::vector<std::uint64_t>{4}, fitted, &spot);
  file.close();

  // The track runs along +y, so the z axis lies to its left, and the beam, at x = 2.2, to its right.
  CsvReader table{folder / "parameters.csv"};
  for (const double d0 : {-0.5, 1.7}) {
    ASSERT_TRUE(table.next());
    const std::vector<std::pair<const char*, double>> expected{
        {"event", 4}, {"track", 0}, {"charge", -1}, {"pt", 4},   {"eta", -1.5}, {"phi", std::numbers::pi / 2},
        {"d0", d0},   {"z0", 30},   {"hits", 9},    {"chi2", 12}};
    for (const auto& [name, value] : expected) {
      EXPECT_NEAR(table.real(table.column(name)), value, 1e-5) << name;
    }
  }
}

}  // namespace
}  // namespace bt

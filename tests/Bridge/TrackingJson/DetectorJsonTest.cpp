// Modules, dead regions and maps in detector files and in a job's changes.

#include "Bridge/TrackingJson/DetectorJson.h"

#include <gmock/gmock.h>

#include "Bridge/MkFitGeometry/GeometryFile.h"
#include "Bridge/TrackingJson/DetectorSetup.h"
#include "Core/Tracking/StandardFunctions.h"
#include "Experiment/Cms/Cms.h"
#include "tests/Bridge/FormatSupport/Files.h"

namespace bt {
namespace {

using test::refusalOf;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* oneModule = R"({"format": 1,
  "field_map": {"axis_y": "2 cm", "z_min": "-1 m", "z_max": "1 m", "r_max": 500, "z_cells": 2, "r_cells": 1, "bz": [2, "30 kG"]},
  "material_map": {"z_max": 100, "r_max": 50, "z_cells": 1, "r_cells": 2, "radiation_lengths": [0, 0.1], "xi": [0, 1e-4]},
  "layers": [{"kind": "barrel", "r_min": 30, "r_max": 35, "z_min": -99, "z_max": 99, "sigma_r_phi": 0.1, "sigma_z": 1,
    "stereo": true, "dead_regions": [{"phi_min": 3, "phi_max": -3, "q_min": 0, "q_max": "1 cm"}],
    "modules": [{"centre": ["3 cm", 0, 0], "normal": [1, 0, 0], "u_axis": [0, 1, 0], "half_width": 8,
                 "half_length": 30, "strip_rows": 2, "id": 4000000000}]}]})";

Json parse(const std::string& text) {
  return parseJson(text, {"in.json", ""});
}

Detector detectorOf(const std::string& setup) {
  Catalogs catalogs;
  addStandardFunctions(catalogs);
  addCmsDetectors(catalogs);
  DetectorSetup::Config config;
  Schema schema;
  config.describe(schema);
  schema.read(parse(setup));
  return DetectorSetup{config, catalogs}.detector();
}

TEST(DetectorJson, ReadsAndWritesModulesDeadRegionsAndMaps) {
  const Detector given = detectorFromJson(parse(oneModule));
  for (const Detector& detector : {given, detectorFromJson(parse(detectorToJson(given).dump()))}) {
    const Layer& layer = detector.layers.at(0);
    EXPECT_TRUE(layer.stereo);
    EXPECT_EQ(layer.deadRegions.at(0).qMax, 10);
    EXPECT_THAT(layer.modules.at(0).centre, ElementsAre(30, 0, 0));
    EXPECT_EQ(layer.modules[0].stripRows, 2);
    EXPECT_EQ(layer.modules[0].id, 4000000000U);
    EXPECT_EQ(detector.fieldMap.zMin, -1000);
    EXPECT_EQ(detector.fieldMap.axisY, 20);
    EXPECT_EQ(detector.fieldMap.cells.at(1).z, 3);
    EXPECT_EQ(detector.fieldMap.cells[1].r, 0);
    EXPECT_EQ(detector.materialMap.cells.at(1).xi, 1e-4F);
  }
}

TEST(DetectorJson, TiltedModulesReadBackBitForBit) {
  Detector given = cmsPhase2();
  given.layers = {given.layers[4]};
  const Detector found = detectorFromJson(parse(detectorToJson(given).dump()));
  const auto bytesOf = [](const auto& values) { return std::as_bytes(std::span{values}); };
  EXPECT_TRUE(std::ranges::equal(bytesOf(found.materialMap.cells), bytesOf(given.materialMap.cells)));
  EXPECT_TRUE(std::ranges::equal(
      found.layers.at(0).modules, given.layers[0].modules, [](const auto& a, const auto& b) {
        return a.centre == b.centre && a.normal == b.normal && a.uAxis == b.uAxis && a.sigmaU == b.sigmaU;
      }));
}

TEST(DetectorJson, FaultsOfModulesRegionsAndMapsAreNamed) {
  const auto refusal = [](const std::string& from, const std::string& to) {
    std::string text = oneModule;
    return refusalOf([&] { detectorFromJson(parse(text.replace(text.find(from), from.size(), to))); });
  };
  EXPECT_THAT(refusal("[0, 1, 0]", "[0.1, 0.995, 0]"),
              AllOf(StartsWith("in.json:4:"), HasSubstr("layer 0, module 0: its normal")));
  EXPECT_THAT(refusal("3 cm", "3 m"), HasSubstr("centre lies outside"));
  EXPECT_THAT(refusal("[1, 0, 0]", "[1, 0]"), StartsWith("in.json:6: layers.0.modules.0.normal"));
  EXPECT_THAT(refusal("\"half_width\": 8,", ""), HasSubstr("'half_width' is missing"));
  EXPECT_THAT(refusal("1 cm", "-1 cm"), HasSubstr("layer 0, dead region 0"));
  EXPECT_THAT(refusal("\"phi_min\": 3", "\"phi_min\": 170"), HasSubstr("from -2 pi to 2 pi"));
  EXPECT_THAT(refusal("[2, ", "["), StartsWith("in.json:2: field_map.bz: has 1 values for 2 x 1 cells"));
  EXPECT_THAT(refusal("-1 m", "2 m"), AllOf(StartsWith("in.json:2:"), HasSubstr("z_min < z_max")));
  EXPECT_THAT(refusal("[0, 0.1]", "[0, -0.1]"),
              AllOf(StartsWith("in.json:3:"), HasSubstr("cell 1 is negative")));
}

TEST(DetectorJson, AJobChangesANamedDetector) {
  const Detector detector = detectorOf(R"({"name": "cms-phase1", "material_map": {}, "layers": {"2": {"xi": 0,
      "dead_regions": [{"phi_min": 0, "phi_max": 1, "q_min": 0, "q_max": 50}], "modules": {"5": {"id": 7}}}}})");
  EXPECT_TRUE(detector.materialMap.cells.empty());
  EXPECT_GT(detector.layers[1].xi, 0);
  EXPECT_EQ(detector.layers[2].xi, 0);
  EXPECT_EQ(detector.layers[2].deadRegions.size(), 1U);
  EXPECT_EQ(detector.layers[2].modules.at(5).id, 7U);
  EXPECT_EQ(detector.layers[2].modules[5].centre, cmsPhase1().layers[2].modules[5].centre);
}

TEST(DetectorJson, AChangeThatAMapWouldHideIsRefused) {
  EXPECT_THAT(refusalOf([] { detectorOf(R"({"name": "cms-phase1", "all_layers": {"xi": 0}})"); }),
              HasSubstr("set material_map to {}"));
  EXPECT_THAT(
      refusalOf([] { detectorOf(std::string{R"({"field": {"central": 1}, "file": )"} + oneModule + "}"); }),
      HasSubstr("set field_map to {}"));
}

TEST(DetectorJson, AJobTakesMkFitsGeometryFile) {
  const test::ScratchFolder folder;
  const std::string key =
      "{\"mkfit_file\": " + Json{folder.write("g.bin", mkfit::encodeGeometry(cmsPhase2()))}.dump();
  const Detector detector = detectorOf(key + R"(, "field": {"central": 2}})");
  EXPECT_EQ(detector.layers.size(), 60U);
  EXPECT_EQ(detector.field.central, 2);
  EXPECT_THAT(refusalOf([&] { detectorOf(key + R"(, "name": "cms-phase1"})"); }),
              HasSubstr("'mkfit_file' beside"));
}

}  // namespace
}  // namespace bt

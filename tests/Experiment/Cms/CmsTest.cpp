#include "Experiment/Cms/Cms.h"

#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <fstream>
#include <set>
#include <sstream>

#include "Core/Tracking/ModuleOutline.h"

namespace bt {
namespace {

/// The rows of a table in the reference folder, without its header; none if the folder is absent.
std::vector<std::vector<std::string>> referenceRows(const std::string& name) {
  const char* shared = std::getenv("BT_SHARED_DIR");  // NOLINT(concurrency-mt-unsafe)
  std::ifstream table{std::string{shared != nullptr ? shared : ""} + "/reference/tracking/" + name};
  std::vector<std::vector<std::string>> rows;
  std::string line;
  std::getline(table, line);
  while (std::getline(table, line)) {
    std::istringstream row{line + ","};
    rows.emplace_back();
    for (std::string field; std::getline(row, field, ',');) {
      rows.back().push_back(field);
    }
  }
  return rows;
}

TEST(Cms, Phase1HasMkFitsLayers) {
  const auto rows = referenceRows("cms_phase1_layers.csv");
  if (rows.empty()) {
    GTEST_SKIP() << "the reference folder is absent";
  }
  const Detector detector = cmsPhase1();
  ASSERT_EQ(detector.layers.size(), rows.size());
  for (const auto& row : rows) {
    SCOPED_TRACE(row[0]);
    const Layer& layer = detector.layers[std::stoi(row[0])];
    EXPECT_EQ(layer.kind == LayerKind::barrel, row[1] == "barrel");
    EXPECT_EQ(layer.pixel, row[2].starts_with("PX"));
    EXPECT_EQ(layer.stereo, row[3] == "1");
    int column = 4;
    for (const float bound : {layer.rMin, layer.rMax, layer.zMin, layer.zMax, layer.gapMin, layer.gapMax}) {
      EXPECT_NEAR(bound, 10 * std::strtod(row[column++].c_str(), nullptr), 0.31);  // both ends share bounds
    }
  }
}

TEST(Cms, TheMaterialMapIsMkFits) {
  const auto rows = referenceRows("cms_phase1_material.csv");
  if (rows.empty()) {
    GTEST_SKIP() << "the reference folder is absent";
  }
  const auto map = cmsPhase1().materialMap;
  double expectedSum = 0;
  for (const auto& row : rows) {
    const int zMin = std::stoi(row[0]);
    const int rMax = std::stoi(row[3]);
    const MaterialCell cell = map.cells[zMin * map.rCells + rMax - 1];
    EXPECT_FLOAT_EQ(cell.radiationLengths, std::stof(row[4]));
    EXPECT_FLOAT_EQ(cell.xi, std::stof(row[5]));
    expectedSum += (std::stoi(row[1]) - zMin) * (rMax - std::stoi(row[2])) * std::stod(row[4]);
  }
  double sum = 0;
  for (const MaterialCell& cell : map.cells) {
    sum += cell.radiationLengths;
  }
  EXPECT_NEAR(sum, expectedSum, 1e-3);
}

TEST(Cms, ModulesLieInTheirLayersAndHaveDistinctIds) {
  for (const Detector& detector : {cmsPhase1(), cmsPhase2()}) {
    EXPECT_NO_THROW(check(genericIteration(detector), detector));
    EXPECT_NO_THROW(check(detector));
    std::set<std::uint32_t> ids;
    std::size_t modules = 0;
    for (const Layer& layer : detector.layers) {
      SCOPED_TRACE(detector.name + ", layer " + std::to_string(&layer - detector.layers.data()));
      RzBox box = boundsOf(layer.modules.at(0));
      for (const SensorModule& module : layer.modules) {
        box.include(boundsOf(module));
        ids.insert(module.id);
      }
      modules += layer.modules.size();
      EXPECT_GT(box.rMin, layer.rMin - 1e-3);
      EXPECT_LT(box.rMax, layer.rMax + 1e-3);
      EXPECT_GT(box.zMin, layer.zMin - 1e-3);
      EXPECT_LT(box.zMax, layer.zMax + 1e-3);
    }
    EXPECT_EQ(ids.size(), modules);
  }
}

TEST(Cms, Phase1HasThePublishedNumbersOfModules) {
  std::size_t counts[7] = {};
  for (const Layer& layer : cmsPhase1().layers) {
    counts[layer.subdetector] += layer.modules.size();
  }
  const std::vector<std::size_t> published{0, 1184, 672, 2724, 816, 5208, 6400};
  EXPECT_EQ(std::vector(counts, counts + 7), published);
}

TEST(Cms, Phase2IsNumberedLikeMkFitsAndItsTiltedModulesFaceTheCollisions) {
  const Detector detector = cmsPhase2();
  ASSERT_EQ(detector.layers.size(), 60U);
  for (int index = 0; index < 60; ++index) {
    const Layer& layer = detector.layers[index];
    const int inEndcap = (index - 16) % 22;
    EXPECT_EQ(layer.kind == LayerKind::barrel, index < 16);
    EXPECT_EQ(layer.pixel, index < 4 || (index >= 16 && inEndcap < 12));
    EXPECT_EQ(layer.stereo, !layer.pixel && index % 2 == 0);
    EXPECT_EQ(layer.zMax < 0, index >= 38);
  }
  for (int index = 4; index < 10; ++index) {
    for (const SensorModule& module : detector.layers[index].modules) {
      const auto [x, y, z] = module.centre;
      const double facing = x * module.normal[0] + y * module.normal[1] + z * module.normal[2];
      EXPECT_GT(facing / std::hypot(x, y, z), std::cos(0.6));  // flat ones would reach 1.35
    }
  }
}

}  // namespace
}  // namespace bt

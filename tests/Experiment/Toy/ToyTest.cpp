#include "Experiment/Toy/Toy.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace bt {
namespace {

TEST(Toy, DefaultIterationsSuitTheirDetectors) {
  EXPECT_NO_THROW(check(toyBarrelIteration(), toyBarrel()));
  EXPECT_NO_THROW(check(mkFitToyIteration(), mkFitToy()));
  EXPECT_EQ(mkFitToyIteration().regions[3].layers,
            (std::vector{0, 1, 10, 2, 11, 3, 12, 4, 13, 5, 14, 6, 15, 7, 16, 8, 17, 9, 18}));
}

TEST(Toy, MkFitToyHasMkFitsLayersAndField) {
  const char* shared = std::getenv("BT_SHARED_DIR");  // NOLINT(concurrency-mt-unsafe)
  std::ifstream table{std::string{shared != nullptr ? shared : ""} + "/reference/tracking/toy_layers.csv"};
  if (!table) {
    GTEST_SKIP() << "the reference folder is absent";
  }
  const Detector detector = mkFitToy();
  std::string line;
  std::getline(table, line);
  for (const Layer& layer : detector.layers) {
    ASSERT_TRUE(std::getline(table, line));
    std::ranges::replace(line, ',', ' ');
    std::istringstream row{line};
    std::string word;
    row >> word >> word;
    EXPECT_EQ(word == "barrel", layer.kind == LayerKind::barrel);
    const auto expectCentimetres = [&](std::initializer_list<float> values) {
      for (const float millimetres : values) {
        float centimetres = 0;
        row >> centimetres;
        EXPECT_NEAR(millimetres, 10 * centimetres, 1e-3) << line;
      }
    };
    expectCentimetres({layer.rMin, layer.rMax, layer.zMin, layer.zMax});
    row >> word;
    expectCentimetres({layer.sigmaRPhi, layer.sigmaR, layer.sigmaZ});
  }
  EXPECT_FALSE(std::getline(table, line));
  EXPECT_NEAR(detector.field.at(0.0F, 1000.0F), -3.94991e-6 * 1e4 + 7.53701e-6 * 100 + 3.8114, 1e-6);
}

}  // namespace
}  // namespace bt

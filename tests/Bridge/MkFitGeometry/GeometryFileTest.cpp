#include "Bridge/MkFitGeometry/GeometryFile.h"

#include <gmock/gmock.h>

#include <random>

#include "Core/Base/Error.h"
#include "Experiment/Cms/Cms.h"
#include "Experiment/Toy/Toy.h"
#include "tests/Bridge/FormatSupport/Files.h"

namespace bt::mkfit {
namespace {

using test::refusalOf;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

template <class... Values>
std::string bytesOf(Values... values) {
  return (std::string(reinterpret_cast<const char*>(&values), sizeof(values)) + ...);
}

/// One stereo disc at -z with a gap and a trapezoid, written word by word as CMSSW's TrackerInfo.cc does.
std::string smallFile() {
  return bytesOf(0xB00F, 3, 248, 160, 44, 16, 1) +
         bytesOf(1, 0, 2, 6, 20.0F, 70.0F, -131.0F, -129.0F, -130.0F, 6.0F, 40.0F, 50.0F, '\1', '\1', '\0',
                 '\1') +
         bytesOf(0, 0, 1, 0) +
         bytesOf(1, 0.0F, 30.0F, -130.0F, 0.0F, 0.0F, 1.0F, 1.0F, 0.0F, 0.0F, 0xCAFEBABEU, 0) +
         bytesOf(1, 3.0F, 4.0F, 5.0F, 0.25F) +
         bytesOf(200.0F, 100.0F, 0.005F, 0.02F, 1, 2, 2, 1e-4F, 0.03F, 2e-4F, 0.05F);
}

Detector readBytes(const std::string& bytes) {
  const test::ScratchFolder folder;
  return readGeometry(folder.write("geometry.bin", bytes));
}

TEST(MkFitGeometry, ReadsAndWritesCmsswsLayout) {
  const Detector detector = readBytes(smallFile());
  ASSERT_EQ(detector.layers.size(), 1U);
  const Layer& layer = detector.layers[0];
  EXPECT_EQ(layer.kind, LayerKind::endcap);
  EXPECT_EQ(layer.subdetector, 6);
  EXPECT_THAT((std::array{layer.rMin, layer.rMax, layer.zMin, layer.zMax, layer.gapMin, layer.gapMax}),
              ElementsAre(200, 700, -1310, -1290, 400, 500));
  EXPECT_THAT((std::array{layer.stereo, layer.pixel, layer.measuresCharge}), ElementsAre(true, false, true));
  const SensorModule& module = layer.modules.at(0);
  EXPECT_THAT(module.centre, ElementsAre(0, 300, -1300));
  EXPECT_THAT(module.normal, ElementsAre(0, 0, 1));
  EXPECT_THAT(module.uAxis, ElementsAre(1, 0, 0));
  EXPECT_THAT((std::array{module.halfWidth, module.farHalfWidth, module.halfLength, module.halfThickness}),
              ElementsAre(30, 40, 50, 2.5));
  EXPECT_EQ(module.id, 0xCAFEBABEU);
  EXPECT_EQ(detector.materialMap.rCells, 2);
  EXPECT_EQ(detector.materialMap.zMax, 2000);
  EXPECT_EQ(detector.materialMap.cells.at(1).radiationLengths, 0.05F);
  EXPECT_EQ(detector.materialMap.cells.at(1).xi, 2e-4F);
  EXPECT_EQ(encodeGeometry(detector), smallFile());
}

TEST(MkFitGeometry, CmsSurvivesTheRoundTrip) {
  for (const Detector& given : {cmsPhase1(), cmsPhase2()}) {
    const Detector found = readBytes(encodeGeometry(given));
    EXPECT_EQ(found.field.at(1e6F, 2e3F), given.field.at(1e6F, 2e3F));
    ASSERT_EQ(found.layers.size(), given.layers.size());
    for (std::size_t layer = 0; layer < given.layers.size(); ++layer) {
      EXPECT_FLOAT_EQ(found.layers[layer].gapMax, given.layers[layer].gapMax);
      const auto& modules = given.layers[layer].modules;
      ASSERT_EQ(found.layers[layer].modules.size(), modules.size());
      for (std::size_t index = 0; index < modules.size(); index += 7) {
        const SensorModule& module = found.layers[layer].modules[index];
        ASSERT_EQ(module.id, modules[index].id);
        ASSERT_EQ(module.uAxis, modules[index].uAxis);
        ASSERT_FLOAT_EQ(module.centre[2], modules[index].centre[2]);
        ASSERT_FLOAT_EQ(module.farHalfWidth, modules[index].farHalfWidth);
      }
    }
  }
}

TEST(MkFitGeometry, TheLayersOwnMaterialBecomesAMap) {
  Detector detector = mkFitToy();
  detector.layers[2].radiationLengths = 0.02F;   // r = 160
  detector.layers[19].radiationLengths = 0.07F;  // z = -320
  const auto map = readBytes(encodeGeometry(detector)).materialMap;
  EXPECT_EQ(map.cells.at(5 * map.rCells + 16).radiationLengths, 0.02F);
  EXPECT_EQ(map.cells.at(32 * map.rCells + 8).radiationLengths, 0.07F);
  EXPECT_EQ(map.cells.at(5 * map.rCells + 18).radiationLengths, 0);
}

TEST(MkFitGeometry, FaultsAreNamed) {
  const auto refusal = [](std::size_t offset, auto value) {
    return refusalOf([&] { readBytes(smallFile().replace(offset, sizeof(value), bytesOf(value))); });
  };
  EXPECT_THAT(refusal(0, 0xBEEF), HasSubstr("geometry.bin, byte 0: not an mkFit geometry file"));
  EXPECT_THAT(refusal(4, 4), HasSubstr("version 4 is unknown"));
  EXPECT_THAT(refusal(16, 52), HasSubstr("52 and 16 bytes"));
  EXPECT_THAT(refusal(24, 2), HasSubstr("announces 2 layers"));
  EXPECT_THAT(refusal(28, -1), HasSubstr("byte 28"));
  EXPECT_THAT(refusal(96, 2000000000), HasSubstr("ends within layer 0's modules"));
  EXPECT_THAT(refusal(140, 1), HasSubstr("names shape 1"));
  EXPECT_THAT(refusal(120, 0.5F), AllOf(HasSubstr("geometry.bin"), HasSubstr("layer 0, module 0")));
  EXPECT_THAT(refusalOf([] { readBytes(smallFile() + "x"); }), HasSubstr("more after"));
  EXPECT_THAT(refusalOf([] { readGeometry("no/such.bin"); }), HasSubstr("no/such.bin"));
}

TEST(MkFitGeometry, ADamagedFileIsReadOrRefused) {
  const std::string whole = smallFile();
  for (std::size_t size = 0; size < whole.size(); ++size) {
    EXPECT_THROW(readBytes(whole.substr(0, size)), InputError) << size;
  }
  std::mt19937 random{1};
  for (int trial = 0; trial < 500; ++trial) {
    std::string bytes = whole;
    const std::size_t place = random() % bytes.size();
    bytes[place] = static_cast<char>(random());
    EXPECT_NO_THROW(refusalOf([&] { readBytes(bytes); }));
  }
}

}  // namespace
}  // namespace bt::mkfit

#include <gmock/gmock.h>

#include <cmath>
#include <cstring>
#include <random>

#include "Bridge/TrackingJson/DetectorJson.h"
#include "Bridge/TrackingJson/DetectorSetup.h"
#include "Bridge/TrackingJson/IterationJson.h"
#include "Core/Tracking/StandardFunctions.h"
#include "Experiment/Toy/Toy.h"
#include "tests/Bridge/FormatSupport/Files.h"

namespace bt {
namespace {

using test::refusalOf;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr const char* twoLayers = R"({
  "format": 1, "field": {"central": "20 kG"},
  "layer_defaults": {"kind": "barrel", "sigma_r_phi": "20 um", "sigma_z": 1},
  "layers": [{"r_min": "3 cm", "r_max": 31, "z_min": -100, "z_max": 100},
             {"kind": "Endcap", "r_min": 10, "r_max": 90, "z_min": 200, "z_max": 201, "sigma_r": 2}]})";

Json parse(const std::string& text) {
  return parseJson(text, {"in.json", ""});
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

class TrackingJson : public testing::Test {
protected:
  TrackingJson() {
    addStandardFunctions(catalogs);
    addToyDetectors(catalogs);
  }

  DetectorSetup setupOf(const std::string& text) const {
    DetectorSetup::Config config;
    Schema schema;
    config.describe(schema);
    schema.read(parse(text));
    return {config, catalogs};
  }

  IterationConfig patched(const std::string& text) const {
    return patchIteration(mkFitToyIteration(), parse(text), mkFitToy(), catalogs);
  }

  Catalogs catalogs;
};

TEST_F(TrackingJson, ADetectorReadsBackBitForBit) {
  const Detector given = mkFitToy();
  const Detector found = detectorFromJson(parse(detectorToJson(given).dumpIndented()));
  const auto bytesOf = [](const auto& values) { return std::as_bytes(std::span{values}); };
  EXPECT_EQ(found.name, given.name);
  const auto valuesOf = [](const Layer& layer) {
    return std::tuple{layer.kind, layer.rMin,      layer.rMax,   layer.zMin,
                      layer.zMax, layer.sigmaRPhi, layer.sigmaR, layer.sigmaZ};
  };
  EXPECT_TRUE(std::ranges::equal(found.layers, given.layers, {}, valuesOf, valuesOf));
  EXPECT_TRUE(std::ranges::equal(bytesOf(std::array{found.field}), bytesOf(std::array{given.field})));
}

TEST_F(TrackingJson, LayersTakeUnitsAndDefaults) {
  const Detector detector = detectorFromJson(parse(twoLayers));
  EXPECT_EQ(detector.field.central, 2);
  ASSERT_EQ(detector.layers.size(), 2);
  EXPECT_EQ(detector.layers[0].rMin, 30);
  EXPECT_EQ(detector.layers[0].kind, LayerKind::barrel);
  EXPECT_EQ(detector.layers[1].kind, LayerKind::endcap);
  EXPECT_EQ(detector.layers[1].sigmaRPhi, 0.02F);
}

TEST_F(TrackingJson, FaultsOfADetectorGiveTheLine) {
  const auto refusal = [](const std::string& from, const std::string& to) {
    return refusalOf([&] { detectorFromJson(parse(replaced(twoLayers, from, to))); });
  };
  EXPECT_THAT(refusal("\"format\": 1", "\"format\": 2"), StartsWith("in.json:2: detector format 2"));
  EXPECT_THAT(refusal("\"format\": 1,", ""), HasSubstr("not a detector file"));
  EXPECT_THAT(refusal("\"sigma_r\"", "\"sigmar\""), AllOf(StartsWith("in.json:5:"), HasSubstr("'sigma_r'")));
  EXPECT_THAT(refusal("\"r_min\": 10,", ""), StartsWith("in.json:5: layers.1: the key 'r_min' is missing"));
  EXPECT_THAT(refusal("\"r_max\": 31", "\"r_max\": 29"),
              AllOf(StartsWith("in.json:4:"), HasSubstr("layer 0")));
  EXPECT_THAT(refusal("3 cm", "3 GeV"), AllOf(StartsWith("in.json:4:"), HasSubstr("cannot convert")));
  EXPECT_THAT(refusal("\"central\": \"20 kG\"", ""), HasSubstr("'central' is missing"));
}

TEST_F(TrackingJson, TheJobPatchesAllLayersAndThenSingleOnes) {
  const DetectorSetup setup = setupOf(R"({"name": "Toy-Barrel", "field": {"central": 2},
      "layers": {"3": {"xi": "1 MeV"}}, "all_layers": {"radiation_lengths": 0.02, "xi": "30 keV"}})");
  EXPECT_EQ(setup.detector().field.central, 2);
  for (int index = 0; index < 10; ++index) {
    const Layer& layer = setup.detector().layers.at(index);
    EXPECT_EQ(layer.radiationLengths, 0.02F);
    EXPECT_EQ(layer.xi, index == 3 ? 1e-3F : 3e-5F);
    EXPECT_EQ(layer.rMin, toyBarrel().layers[index].rMin);
  }
  EXPECT_EQ(iterationToJson(setup.defaultIteration(), toyBarrel()),
            iterationToJson(toyBarrelIteration(), toyBarrel()));
}

TEST_F(TrackingJson, FaultsOfTheSetUpAreNamed) {
  const auto refusal = [&](const std::string& text) { return refusalOf([&] { setupOf(text).detector(); }); };
  EXPECT_FALSE(setupOf("{}").isGiven());
  EXPECT_THAT(refusal("{}"), HasSubstr("set setup.detector.name"));
  EXPECT_THAT(refusal(R"({"name": "mkfit_toy"})"), AllOf(StartsWith("in.json:1:"), HasSubstr("'mkfit-toy'")));
  EXPECT_THAT(refusal(R"({"name": 3})"), AllOf(StartsWith("in.json:1:"), HasSubstr("expected text")));
  EXPECT_THAT(refusal(R"({"name": "toy-barrel", "file": {}})"), HasSubstr("both 'name' and 'file'"));
  EXPECT_THAT(refusal(R"({"name": "toy-barrel", "layers": {"10": {}}})"), HasSubstr("'10' is no index"));
  EXPECT_THAT(refusal(R"({"name": "toy-barrel", "all_layers": {"r_max": 1}})"), StartsWith("in.json:1:"));
}

TEST_F(TrackingJson, AFileDetectorPatchesTheGenericIteration) {
  const std::string file = replaced(twoLayers, "{", R"({"iteration": {"m_params": {"maxHolesPerCand": 7}},)");
  const DetectorSetup setup = setupOf("{\"file\": " + file + "}");
  EXPECT_EQ(setup.defaultIteration().search.holes, 7);
  EXPECT_THAT(setup.defaultIteration().regions.back().layers, ElementsAre(0, 1));
}

TEST_F(TrackingJson, EveryKeyOfAnIterationReachesItsSetting) {
  const IterationConfig found = patched(R"({
    "m_iteration_index": 3, "m_track_algorithm": 22, "m_seed_cleaner_name": "", "m_seed_partitioner_name": "z_sign",
    "m_default_track_scorer_name": "hits_then_chi2", "m_pre_bkfit_filter_name": "", "m_duplicate_cleaner_name": "",
    "m_post_bkfit_filter_name": "min_hits", "sc_fracSharedHits": 0.125, "dc_fracSharedHits": 0.25,
    "m_params": {"maxCandsPerSeed": 9, "maxHolesPerCand": 8, "maxConsecHoles": 7, "chi2Cut_min": 6.5,
                 "minHitsQF": 5, "minPtCut": "400 MeV", "scoreWindow": 3, "bestHit": true,
                 "retrySharedHits": 11, "retryMaxLoss": 12.5},
    "m_n_regions": 2,
    "m_steering_params": [{"m_region": 0, "m_layer_plan": [{"m_layer": 4}]},
                          {"m_region": 1, "m_layer_plan": [{"m_layer": 2}, {"m_layer": 1}],
                           "m_fwd_search_pickup": 1, "m_track_scorer_name": "likelihood", "m_bkw_fit_last": 1,
                           "m_bkw_search_pickup": -1}],
    "m_layer_configs": [{"m_layer": 6, "m_select_min_dphi": 0.01, "m_select_max_dphi": 0.02,
                         "m_select_min_dq": 0.07, "m_select_max_dq": "4 mm"}]})");
  EXPECT_EQ(found.algorithm, 22);
  EXPECT_THAT((std::array{found.seedCleaner, found.seedPartitioner, found.scorer, found.preFitFilter,
                          found.postFitFilter, found.duplicateCleaner}),
              ElementsAre("", "z_sign", "hits_then_chi2", "", "min_hits", ""));
  EXPECT_EQ(found.seedSharedFraction, 0.125F);
  EXPECT_EQ(found.trackSharedFraction, 0.25F);
  const SearchLimits& limits = found.search;
  EXPECT_THAT((std::array{limits.candidates, limits.holes, limits.consecutiveHoles, limits.minHits}),
              ElementsAre(9, 8, 7, 5));
  EXPECT_THAT((std::array{limits.chi2, limits.minPt, limits.scoreWindow}), ElementsAre(6.5F, 0.4F, 3));
  EXPECT_TRUE(limits.bestHit);
  EXPECT_EQ(limits.retrySharedHits, 11);
  EXPECT_EQ(limits.retryLoss, 12.5F);
  ASSERT_EQ(found.regions.size(), 2);
  EXPECT_THAT(found.regions[1], testing::FieldsAre(ElementsAre(2, 1), 1, "likelihood", 1, -1));
  EXPECT_THAT(found.windows,
              ElementsAre(testing::FieldsAre(6, 0.01F, 0.02F, 0.7F, 4.0F, ElementsAre(), ElementsAre())));
}

TEST_F(TrackingJson, APatchLeavesTheRestOfAnIteration) {
  const IterationConfig found =
      patched(R"({"m_steering_params": {"2": {"m_track_scorer_name": "hits_then_chi2"}},
                                           "m_layer_configs": {"13": {"m_select_max_dq": 1.5}}})");
  IterationConfig expected = mkFitToyIteration();
  expected.regions[2].scorer = "hits_then_chi2";
  std::erase_if(expected.windows, [](const LayerWindow& window) { return window.layer == 13; });
  expected.windows.push_back({.layer = 13, .maxQ = 15});
  EXPECT_EQ(iterationToJson(found, mkFitToy()).dump(), iterationToJson(expected, mkFitToy()).dump());
}

TEST_F(TrackingJson, ASavedIterationReplacesAnyOtherExactly) {
  std::mt19937 random{1};
  std::uniform_real_distribution<float> width{0.01F, 1000};
  IterationConfig given = genericIteration(mkFitToy());
  given.search.scoreWindow = INFINITY;
  for (int layer = 0; layer < 28; ++layer) {
    given.windows.push_back({.layer = layer, .maxQ = width(random)});
  }
  const IterationConfig found = patched(iterationToJson(given, mkFitToy()).dump());
  EXPECT_EQ(found.search.scoreWindow, INFINITY);
  EXPECT_EQ(found.regions.size(), given.regions.size());
  EXPECT_TRUE(std::ranges::equal(found.windows, given.windows, {}, &LayerWindow::maxQ, &LayerWindow::maxQ));
}

TEST_F(TrackingJson, FaultsOfAnIterationGiveTheLineAndTheNearestName) {
  const auto expect = [&](const std::string& member, int line, const std::string& cause) {
    EXPECT_THAT(refusalOf([&] { patched("{\n" + member + "}"); }),
                AllOf(StartsWith(concat("in.json:", line, ":")), HasSubstr(cause)));
  };
  expect(R"("m_params": {"maxCandPerSeed": 3})", 2, "'maxCandsPerSeed'");
  expect(R"("m_params": {"maxCandsPerSeed": 0})", 2, "at least 1");
  expect(R"("m_params": {"chi2Cut_min": [1]})", 2, "expected a number");
  expect(R"("m_duplicate_cleaner_name": "shared_hit")", 2, "'shared_hits'");
  expect(R"("m_steering_params": {"1": {"m_track_scorer_name": "likelyhood"}})", 2, "'likelihood'");
  expect(R"("m_steering_params": [{"m_layer_plan": [{"m_layer": 28}]}])", 2,
         "names layer 28, but detector 'mkfit-toy' has layers 0 to 27");
  expect(R"("m_steering_params": {"1": {"m_region": 0}})", 1, "m_region 0");
  expect(R"("m_n_regions": 64)", 1, "m_n_regions is 64");
  expect(R"("m_layer_configs": [{"m_select_max_dq": 1}])", 1, "lacks m_layer");
  expect(R"("m_layer_configs": [{"m_layer": 1}, {"m_layer": 1}])", 1, "layer 1 twice");
  expect(R"("m_layer_configs": {"1": {"m_select_min_dphi": 3}})", 1, "m_select_min_dphi");
}

TEST_F(TrackingJson, CorruptTextIsRefusedWithItsPlaceOrIsUsable) {
  const std::string iteration = iterationToJson(toyBarrelIteration(), toyBarrel()).dump();
  const std::string letters = "{}[]\",:-.e0199 n";
  std::mt19937 random{2};
  int refused = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    const bool isDetector = trial % 2 == 0;
    std::string text = isDetector ? twoLayers : iteration;
    const std::size_t position = random() % text.size();
    text[position] = letters[random() % letters.size()];
    const std::string message = refusalOf([&] {
      if (isDetector) {
        check(detectorFromJson(parse(text)));
      } else {
        check(patchIteration(toyBarrelIteration(), parse(text), toyBarrel(), catalogs), toyBarrel());
      }
    });
    if (!message.empty()) {
      ++refused;
      ASSERT_THAT(message, AllOf(StartsWith("in.json:"), Not(HasSubstr("\n")))) << text;
    }
  }
  EXPECT_GT(refused, 1000);
}

}  // namespace
}  // namespace bt

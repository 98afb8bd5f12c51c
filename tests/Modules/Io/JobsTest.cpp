// Whole jobs, through the shipped plugins, jobs and overlays.

#include <gmock/gmock.h>

#include <algorithm>

#include "Bridge/Framework/Job.h"
#include "Bridge/Framework/JobFile.h"
#include "Bridge/Hdf5/EventReader.h"
#include "Bridge/Hdf5/EventWriter.h"
#include "Bridge/MkFit/EventReader.h"
#include "tests/Bridge/FormatSupport/Files.h"
#include "tests/Bridge/FormatSupport/RandomEvents.h"

namespace bt {
namespace {

using test::refusalOf;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* csv = R"({"modules": {"csv": {"type": "TrackCsvWriter"}}})";

class Jobs : public testing::Test {
protected:
  /// The demo with 6 events of 200 particles.
  static Json demo() {
    Json job;
    applyFile(job, "toy_tracking.json");
    applyOverlay(job, R"({"events": 6, "modules": {"gun": {"multiplicity": 200}}})");
    return job;
  }

  /// Finds the tracks in a file of an earlier job.
  Json trackingOf(const std::string& type, const std::string& file) const {
    Json job = parseJson(R"({"setup": {"detector": {"name": "toy-barrel"}}})", {"job", ""});
    job["modules"]["source"] = Json::object({{"type", type}, {"file", folder / file}});
    job["modules"]["tracking"]["type"] = "TrackFinder";
    return job;
  }

  /// Returns the summary's modules.
  Json run(Json job, const std::string& out, const std::vector<std::string>& overlays = {}) const {
    for (const std::string& overlay : overlays) {
      applyOverlay(job, overlay);
    }
    return Job{JobConfig{job}}.run({.out = folder / out}).at("modules");
  }

  static double result(const Json& modules, const std::string& label, const std::string& name) {
    return modules.at(label).at("results").at(name).asDouble();
  }

  Tracks storedTracks(const std::string& out, const std::string& name = "tracking.tracks") const {
    const hdf5::EventReader reader{folder / (out + "/events.h5")};
    Tracks tracks;
    reader.read(name, 0, static_cast<int>(reader.events()), tracks);
    EXPECT_GT(tracks.size(), 150);
    return tracks;
  }

  std::string table(const std::string& out) const {
    std::string text = test::contentsOf(folder / (out + "/tracks.csv"));
    EXPECT_GT(std::ranges::count(text, '\n'), 1500);
    return text;
  }

  test::ScratchFolder folder;
};

TEST_F(Jobs, AJobCutInTwoThroughHdf5GivesTheSameTracks) {
  run(demo(), "whole", {"hdf5.json"});
  run(demo(), "first",
      {"hdf5.json",
       R"({"batch_size": 1, "commit_interval": 0, "modules": {"tracking": null, "validation": null}})"});
  run(trackingOf("Hdf5Source", "first/events.h5"), "second", {"hdf5.json", R"({"batch_size": 4})"});
  EXPECT_EQ(test::difference(storedTracks("whole"), storedTracks("second")), "");
  EXPECT_THAT(hdf5::EventReader{folder / "first/events.h5"}.provenance(), HasSubstr("ParticleGun"));
}

TEST_F(Jobs, FilteredEventsKeepTheirNumbers) {
  run(demo(), "first", {R"({"modules": {"keep": {"type": "Prescale", "every": 2, "offset": 1},
                                        "csv": {"type": "TrackCsvWriter", "input": ["keep", "tracking"]},
                                        "hdf5": {"type": "Hdf5Writer"}}})"});
  EXPECT_THAT(hdf5::EventReader{folder / "first/events.h5"}.eventNumbers(0, 3), ElementsAre(1, 3, 5));
  const std::string inputsOnly = R"({"modules": {"source": {"products": ["hits", "seeds"]}}})";
  run(trackingOf("Hdf5Source", "first/events.h5"), "second", {inputsOnly, csv, "hdf5.json"});
  EXPECT_TRUE(table("second") == table("first"));
  run(trackingOf("Hdf5Source", "second/events.h5"), "third", {inputsOnly, csv, R"({"first_event": 2})"});
  EXPECT_TRUE(table("first").ends_with(table("third").substr(table("third").find("\n5,0,"))));
}

TEST_F(Jobs, StoredProductsOfOneNameAreToldApart) {
  run(demo(), "first",
      {"hdf5.json", R"({"modules": {"validation": null, "refit": {"type": "TrackFitter"}}})"});
  run(trackingOf("Hdf5Source", "first/events.h5"), "second",
      {"hdf5.json", R"({"modules": {"tracking": null}})"});
  EXPECT_EQ(
      test::difference(storedTracks("first", "refit.tracks"), storedTracks("second", "source.refit_tracks")),
      "");
}

TEST_F(Jobs, UnknownStoredTypesAndVersionsAreRefusedUnlessLeftOut) {
  const test::RandomEvents events{1, 1, 5};
  hdf5::EventWriter writer{folder / "odd.h5"};
  writer.append(std::vector<std::uint64_t>{0}, {{{"a.hits", "Hits", 1}, &events.hits},
                                                {{"b.hits", "Hits", 99}, &events.hits},
                                                {{"c.cells", "Cells", 1}, &events.hits}});
  writer.close();
  const auto refusal = [&](const std::string& name) {
    const std::string only = R"({"modules": {"tracking": null, "source": {"products": [")" + name + "\"]}}}";
    return refusalOf([&] { run(trackingOf("Hdf5Source", "odd.h5"), "out", {only}); });
  };
  EXPECT_EQ(refusal("a"), "");
  EXPECT_THAT(refusal("b.hits"), AllOf(HasSubstr("odd.h5"), HasSubstr("version 99 of Hits")));
  EXPECT_THAT(refusal("cells"), HasSubstr("unknown type 'Cells'"));
  EXPECT_THAT(refusal("a.hit"), HasSubstr("'a.hits'"));
}

TEST_F(Jobs, OurMkFitFileGivesTheSameHitsOnTracks) {
  run(demo(), "first", {"mkfit.json", csv, R"({"batch_size": 2, "commit_interval": 0})"});
  const mkfit::EventReader reader{folder / "first/events.bin"};
  EXPECT_EQ(reader.header(), (mkfit::FileHeader{.version = 5, .layers = 10, .sections = 0x0F}));
  run(trackingOf("MkFitSource", "first/events.bin"), "found", {csv});
  run(trackingOf("MkFitSource", "first/events.bin"), "stored",
      {csv, R"({"modules": {"tracking": null, "source": {"tracks": true}}})"});
  EXPECT_TRUE(table("found") == table("first"));
  EXPECT_TRUE(table("stored") == table("first"));
}

TEST_F(Jobs, MkFitFilesMustHaveTheDetectorsLayers) {
  run(demo(), "first",
      {"mkfit.json", R"({"modules": {"mkfit": {"version": 9, "omit": ["tracks", "true_states"]}}})"});
  EXPECT_EQ(mkfit::EventReader{folder / "first/events.bin"}.header(),
            (mkfit::FileHeader{.version = 9, .layers = 10, .sections = 0x0A}));
  const auto refusal = [&](const std::string& overlay) {
    return refusalOf([&] { run(trackingOf("MkFitSource", "first/events.bin"), "second", {overlay}); });
  };
  EXPECT_THAT(refusal(R"({"setup": {"detector": {"name": "mkfit-toy"}}})"),
              HasSubstr("events.bin: has 10 layers, but the detector 'mkfit-toy' has 28"));
  EXPECT_THAT(refusal(R"({"modules": {"source": {"tracks": true}}})"), HasSubstr("holds no tracks"));
}

TEST_F(Jobs, ShippedOverlaysChangeTheTracks) {
  const std::string dense = R"({"events": 1, "modules": {"gun": {"multiplicity": 10000}}})";
  const double efficiency = result(run(demo(), "plain", {dense, "hdf5.json"}), "validation", "efficiency");
  EXPECT_GT(efficiency, 0.95);
  EXPECT_LT(result(run(demo(), "best", {dense, "best_hit.json"}), "validation", "efficiency"), efficiency);

  EXPECT_GT(
      result(run(demo(), "material", {dense, "material.json", "hdf5.json"}), "validation", "efficiency"),
      0.9);
  const auto leastPhiVariance = [&](const std::string& out) {
    return std::ranges::min(storedTracks(out).covariance[5].host());
  };
  EXPECT_GT(leastPhiVariance("material"), leastPhiVariance("plain"));
}

TEST_F(Jobs, TheExampleDetectorAndIterationFindTracks) {
  const std::string configs = BT_CONFIGS_DIR;
  Json job = demo();
  job["setup"]["detector"] = Json::object({{"file", configs + "/detectors/example.json"}});
  job["modules"]["tracking"]["iteration"] = configs + "/iterations/example.json";
  const Json modules = run(job, "out", {R"({"modules": {"gun": {"eta_min": -2.2, "eta_max": 2.2}}})"});
  EXPECT_GT(result(modules, "validation", "efficiency"), 0.97);
}

TEST_F(Jobs, TheFinderAndTheFitterAccountForEverySeed) {
  const Json modules = run(demo(), "out", {R"({"modules": {"validation": null,
      "tracking": {"iteration": {"m_params": {"minHitsQF": 11}}},
      "groups": {"type": "TruthHitGroups"},
      "of_groups": {"type": "TrackFitter", "lists": "hit_groups"},
      "of_seeds": {"type": "TrackFitter", "lists": "seeds"}}})"});
  EXPECT_EQ(result(modules, "tracking", "seeds"), 1200);
  EXPECT_EQ(result(modules, "tracking", "filtered"), 1200);
  EXPECT_EQ(result(modules, "tracking", "tracks"), 0);
  EXPECT_EQ(result(modules, "of_groups", "tracks"), 1200);
  EXPECT_EQ(result(modules, "of_seeds", "tracks") + result(modules, "of_seeds", "failed_fits"), 1200);
}

}  // namespace
}  // namespace bt

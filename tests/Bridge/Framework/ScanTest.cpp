#include "Bridge/Framework/Scan.h"

#include <atomic>
#include <filesystem>

#include "Bridge/Framework/JobFile.h"
#include "Bridge/Framework/ScanTable.h"
#include "tests/Bridge/Framework/TestJobs.h"

namespace bt::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

Json scan(const Json& job, const std::vector<std::string>& axes, const RunOptions& options = {},
          const Hook& hook = {}) {
  return Scan{job, axes, testModules(hook)}.run(options);
}

void expectPointsAsAlone(const Json& job, const Json& result, const Hook& hook = {}) {
  for (const Json& point : result.at("points").elements()) {
    Json alone = job;
    applySetting(alone, "modules.lines=null");
    for (const auto& [key, value] : point.at("values").members()) {
      applySetting(alone, concat(key, "=", value.dump()));
    }
    const Json summary = run(alone, {}, hook);
    EXPECT_EQ(point.at("events"), summary.at("events"));
    ASSERT_EQ(point.at("modules").members().size(), summary.at("modules").members().size());
    for (const auto& [label, module] : summary.at("modules").members()) {
      for (const char* key : {"events", "results"}) {
        EXPECT_EQ(point.at("modules").at(label).at(key).dump(), module.at(key).dump())
            << label << " at " << point.at("values").dump();
      }
    }
  }
}

TEST(Scan, EachPointGivesWhatItGivesAlone) {
  // A module's key, the wiring, the set-up and a top-level key.
  const Json result = scan(usualJob(), {"modules.thirds.of=2,3,7", "modules.thirds.input=hook,numbers",
                                        "setup.scale.factor=2,5", "seed=1,2"});
  ASSERT_EQ(result.at("points").elements().size(), 24U);
  EXPECT_EQ(result.at("passes").elements().size(), 4U);
  EXPECT_EQ(result.at("points").elements()[13].at("values").dump(),
            parseJson(R"({"modules.thirds.of": 3, "modules.thirds.input": "numbers",
                          "setup.scale.factor": 2, "seed": 2})",
                      {})
                .dump());
  expectPointsAsAlone(usualJob(), result);
}

TEST(Scan, ModulesRunOnceForPointsThatShareTheirKeysAndInputs) {
  const Json job =
      usualJob({R"(modules.second={"type": "Multiples", "input": "thirds"})",
                R"(modules.between={"type": "Hook", "input": "thirds"})", "modules.sum.input=second"});
  std::atomic<int> before = 0;
  std::atomic<int> between = 0;
  const Hook hook = [&](Batch& batch) {
    (batch.label() == "hook" ? before : between) += batch.size();
    batch.count(batch.label());  // random streams are keyed by the label
  };
  const Json result = scan(job, {"modules.thirds.of=2,5", "modules.second.of=1,2,3"}, {}, hook);
  EXPECT_EQ(before, 100);
  EXPECT_EQ(between, 100 / 2 + 100 / 5);
  const Json& modules = result.at("points").elements().back().at("modules");
  EXPECT_FALSE(modules.at("doubled").at("varied").asBool());
  EXPECT_TRUE(modules.at("between").at("varied").asBool());
  expectPointsAsAlone(job, result, hook);
}

TEST(Scan, PointsMayAddAndRemoveModules) {
  const Json result = scan(usualJob(), {R"(modules.more=null,{"type": "Sum", "input": ["numbers"]})"});
  expectPointsAsAlone(usualJob(), result);
  EXPECT_THAT(scanCsv(result), HasSubstr(R"csv(,"{""type"":)csv"));
  EXPECT_THAT(scanTable(result), HasSubstr("  -  "));
}

TEST(Scan, SavesARowForEachPointAndNoWritersFile) {
  const TemporaryFolder folder;
  std::string warnings;
  RunOptions options;
  options.out = folder / "out";
  options.onWarning = [&](const std::string& text) { warnings += text; };
  const Json result = scan(usualJob(), {"modules.thirds.of=2,50"}, options);
  EXPECT_EQ(namesIn(options.out), "scan.csv scan.json");
  EXPECT_EQ(warnings, "a scan leaves out the writer 'lines'");
  EXPECT_EQ(readJsonFile(folder / "out/scan.json"), result);
  const std::string csv = contentsOf(folder / "out/scan.csv");
  EXPECT_THAT(csv, StartsWith("point,modules.thirds.of,events,cpu_s,varied_cpu_s,doubled.values,"
                              "thirds.passed,sum.sum\n0,2,100,"));
  // Events 0 and 50 pass; the second has 1 + 2 numbers, each 2 (50 + seed).
  EXPECT_THAT(csv, testing::EndsWith(",2,306\n"));
  EXPECT_THAT(scanTable(result), StartsWith("point  of  passed   sum  "));
  EXPECT_THAT(scanTable(result), Not(HasSubstr("values")));

  EXPECT_NO_THROW(scan(usualJob(), {"modules.thirds.of=3"}, options));
  folder.write("out/scan.json", "{}");
  EXPECT_THAT(refusalOf([&] { scan(usualJob(), {"seed=1"}, options); }), HasSubstr("no scan wrote"));
}

TEST(Scan, RefusesBadAxesBeforeAnyEvent) {
  const auto refusal = [](const std::vector<std::string>& axes) {
    return refusalOf([&] { Scan{usualJob(), axes, testModules()}; });
  };
  EXPECT_THAT(refusal({}), HasSubstr("needs --vary"));
  EXPECT_THAT(refusal({"seed"}), HasSubstr("expected a.b=V1,V2"));
  EXPECT_THAT(refusal({"seed=1,,2"}), HasSubstr("a value is missing"));
  EXPECT_THAT(refusal({"seed=1", "seed=2"}), HasSubstr("varied twice"));
  EXPECT_THAT(refusal({"modules.thirds.off=1,2"}), StartsWith("--vary: modules.thirds: unknown key 'off'"));
  EXPECT_THAT(refusal({"modules.thirds.of=1,two"}), HasSubstr("two"));
  EXPECT_THAT(refusal({"seed=1,2", "modules.numbers.file=-"}), HasSubstr("can be read only once"));
  const std::string eleven = "=1,2,3,4,5,6,7,8,9,10,11";
  EXPECT_THAT(refusal({"seed" + eleven, "events" + eleven, "threads" + eleven}), HasSubstr("limit of 1000"));
}

TEST(Scan, AFailingEventNamesItsPoint) {
  const Json job = usualJob({R"(modules.late={"type": "Hook", "input": "thirds"})"});
  const Hook hook = [](Batch& batch) {
    if (batch.label() == "late" && std::ranges::count(batch.eventNumbers(), 49) > 0) {
      throw Error("unlucky");
    }
  };
  EXPECT_THAT([&] { scan(job, {"modules.thirds.of=2,7"}, {}, hook); },
              testing::ThrowsMessage<EventError>(HasSubstr("'late, point 1' failed in event 49")));
}

TEST(Scan, AStoppedScanKeepsItsRowsSoFar) {
  std::atomic<bool> stop = false;
  RunOptions options;
  options.stop = &stop;
  const Json result = scan(usualJob({"events=100000"}), {"seed=1,2", "modules.thirds.of=2,3"}, options,
                           [&](Batch&) { stop = true; });
  EXPECT_FALSE(result.at("complete").asBool());
  ASSERT_EQ(result.at("points").elements().size(), 2U);
  EXPECT_LT(result.at("points").elements()[0].at("events").asInt(), 100000);
}

}  // namespace
}  // namespace bt::test

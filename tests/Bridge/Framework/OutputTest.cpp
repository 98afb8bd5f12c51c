#include <csignal>
#include <map>
#include <random>

#include "Bridge/Framework/JobFile.h"
#include "Bridge/Framework/Merge.h"
#include "tests/Bridge/Framework/TestJobs.h"

namespace bt::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class JobOutput : public testing::Test {
protected:
  Json runInto(const std::string& name, const std::vector<std::string>& settings = {},
               const Hook& hook = {}) const {
    return run(usualJob(settings), {.out = folder / name}, hook);
  }

  Json merge(std::vector<std::string> names, const std::string& out = "merged") const {
    for (std::string& name : names) {
      name = folder / name;
    }
    return mergeOutputs(names, folder / out, testModules());
  }

  std::map<std::string, std::string> filesOf(const std::string& name) const {
    std::map<std::string, std::string> files;
    for (const auto& entry : fs::directory_iterator{folder / name}) {
      if (entry.is_regular_file()) {
        files[entry.path().filename()] = contentsOf(entry.path());
      }
    }
    return files;
  }

  void expectLikeOneRun(const std::string& name) const {
    EXPECT_EQ(essenceOf(readJsonFile(folder / name + "/summary.json")), essenceOf(runInto("whole")));
    EXPECT_EQ(namesIn(folder / name), "config.json lines.txt manifest.json summary.json sums.txt");
    EXPECT_EQ(filesOf(name)["lines.txt"], filesOf("whole")["lines.txt"]);
    EXPECT_EQ(filesOf(name)["sums.txt"], filesOf("whole")["sums.txt"]);
  }

  TemporaryFolder folder;
};

Hook atEvent(std::uint64_t event, const std::function<void()>& action) {
  return [=](Batch& batch) {
    if (batch.eventNumbers().front() <= event && event <= batch.eventNumbers().back()) {
      action();
    }
  };
}

TEST_F(JobOutput, AnyNumberOfShardsMergesToOneRun) {
  std::mt19937 random{3};
  for (const int count : {1, 3, 7}) {
    std::vector<std::string> names;
    for (int index = 0; index < count; ++index) {
      names.push_back(concat("shard", index));
      runInto(names.back(), {concat("shard=", index, "/", count), concat("batch_size=", 1 + random() % 20),
                             index % 2 == 0 ? "backend=cpu" : "backend=emulated"});
    }
    std::ranges::shuffle(names, random);
    merge(names);
    expectLikeOneRun("merged");
  }
  run(readJsonFile(folder / "merged/config.json"), {.out = folder / "again"});
  expectLikeOneRun("again");
}

TEST_F(JobOutput, RangesMergeInStepsEvenIfEmptyOrMoved) {
  runInto("a", {"events=40"});
  runInto("b", {"first_event=40", "events=0"});
  runInto("c", {"first_event=40", "events=60"});
  merge({"a", "b"}, "ab");
  fs::rename(folder / "ab", folder / "moved");
  merge({"c", "moved"});
  expectLikeOneRun("merged");
}

TEST_F(JobOutput, MergeRefusesWhatDoesNotAddUpToOneJob) {
  runInto("0", {"shard=0/3"});
  runInto("1", {"shard=1/3"});
  runInto("2", {"shard=2/3"});
  runInto("seed", {"shard=2/3", "seed=2"});
  runInto("late", {"first_event=40", "events=5"});
  EXPECT_THAT(refusalOf([&] { merge({"0", "1"}); }), HasSubstr("missing shards: 2/3"));
  EXPECT_THAT(refusalOf([&] { merge({"0", "1", "1", "2"}); }), HasSubstr("overlap from event 34"));
  EXPECT_THAT(refusalOf([&] {
                merge({"0", "1", "seed"});
              }),
              HasSubstr("their jobs differ (seed: 1 against 2)"));
  EXPECT_THAT(refusalOf([&] { merge({"0", "late"}); }), HasSubstr("events 34 to 39 are missing"));
  EXPECT_THAT(refusalOf([&] { merge({"0", "none"}); }), HasSubstr("no finished job is here"));
  EXPECT_THAT(refusalOf([&] { merge({"0", "1", "2"}, "1"); }), HasSubstr("a folder other than the shards'"));
  folder.write("1/lines.txt", "cut");
  EXPECT_THAT(refusalOf([&] { merge({"0", "1", "2"}); }), HasSubstr("lines.txt: the file has changed"));
  EXPECT_FALSE(fs::exists(folder / "merged"));
}

TEST_F(JobOutput, MergeRefusesShardsOfOtherDivisionsThatLeaveEventsOut) {
  runInto("half", {"shard=0/2"});
  runInto("third", {"shard=2/4"});
  runInto("fourth", {"shard=3/4"});
  runInto("other_half", {"shard=1/2"});
  runInto("second", {"shard=1/4"});
  runInto("shorter", {"shard=1/2", "events=99"});
  runInto("lenient", {"shard=1/2", "max_failed_events=3"});
  const auto refusalOfBoth = [&](const char* one, const char* other) {
    return refusalOf([&] { merge({one, other}); });
  };
  EXPECT_THAT(refusalOfBoth("half", "third"), HasSubstr("missing shards: those after 2/4"));
  EXPECT_THAT(refusalOfBoth("second", "other_half"), HasSubstr("missing shards: those before 1/4"));
  EXPECT_THAT(refusalOfBoth("half", "shorter"), HasSubstr("differ (events: "));
  EXPECT_THAT(refusalOfBoth("half", "lenient"), HasSubstr("differ (max_failed_events: "));
  merge({"half", "third", "fourth"});
  expectLikeOneRun("merged");
}

TEST_F(JobOutput, InputsAreComparedByContentsNotByPath) {
  runInto("0", {"shard=0/2", "modules.numbers.file=" + folder.write("here.bin", "same")});
  runInto("1", {"shard=1/2", "modules.numbers.file=" + folder.write("there.bin", "same")});
  runInto("other", {"shard=1/2", "modules.numbers.file=" + folder.write("other.bin", "else")});
  EXPECT_EQ(merge({"0", "1"}).at("events").asInt(), 100);
  EXPECT_THAT(refusalOf([&] { merge({"0", "other"}); }), HasSubstr("differ (modules.numbers.file"));
}

TEST_F(JobOutput, TheRecordRunsAgainAndNoticesAChangedInput) {
  const Json first = runInto("out", {"seed=9", "modules.numbers.file=" + folder.write("in.bin", "old")});
  Json record;
  applyFile(record, folder / "out/config.json");
  std::string warnings;
  const RunOptions options{.out = folder / "out",
                           .onWarning = [&](const std::string& text) { warnings += text; }};
  EXPECT_EQ(essenceOf(run(record, options)), essenceOf(first));
  EXPECT_EQ(warnings, "");
  folder.write("in.bin", "new");
  run(record, options);
  EXPECT_THAT(warnings, HasSubstr("in.bin has changed since the job was recorded"));
}

TEST_F(JobOutput, AStoppedJobLeavesWholeFilesAndResumes) {
  std::atomic<bool> stop = false;
  const Json summary =
      run(usualJob(), {.out = folder / "out", .stop = &stop}, atEvent(20, [&] { stop = true; }));
  EXPECT_FALSE(summary.at("complete").asBool());
  runInto("start", {"events=" + summary.at("events").dump()});
  EXPECT_EQ(filesOf("out")["lines.txt"], filesOf("start")["lines.txt"]);
  EXPECT_THAT(refusalOf([&] { merge({"out"}); }), HasSubstr("run it again with --resume"));
  EXPECT_THAT(refusalOf([&] { run(usualJob({"seed=2"}), {.out = folder / "out", .resume = true}); }),
              HasSubstr("cannot resume, since it holds another job (seed: 1 against 2)"));

  for (int twice = 0; twice < 2; ++twice) {
    run(usualJob({"batch_size=3"}), {.out = folder / "out", .resume = true},
        atEvent(20, [] { ADD_FAILURE(); }));
    expectLikeOneRun("out");
  }
}

TEST(JobOutputDeathTest, AKilledJobResumesFromItsLastCommit) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  // The child runs this test anew, so it learns the folder from its environment.
  const TemporaryFolder folder;
  ::setenv("BT_TEST_FOLDER", (folder / "out").c_str(), 0);
  const std::string out = std::getenv("BT_TEST_FOLDER");
  if (out != folder / "out") {
    fs::remove(folder / "");
  }
  const Json job = usualJob({"commit_interval=0"});
  EXPECT_EXIT(run(job, {.out = out}, atEvent(70, [] { std::raise(SIGKILL); })),
              testing::KilledBySignal(SIGKILL), "");
  ::unsetenv("BT_TEST_FOLDER");
  EXPECT_EQ(namesIn(out), ".parts");

  const Json resumed = run(job, {.out = out, .resume = true}, atEvent(20, [] { ADD_FAILURE(); }));
  EXPECT_EQ(essenceOf(resumed), essenceOf(run(job, {.out = folder / "whole"})));
  EXPECT_EQ(contentsOf(out + "/lines.txt"), contentsOf(folder / "whole/lines.txt"));
  EXPECT_EQ(namesIn(out), namesIn(folder / "whole"));
}

TEST_F(JobOutput, NoFailureTouchesEarlierOutput) {
  runInto("out");
  const auto before = filesOf("out");
  EXPECT_THROW(runInto("out", {"seed=2", "commit_interval=0"}, atEvent(70, [] { throw Error("boom"); })),
               EventError);
  EXPECT_THAT(
      [&] { runInto("out", {"modules.lines.full_disk=true"}); },
      testing::ThrowsMessage<Error>(HasSubstr("module 'lines' failed to write " + folder / "out/lines.txt")));
  EXPECT_THROW(runInto("out", {"setup.scale.factor=0"}), InputError);
  EXPECT_EQ(filesOf("out"), before);
  runInto("out");
  expectLikeOneRun("out");
}

TEST_F(JobOutput, PlacesThatMustNotOrCannotBeWrittenAreRefusedAtOnce) {
  const Hook never = [](Batch& /*batch*/) { ADD_FAILURE(); };
  const auto refusal = [&](const std::string& name, const std::vector<std::string>& settings) {
    return refusalOf([&] { runInto(name, settings, never); });
  };
  folder.write("file", "");
  folder.write("mine/config.json", "{}");
  EXPECT_THAT(refusal("file/out", {}), HasSubstr("cannot write to this output folder"));
  EXPECT_THAT(refusal("mine", {}), HasSubstr("no job wrote this file"));
  EXPECT_THAT(refusal("out", {"modules.lines.file=" + folder / "no/x"}), HasSubstr("no/x: cannot write it"));
  EXPECT_THAT(refusal("out", {"modules.lines.file=" + folder / "mine"}), HasSubstr("it is a folder"));
  EXPECT_THAT(refusal("out", {"modules.more.type=Lines"}), HasSubstr("write this file twice"));
  EXPECT_THAT(refusal("out", {"modules.numbers.file=" + folder.write("out/lines.txt", "")}),
              HasSubstr("overwrite this input"));
  runInto("busy", {}, atEvent(0, [&] {
            EXPECT_THAT(refusal("busy", {"threads=1"}), HasSubstr("another job is writing"));
          }));
}

TEST_F(JobOutput, AWriterWithItsOwnPathWorksWithAndWithoutAFolder) {
  runInto("whole");
  const std::string lines = filesOf("whole")["lines.txt"];
  const std::string setting = "modules.lines.file=" + folder.write("own/x.txt", "earlier");
  EXPECT_THROW(run(usualJob({setting}), {}, atEvent(70, [] { throw Error("boom"); })), EventError);
  EXPECT_EQ(filesOf("own")["x.txt"], "earlier");
  run(usualJob({setting}));
  EXPECT_EQ(filesOf("own")["x.txt"], lines);
  EXPECT_EQ(namesIn(folder / "own"), "x.txt");

  runInto("0", {setting, "shard=0/2"});
  runInto("1", {setting, "shard=1/2"});
  merge({"0", "1"});
  EXPECT_EQ(filesOf("merged")["x.txt"], lines);
}

TEST_F(JobOutput, AWriterThatNoEventReachesStillMakesItsFile) {
  runInto("out", {"first_event=1", "events=2"});
  EXPECT_EQ(filesOf("out").at("lines.txt"), "");
}

}  // namespace
}  // namespace bt::test

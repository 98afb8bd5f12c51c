#include <condition_variable>
#include <ctime>
#include <future>
#include <mutex>
#include <set>
#include <thread>

#include "tests/Bridge/Framework/TestJobs.h"

namespace bt::test {
namespace {

using testing::HasSubstr;

/// Holds each caller until `count` have come. Without real concurrency it gives up after a long while.
class Meeting {
public:
  explicit Meeting(int count) : missing_{count} {}

  void attend() {
    std::unique_lock lock{mutex_};
    --missing_;
    changed_.notify_all();
    if (!changed_.wait_for(lock, std::chrono::seconds{60}, [&] { return missing_ <= 0; })) {
      missing_ = 0;
      ADD_FAILURE() << "the calls did not run at once";
    }
  }

private:
  std::mutex mutex_;
  std::condition_variable changed_;
  int missing_;
};

/// What the usual job's analyser adds for one event, worked out from the definition of Numbers.
std::int64_t sumOfEvent(std::int64_t event) {
  const std::int64_t rows = event % 4;
  return 2 * (event + 1) * rows * (rows + 1) / 2;
}

std::int64_t sumOfMultiples(int step) {
  std::int64_t sum = 0;
  for (int event = 0; event < 100; event += step) {
    sum += sumOfEvent(event);
  }
  return sum;
}

Hook failingIn(const std::set<std::uint64_t>& events) {
  return [events](Batch& batch) {
    for (const std::uint64_t event : batch.eventNumbers()) {
      if (events.contains(event)) {
        throw std::runtime_error("boom");
      }
    }
  };
}

std::string graphOf(const std::vector<std::string>& settings) {
  return Job{JobConfig{usualJob(settings), testModules()}}.graphText();
}

TEST(Graph, APortReadsTheNearestProductUpstreamOfItsInput) {
  EXPECT_THAT(graphOf({}), HasSubstr("filtered by thirds\n  reads groups <- doubled.to (HitGroups)\n"));
  EXPECT_THAT(graphOf({"modules.sum.input=[\"thirds\", \"numbers\"]"}),
              HasSubstr("groups <- numbers.numbers"));
  EXPECT_THAT(graphOf({"modules.sum.input={\"groups\": \"numbers.numbers\"}"}),
              HasSubstr("groups <- numbers.numbers"));
}

TEST(Graph, BadInputsAreRefusedBeforeTheFirstEvent) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"modules.numbers=null",
       "job.json:3: modules.doubled: the port 'from' needs HitGroups, which no other"},
      {"modules.sum.input=third", "unknown input 'third'; did you mean 'thirds'?"},
      {"modules.sum.input=null", "could read 'numbers.numbers' or 'doubled.to'"},
      {"modules.doubled.input=thirds", "cycle: doubled needs thirds needs hook needs doubled"},
      {"modules.hook.input=hook", "cycle: hook needs hook"},
      {"modules.sum.input=lines", "the writer 'lines' cannot be an input"},
      {"modules.sum.input=3", "expected a module's label, not 3"},
      {"modules.sum.input.group=numbers", "unknown port 'group'; did you mean 'groups'?"},
      {"modules.numbers.input=hook", "a source takes no input"},
      {"setup.scale.factor=0", "--set: setup.scale: nothing would be left"},
  };
  for (const auto& entry : cases) {
    EXPECT_THAT(refusalOf([&] { graphOf({entry.first}); }), HasSubstr(entry.second));
  }
}

struct Table {
  static constexpr const char* setupName = "table";
  struct Config {
    int size = 5;

    void describe(Schema& schema) { schema.field("size", size, ""); }
  };

  Table(const Config& /*config*/, Setup& /*setup*/) {}
};

/// Asks twice for the table, and forgets to put its product.
struct Forgetful final : Module {
  using Config = Table::Config;

  Forgetful(const Config& /*config*/, Ports& ports, Setup& setup) {
    EXPECT_EQ(&setup.get<Table>(), &setup.get<Table>());
    ports.writes("hits", "Hits");
  }

  void process(Batch& /*batch*/) const override {}
};

Job forgetfulJob() {
  return Job{
      JobConfig{jobOf(R"({"events": 1, "setup": {"scale": {"factor": 0}}, "modules": {"m": {"type": "M"}}})"),
                [](Registry& registry) {
                  testModules()(registry);
                  registry.addModule<Forgetful>("M", "");
                }}};
}

TEST(SetupItems, AreBuiltOnceAndOnlyOnDemand) {
  // Building `scale` would throw.
  EXPECT_EQ(forgetfulJob().config().resolved().at("setup").dump(),
            R"({"scale": {"factor": 0}, "table": {"size": 5}})");
}

TEST(Failures, AProductThatWasNotPutIsTheModulesFault) {
  EXPECT_THAT(
      [] { forgetfulJob().run(); },
      testing::ThrowsMessage<EventError>("module 'm' failed in event 0: it did not put its product 'hits'"));
}

TEST(Scheduler, ResultsDoNotDependOnThreadsBatchesOrBackend) {
  const TemporaryFolder folder;
  const Json reference = run(usualJob({"threads=1", "batch_size=null"}), {.out = folder / "reference"});
  EXPECT_EQ(resultOf(reference, "sum", "sum").asInt(), sumOfMultiples(3));
  for (const char* threads : {"threads=1", "threads=2", "threads=64"}) {
    for (const char* other :
         {"batch_size=1", "batch_size=7", "backend=scalar", "backend=emulated", "commit_interval=0"}) {
      EXPECT_EQ(essenceOf(run(usualJob({threads, other}), {.out = folder / "out"})), essenceOf(reference));
      EXPECT_EQ(contentsOf(folder / "out/lines.txt"), contentsOf(folder / "reference/lines.txt"));
    }
  }
}

TEST(Scheduler, TheDigestNoticesValuesAndEventNumbers) {
  std::set<std::string> digests;
  // Events 1000 apart hold the same values.
  for (const char* setting : {"seed=1", "seed=2", "events=99", "first_event=1000", "setup.scale.factor=3"}) {
    EXPECT_TRUE(digests.insert(run(usualJob({setting})).at("digest").asString()).second) << setting;
  }
}

TEST(Scheduler, AnEventIsTheSameAloneAndKeepsIts64BitNumber) {
  const TemporaryFolder folder;
  EXPECT_EQ(resultOf(run(usualJob({"first_event=51", "events=1"})), "sum", "sum").asInt(), sumOfEvent(51));
  run(usualJob({"first_event=18446744073709551610", "events=5"}), {.out = folder / "out"});
  EXPECT_EQ(contentsOf(folder / "out/lines.txt"), "18446744073709551612 numbers=0 doubled=0\n");
  EXPECT_THAT(refusalOf([] { run(usualJob({"first_event=18446744073709551610"})); }),
              HasSubstr("below 2^64"));
}

TEST(Scheduler, AJobMakesExactlyTheEventsAskedForOrSaysWhyNot) {
  EXPECT_EQ(run(usualJob({"events=0"})).at("events").asInt(), 0);
  EXPECT_EQ(
      run(usualJob({"events=null", "modules.numbers.available=37", "first_event=7"})).at("events").asInt(),
      30);
  EXPECT_THAT(refusalOf([] { run(usualJob({"modules.numbers.available=99"})); }),
              HasSubstr("needs 100 events from event 0 on, but the source 'numbers' has 99"));
  EXPECT_THAT(refusalOf([] { run(usualJob({"events=null"})); }), HasSubstr("give --events"));
}

TEST(Scheduler, TakesTheSmallestBatchSizeThatAModuleNames) {
  const Json job = jobOf(R"({"events": 9, "modules": {"hook": {"type": "Hook"},
      "a": {"type": "Numbers", "batch_size": 500}, "b": {"type": "Numbers", "batch_size": 3}}})");
  EXPECT_EQ(run(job, {}, [](Batch& batch) { EXPECT_EQ(batch.size(), 3); }).at("batch_size").asInt(), 3);
}

TEST(Filters, ChainAndLeaveOtherBranchesWhole) {
  const TemporaryFolder folder;
  const Json summary = run(usualJob({R"(modules.fifths={"type": "Multiples", "of": 5, "input": "thirds"})",
                                     R"(modules.rare={"type": "Sum", "input": "fifths"})",
                                     R"(modules.all={"type": "Sum", "input": "doubled"})", "events=100"}),
                           {.out = folder / "out"});
  EXPECT_EQ(resultOf(summary, "fifths", "passed").asInt(), 7);
  EXPECT_EQ(summary.at("modules").at("fifths").at("events").asInt(), 34);
  EXPECT_EQ(
      contentsOf(folder / "out/sums.txt"),
      concat("sum ", sumOfMultiples(3), "\nrare ", sumOfMultiples(15), "\nall ", sumOfMultiples(1), "\n"));
  EXPECT_THAT(contentsOf(folder / "out/lines.txt"),
              testing::StartsWith("0 numbers=0 doubled=0\n15 numbers=3 doubled=3\n30 "));
}

TEST(Scheduler, RunsSixtyFourBatchesOnRealThreads) {
  Meeting meeting{64};
  run(usualJob({"threads=64", "batch_size=1"}), {}, [&](Batch& /*batch*/) { meeting.attend(); });
}

TEST(Scheduler, RunsIndependentModulesAndInnerLoopsAtOnce) {
  Meeting meeting{4};
  run(jobOf(R"({"events": 1, "threads": 4, "modules": {"a": {"type": "Hook"}, "b": {"type": "Hook"}}})"), {},
      [&](Batch& batch) { batch.queue().executor().forEach(2, [&](int /*index*/) { meeting.attend(); }); });
}

TEST(Scheduler, BoundsTheBatchesInFlight) {
  std::atomic<std::uint64_t> latest = 0;
  run(usualJob({"threads=8", "batch_size=1", "batches_in_flight=3"}), {}, [&](Batch& batch) {
    if (batch.eventNumbers()[0] == 0) {
      std::this_thread::sleep_for(std::chrono::milliseconds{50});
      EXPECT_LE(latest, 2);
    } else {
      latest = batch.eventNumbers()[0];
    }
  });
}

TEST(Scheduler, AModuleThatWaitsFreesItsThread) {
  Executor::Callback wake;
  std::vector<int> order;
  run(usualJob({"threads=1", "events=2", "batch_size=1"}), {}, [&](Batch& batch) {
    if (!wake) {
      batch.queue().executor().await([&](Executor::Callback done) { wake = std::move(done); });
      order.push_back(1);
    } else {
      order.push_back(2);
      std::thread{wake}.join();
    }
  });
  EXPECT_THAT(order, testing::ElementsAre(2, 1));
}

double threadCpuSeconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

TEST(Scheduler, ChargesNestedLoopsToTheirOwnModule) {
  const Json job = jobOf(R"({"events": 8, "batch_size": 1, "threads": 4, "modules":
      {"busy": {"type": "Hook"}, "idle": {"type": "Hook"}}})");
  const Json summary = run(job, {}, [](Batch& batch) {
    const double seconds = batch.label() == "busy" ? 0.002 : 0;
    const Executor& executor = batch.queue().executor();
    executor.forEach(3, [&](int /*outer*/) {
      executor.forEach(4, [&](int /*inner*/) {
        for (const double start = threadCpuSeconds(); threadCpuSeconds() - start < seconds;) {
        }
      });
    });
  });
  // These are CPU times, which other load does not change. Counting a nested loop twice would double them.
  const double burnt = 8 * 3 * 4 * 0.002;
  EXPECT_THAT(summary.at("modules").at("busy").at("cpu_s").asDouble(),
              testing::AllOf(testing::Ge(burnt), testing::Lt(1.5 * burnt)));
  EXPECT_LT(summary.at("modules").at("idle").at("cpu_s").asDouble(), 0.25 * burnt);
}

TEST(Scheduler, TwoJobsRunSideBySide) {
  const std::string first = essenceOf(run(usualJob({"seed=5"})));
  const std::string second = essenceOf(run(usualJob({"seed=6"})));
  Meeting meeting{2};
  const auto start = [&](const std::string& seed) {
    return std::async(std::launch::async, [&meeting, seed] {
      return essenceOf(run(usualJob({seed, "threads=1"}), {}, [&](Batch& /*batch*/) { meeting.attend(); }));
    });
  };
  auto one = start("seed=5");
  auto other = start("seed=6");
  EXPECT_EQ(one.get(), first);
  EXPECT_EQ(other.get(), second);
}

TEST(Failures, TheFirstFailingEventIsNamedWithItsModule) {
  for (const char* setting : {"batch_size=1", "batch_size=100", "threads=16"}) {
    try {
      run(usualJob({setting}), {}, [](Batch& batch) {
        batch.queue().executor().forEach(2, [&](int /*index*/) { failingIn({42, 43, 77})(batch); });
      });
      ADD_FAILURE();
    } catch (const EventError& error) {
      EXPECT_STREQ(error.what(), "module 'hook' failed in event 42: boom");
      EXPECT_EQ(error.event(), 42);
      EXPECT_FALSE(error.badInput());
    }
  }
}

TEST(Failures, FailingEventsAreSkippedAndCountedWithoutLosingTheirBatch) {
  const Json summary = run(usualJob({"max_failed_events=2"}), {}, failingIn({42, 45}));
  EXPECT_EQ(summary.at("first_failed_events").dump(), "[42, 45]");
  EXPECT_EQ(summary.at("modules").at("numbers").at("events").asInt(), 98);
  EXPECT_EQ(resultOf(summary, "sum", "sum").asInt(), sumOfMultiples(3) - sumOfEvent(42) - sumOfEvent(45));
  EXPECT_EQ(essenceOf(run(usualJob({"max_failed_events=2", "batch_size=1"}), {}, failingIn({42, 45}))),
            essenceOf(summary));
  EXPECT_THROW(run(usualJob({"max_failed_events=1"}), {}, failingIn({42, 45})), EventError);
}

TEST(Summary, RepeatedWarningsAreShownOnceAndCounted) {
  std::vector<std::string> shown;
  const Json summary = run(usualJob({"modules.lines=null"}),
                           {.onWarning = [&](const std::string& text) { shown.push_back(text); }},
                           [](Batch& batch) { batch.warn("odd", batch.size()); });
  EXPECT_THAT(shown, testing::ElementsAre("module 'hook': odd"));
  EXPECT_EQ(summary.at("modules").at("hook").at("warnings").dump(), R"({"odd": 100})");
}

TEST(Summary, NamesWorkThatRanOnTheHostUnderADeviceBackend) {
  const Json modules = run(usualJob({"backend=emulated"}), {}, [](Batch& batch) {
                         batch.queue().noteHostFallback("scorer");
                       }).at("modules");
  EXPECT_EQ(modules.at("hook").at("host_fallbacks").dump(), R"(["scorer"])");
  EXPECT_EQ(modules.at("doubled").at("host_fallbacks").dump(), R"(["all of its work"])");
  EXPECT_EQ(modules.at("numbers").at("copies").asInt(), 13);  // one upload for each batch
}

}  // namespace
}  // namespace bt::test

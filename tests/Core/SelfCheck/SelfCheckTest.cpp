#include <gmock/gmock.h>

#include <sstream>

#include "Core/Base/Error.h"
#include "Core/SelfCheck/Comparison.h"
#include "Core/SelfCheck/SelfCheck.h"
#include "Core/SelfCheck/Stages.h"

namespace bt {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

constexpr int particles = 101;

StageOutput runOn(const Device& device, const Stage& stage) {
  Queue queue{device};
  StageOutput output = stage.run(queue);
  queue.finish();
  return output;
}

QueueStatistics statisticsOf(const Device& device, const Stage& stage) {
  Queue queue{device};
  stage.run(queue);
  return queue.statistics();
}

TEST(Stages, EveryBackendGivesTheBitsOfScalar) {
  const Device scalar{{.backend = "scalar"}};
  for (const Stage& stage : selfCheckStages(3, particles)) {
    const StageOutput expected = runOn(scalar, stage);
    EXPECT_GT(expected.rows(), 2 * particles) << stage.name << " makes too little to compare";
    for (const DeviceOptions& options : devicesPresent(0)) {
      EXPECT_EQ(runOn(Device{options}, stage).differenceFrom(expected), "")
          << stage.name << " on " << options.backend << " " << options.instructionSet;
    }
  }
}

TEST(Stages, EveryLaunchHasACompiledCudaKernel) {
  if (compiledKernels("cuda").empty()) {
    GTEST_SKIP() << "this build has no CUDA kernels";
  }
  for (const Stage& stage : selfCheckStages(1, particles)) {
    const Device emulated{{.backend = "emulated"}};
    runOn(emulated, stage);
    EXPECT_THAT(emulated.launchedKernels(), testing::Not(IsEmpty())) << stage.name;
    EXPECT_THAT(kernelsWithoutCudaTwin(emulated), IsEmpty()) << stage.name;
  }
}

// A search reads a few counters at each layer, and a larger batch may hold a track that goes a layer further:
// hence the margin. One copy for each event would add 38. The generator's stages read a few in each wave, and
// the rarest of many events sets the number of waves.
TEST(Stages, CopiesDoNotGrowWithTheEventsInABatch) {
  const Device emulated{{.backend = "emulated"}};
  const std::vector<Stage> small = selfCheckStages(2, particles);
  const std::vector<Stage> large = selfCheckStages(40, particles);
  for (std::size_t i = 0; i < small.size(); ++i) {
    const QueueStatistics few = statisticsOf(emulated, small[i]);
    const QueueStatistics many = statisticsOf(emulated, large[i]);
    const std::int64_t margin = large[i].runsInRounds ? 2 * few.copies : 8 + large[i].smallEvents / 5;
    EXPECT_LE(many.copies, few.copies + margin) << small[i].name;
    EXPECT_THAT(many.hostFallbacks, IsEmpty()) << small[i].name;
  }
}

TEST(Stages, OnceTheInputsAreOnTheDeviceOnlyCountersAreCopied) {
  const Device emulated{{.backend = "emulated"}};
  for (const Stage& stage : selfCheckStages(2, 10 * particles)) {
    if (stage.name != "primitives") {  // which finishes its work on the host
      runOn(emulated, stage);
      const QueueStatistics statistics = statisticsOf(emulated, stage);
      // A byte for each particle, or for a generator each event's number and the histograms' bins.
      const std::int64_t counters = stage.runsInRounds ? 64 * statistics.copies : 0;
      EXPECT_LT(statistics.copiedBytes, 10 * particles * 2 + 40 * stage.smallEvents + counters) << stage.name;
    }
  }
}

std::string comparisonOf(const Stage::Run& run, int expectedFailures) {
  std::ostringstream out;
  const std::vector<Device> devices{Device{{.backend = "scalar"}}, Device{{.backend = "cpu"}}};
  EXPECT_EQ(compareStages(out, {{"faulty", run}}, devices), expectedFailures);
  return out.str();
}

TEST(Comparison, NamesTheFirstValueThatDiffersInAnyBit) {
  const auto signedZero = [](Queue& queue) {
    StageOutput output;
    output.addColumn<float>("x", {1, 2, queue.device().backend() == Backend::cpu ? -0.0F : 0.0F});
    return output;
  };
  EXPECT_THAT(comparisonOf(signedZero, 1), HasSubstr("FAILED: x differs at row 2"));
}

TEST(Comparison, CatchesAStageThatDiffersFromItsOwnFirstRun) {
  int runs = 0;
  const auto growing = [&](Queue&) {
    StageOutput output;
    output.addColumn<int>("x", std::vector<int>(++runs));
    return output;
  };
  EXPECT_THAT(comparisonOf(growing, 2), HasSubstr("x has 2 rows instead of 1"));
}

TEST(Comparison, ReportsAnExceptionAsAFailure) {
  const auto throwing = [](Queue&) -> StageOutput { throw Error("out of memory"); };
  EXPECT_THAT(comparisonOf(throwing, 1), HasSubstr("FAILED: out of memory"));
}

TEST(SelfCheck, SaysThatNoGpuRanAndFailsOnlyIfOneIsRequired) {
  SelfCheckOptions options{.events = 1, .particlesPerEvent = 17, .device = 1000};
  std::ostringstream lenient;
  EXPECT_EQ(runSelfCheck(lenient, options), 0) << lenient.str();
  EXPECT_THAT(lenient.str(), HasSubstr("No GPU ran: "));

  options.requireGpu = true;
  std::ostringstream strict;
  EXPECT_EQ(runSelfCheck(strict, options), 1);
  EXPECT_THAT(strict.str(), HasSubstr("FAILED: no GPU ran: "));
}

}  // namespace
}  // namespace bt

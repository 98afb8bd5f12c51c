#include <gmock/gmock.h>

#include <cmath>
#include <future>
#include <numeric>

#include "Bridge/Offload/Engine.h"
#include "Core/Base/Error.h"
#include "Core/Material/StandardMaterials.h"

namespace bt::offload {
namespace {

using testing::HasSubstr;
using transport::HandedTrack;
using transport::HandoverTransport;
using transport::ReportedStep;
using transport::ReturnedTrack;

/// A sensitive block of argon, 100 mm wide, which is the region `block`. A plate of lead lies across its
/// middle.
geo::Geometry block(const std::string& filling = "G4_lAr", const std::string& plate = "G4_Pb") {
  geo::Description made;
  made.materials = {findStandardMaterial(filling).value(), findStandardMaterial(plate).value()};
  made.solids = {
      {"world", geo::Box{{99, 99, 99}}}, {"block", geo::Box{{50, 50, 50}}}, {"plate", geo::Box{{5, 50, 50}}}};
  made.regions = {{"block"}};
  made.volumes = {{.name = "world", .solid = 0, .material = 0, .daughters = {{"block", 1}}},
                  {.name = "block",
                   .solid = 1,
                   .material = 0,
                   .daughters = {{"plate", 2}},
                   .region = 0,
                   .sensitiveDetector = "any"},
                  {.name = "plate", .solid = 2, .material = 1, .sensitiveDetector = "any"}};
  return geo::Geometry{made, {"block"}};
}

HandedTrack shot(int pdgId, float energy, std::uint64_t seed) {
  return {{{-49.999, 0, 0}, 3, {1, 0, 0}, energy}, seed, pdgId};
}

struct Outcome {
  std::vector<ReportedStep> steps;
  std::vector<ReturnedTrack> returns;

  std::vector<double> figures() const {
    std::vector<double> all;
    for (const ReportedStep& step : steps) {
      all.insert(all.end(), {1.0 * step.lineage.ancestor, step.deposit, step.after.position.y});
    }
    for (const ReturnedTrack& track : returns) {
      all.insert(all.end(), {1.0 * track.lineage.ancestor, track.point.energy, track.point.time});
    }
    return all;
  }
};

Outcome takeBack(OffloadedEvent& event) {
  Outcome outcome;
  for (const Share& share : event.takeBack()) {
    outcome.steps.insert(outcome.steps.end(), share.steps.begin(), share.steps.end());
    outcome.returns.insert(outcome.returns.end(), share.returns.begin(), share.returns.end());
  }
  return outcome;
}

Outcome runEvent(Engine& engine, int number) {
  OffloadedEvent event{engine};
  for (int index = 0; index < 9; ++index) {
    EXPECT_EQ(event.submit(shot(index % 3 == 0   ? 22
                                : index % 3 == 1 ? 11
                                                 : -11,
                                0.03F, 100 * number + index)),
              index);
  }
  return takeBack(event);
}

TEST(Engine, EachAncestorsEnergyComesBackInStepsAndTracks) {
  const geo::Geometry geometry = block();
  const HandoverTransport transport{geometry, {}, {}, {}};
  Engine engine{transport, {}};
  const Outcome outcome = runEvent(engine, 0);
  const auto available = [](int pdgId, double energy) {
    return energy + (pdgId == -11 ? 2 * 0.51099895e-3 : 0);
  };
  std::vector<double> found(9);
  for (const ReportedStep& step : outcome.steps) {
    found.at(step.lineage.ancestor) += step.deposit;
    EXPECT_GE(step.after.time, step.before.time);
    EXPECT_GE(step.before.time, 3);
    EXPECT_EQ(std::abs(step.before.position.x) < 5, geometry.pathOf(step.cell) == "world/block#0/plate#0");
    if (step.pdgId != 22 && step.length > 0) {
      EXPECT_EQ(step.before.energy - step.deposit, step.after.energy);
    }
  }
  ASSERT_GT(outcome.returns.size(), 5);
  for (const auto& [lineage, point, cell, pdgId, reacts] : outcome.returns) {
    found.at(lineage.ancestor) += available(pdgId, point.energy);
    EXPECT_FALSE(reacts || transport.accepts({point, 0, pdgId}));
    EXPECT_NEAR(
        std::max({std::abs(point.position.x), std::abs(point.position.y), std::abs(point.position.z)}), 50,
        1e-3);
  }
  for (int index = 0; index < 9; ++index) {
    EXPECT_NEAR(found[index], available(index % 3 == 2 ? -11 : 11, 0.03), 1e-8);
  }
  const transport::HandoverSums sums = engine.totals().sums;
  EXPECT_NEAR(sums.deposited + sums.returned, sums.handed, 1e-12);
}

TEST(Engine, AnEventGetsTheSameWhateverTheThreadsBuffersAndBackend) {
  const geo::Geometry geometry = block();
  const HandoverTransport transport{
      geometry, {{0, 1, 2}}, {.slots = 50}, [](int, int, double) { return 1e-3; }};
  constexpr int events = 6;
  std::vector<std::vector<double>> expected;
  expected.reserve(events);
  for (int number = 0; number < events; ++number) {
    Engine alone{transport, {.device = {.backend = "scalar"}}};
    expected.push_back(runEvent(alone, number).figures());
  }
  EXPECT_NE(expected[0], expected[1]);
  for (const OffloadConfig& config :
       {OffloadConfig{.device = {"cpu"}, .trackBuffer = 1},
        OffloadConfig{.device = {"cpu"}, .trackBuffer = 40, .hitBuffer = 100, .flushThreshold = 0.1},
        OffloadConfig{.device = {"emulated"}, .trackBuffer = 20, .hitBuffer = 1, .flushThreshold = 1}}) {
    Engine engine{transport, config};
    std::vector<std::future<Outcome>> outcomes;
    outcomes.reserve(events);
    for (int number = 0; number < events; ++number) {
      outcomes.push_back(std::async(std::launch::async, runEvent, std::ref(engine), number));
    }
    for (int number = 0; number < events; ++number) {
      EXPECT_EQ(outcomes[number].get().figures(), expected[number]) << config.trackBuffer;
    }
    EXPECT_EQ(engine.totals().sums.hitFlushes > 0, config.hitBuffer <= 100);
  }
}

TEST(Engine, EventsShareBatchesAndOneThatEndsLeavesNothing) {
  const geo::Geometry geometry = block();
  const HandoverTransport transport{geometry, {}, {}, {}};
  Engine engine{transport, {.device = {"cpu"}}};
  const std::vector<double> expected = runEvent(engine, 1).figures();
  OffloadedEvent other{engine};
  other.submit(shot(11, 0.02F, 7));
  OffloadedEvent{engine}.submit(shot(11, 0.02F, 8));
  EXPECT_EQ(runEvent(engine, 1).figures(), expected);
  EXPECT_EQ(engine.totals().sharedBatches, 1);
  EXPECT_THAT(takeBack(other).steps, testing::Not(testing::IsEmpty()));
  EXPECT_THAT(takeBack(other).steps, testing::IsEmpty());
  EXPECT_EQ(engine.totals().batches, 2);
  EXPECT_EQ(engine.totals().handedTracks, 19);
}

TEST(Engine, ADeviceStartsAtTheThresholdWithoutBeingAsked) {
  const geo::Geometry geometry = block();
  const HandoverTransport transport{geometry, {}, {}, {}};
  Engine engine{transport, {.device = {"emulated"}, .trackBuffer = 4, .flushThreshold = 0.5}};
  OffloadedEvent event{engine};
  // A full buffer holds the thread up until the device has taken tracks from it, and the second time
  // finished.
  for (int index = 0; index < 9; ++index) {
    event.submit(shot(11, 0.002F, index));
  }
  EXPECT_GE(engine.totals().handedTracks, 2);
}

// In vacuum nothing else happens, so a share 1 - exp(-rate * length) reacts.
TEST(HandoverTransport, NuclearReactionsComeAtTheirRatesInEachMaterial) {
  const geo::Geometry geometry = block("G4_Galactic", "G4_Galactic");
  const auto rate = [](int pdgId, int material, double energy) {
    return (energy < 0.01 || pdgId == -11 ? 0 : 1e-3) * (material == 1 ? 5 : 0.5);
  };
  const HandoverTransport transport{geometry, {}, {}, rate};
  Queue queue{Device{}};
  constexpr int count = 20'000;
  for (const auto& [pdgId, energy, reacts] :
       {std::tuple{22, 1.0F, true}, {11, 1.0F, true}, {-11, 1.0F, false}, {22, 0.009F, false}}) {
    std::vector<HandedTrack> tracks;
    tracks.reserve(count);
    for (int index = 0; index < count; ++index) {
      tracks.push_back(shot(pdgId, energy, index));
    }
    double inPlate = 0;
    double around = 0;
    for (const ReturnedTrack& track : transport.run(queue, tracks, 1000).returns) {
      (std::abs(track.point.position.x) < 5 ? inPlate : around) += track.reacts ? 1 : 0;
    }
    const double side = 1 - std::exp(-45 * 0.5e-3);
    const double plate = (1 - side) * (1 - std::exp(-10 * 5e-3));
    const double tolerance = 4 * std::sqrt(count * plate);
    EXPECT_NEAR(inPlate, reacts ? count * plate : 0, reacts ? tolerance : 0) << pdgId;
    EXPECT_NEAR(around, reacts ? count * side * (2 - side - plate) : 0, reacts ? tolerance : 0) << pdgId;
  }
}

TEST(HandoverTransport, AcceptsOnlyWhatItCanFollow) {
  const geo::Geometry geometry = block();
  const HandoverTransport transport{geometry, {}, {}, {}};
  EXPECT_TRUE(transport.accepts(shot(11, 1, 0)));
  for (const HandedTrack& track : {shot(13, 1, 0), shot(11, 0, 0), shot(22, 2e4F, 0), shot(22, NAN, 0),
                                   HandedTrack{{{60, 0, 0}, 0, {1, 0, 0}, 1}, 0, 11},
                                   HandedTrack{{{200, 0, 0}, 0, {1, 0, 0}, 1}, 0, 11}}) {
    EXPECT_FALSE(transport.accepts(track));
  }
}

TEST(OffloadConfig, ReadsTheSampleOfFormat1) {
  const OffloadConfig config = readOffloadConfig(BT_SAMPLES "/offload-1.json");
  EXPECT_EQ(config.regions, std::vector<std::string>{"Calorimeter"});
  EXPECT_EQ(config.trackBuffer, 500);
  EXPECT_EQ(config.flushThreshold, 0.25);
}

TEST(OffloadConfig, ReadsTextAndNamesItsFaults) {
  const OffloadConfig config =
      readOffloadConfig(R"({"regions": ["a"], "slots": 7, /* half */ "flush_threshold": 0.5,})");
  EXPECT_EQ(config.regions, std::vector<std::string>{"a"});
  EXPECT_EQ(config.transport.slots, 7);
  for (const auto& [text, words] :
       {std::pair{R"({"slots": 7})", "regions"},
        {R"({"regions": []})", "at least one"},
        {R"({"regions": ["a"], "flush_treshold": 1})", "did you mean 'flush_threshold'"},
        {R"({"regions": ["a"], "flush_threshold": 0})", "flush_threshold"},
        {R"({"a_later_key": 1, "format": 99})", "format 99 is unknown"},
        {"absent.json", "absent.json"}}) {
    const std::string given = text;
    EXPECT_THAT([&] { readOffloadConfig(given); }, testing::ThrowsMessage<InputError>(HasSubstr(words)));
  }
}

}  // namespace
}  // namespace bt::offload

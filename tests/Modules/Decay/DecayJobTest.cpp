#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "Bridge/Framework/Job.h"
#include "Core/Data/ParticleSpans.h"

namespace bt {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// Each event has a D0 and a particle that no table knows.
struct TwoParticles final : Module {
  struct Config {
    void describe(Schema& /*schema*/) {}
  };

  TwoParticles(const Config& /*config*/, Ports& ports) : particles{ports.writes<Particles>("particles")} {}

  void process(Batch& batch) const override {
    const int events = static_cast<int>(batch.eventNumbers().size());
    Queue host{Device{{.backend = "scalar"}}};
    Particles made;
    const detail::ParticlesOut rows = detail::resetParticles(host, made, std::int64_t{2} * events);
    std::vector<int> offsets{0};
    for (int event = 0; event < events; ++event) {
      rows.set(2 * event, {.pdgId = 421, .pz = 5, .mass = 1.86484});
      rows.set(2 * event + 1, {.pdgId = 1000022, .mass = 100});
      offsets.push_back(2 * event + 2);
    }
    made.offsets = offsets;
    batch.put(particles, std::move(made));
  }

  Output<Particles> particles;
};

/// The module's part of the summary of 50 events.
Json run(const std::string& keys, const std::string& changes = "{}") {
  const std::string text = R"({"batch_size": 16, "setup": {"particles": {"changes": )" + changes + R"(}},
      "modules": {"source": {"type": "EmptySource", "events": 50}, "two": {"type": "TwoParticles"},
      "decays": {"type": "HadronDecays", "input": "two", )" +
                           keys + "}}}";
  Job job{JobConfig{parseJson(text, {"job.json", ""}),
                    [](Registry& registry) { registry.addModule<TwoParticles>("TwoParticles", ""); }}};
  return job.run().at("modules").at("decays");
}

std::int64_t decaysWith(const std::string& keys) {
  return run(keys, R"({"D0": {"force": "K0S pi0"}, "K0S": {"force": "pi+ pi-"}})")
      .at("results")
      .at("decays")
      .asInt();
}

TEST(HadronDecays, ForcedModesAndStableSpeciesComeFromTheJob) {
  EXPECT_EQ(decaysWith(""), 150);
  EXPECT_EQ(decaysWith(R"("max_ctau": "1 cm")"), 100);
  EXPECT_EQ(decaysWith(R"("stable": ["pi0"])"), 100);
  EXPECT_EQ(decaysWith(R"("stable": [310, "111"])"), 50);
  EXPECT_EQ(decaysWith(R"("stable": ["Dbar0"])"), 0);
}

TEST(HadronDecays, CountsPartonicDecaysAndWarnsOfUnknownSpecies) {
  const Json summary = run(R"("clusters": {}, "mixing": false)", R"({"D0": {"force": "u dbar s ubar"}})");
  EXPECT_EQ(summary.at("results").at("partonic").asInt(), 50);
  EXPECT_EQ(summary.at("results").at("undecayed").asInt(), 0);
  EXPECT_THAT(summary.at("warnings").dump(), testing::AllOf(HasSubstr("lacks its species"), HasSubstr("50")));
}

TEST(HadronDecays, AnUnknownStableNameIsAnErrorWithItsPlace) {
  EXPECT_THAT([] { run(R"("stable": ["K0Z"])"); },
              ThrowsMessage<InputError>(testing::AllOf(HasSubstr("job.json:3"), HasSubstr("'K0Z'"))));
  EXPECT_THROW(run(R"("stable": [1234567])"), InputError);
  EXPECT_THROW(run(R"("max_ctau": -1)"), InputError);
}

}  // namespace
}  // namespace bt

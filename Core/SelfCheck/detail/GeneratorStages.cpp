#include "Core/SelfCheck/detail/GeneratorStages.h"

#include <numeric>

#include "Core/Decay/Decayer.h"
#include "Core/Generator/Annihilation.h"
#include "Core/Hadronisation/Hadroniser.h"
#include "Core/Lep/LepAnalysis.h"
#include "Core/Shower/DipoleShower.h"
#include "Core/Species/ModelTable.h"

namespace bt::detail {
namespace {

/// One batch on its way through the chain. The steps read what `scalar` has put here.
struct Sample {
  explicit Sample(int eventCount) : events(eventCount) {
    std::iota(events.begin(), events.end(), std::uint64_t{1} << 33U);  // beyond 32 bits on purpose
    Queue queue{Device{{.backend = "scalar"}}};
    hard = collide(queue);
    showered = shower(queue);
    hadrons = hadronise(queue);
    decayed = decay(queue);
  }

  HardEvents collide(Queue& queue) const { return process.generate(queue, moduleKey(1, "hard"), events); }

  ShoweredEvents shower(Queue& queue) const {
    return dipoles.shower(queue, hard.particles, &hard.info, moduleKey(1, "shower"), events);
  }

  Particles hadronise(Queue& queue) const {
    return hadroniser.hadronise(queue, showered.particles, moduleKey(1, "hadronise"), events).particles;
  }

  Particles decay(Queue& queue) const {
    return decayer.decay(queue, hadrons, moduleKey(1, "decays"), events).particles;
  }

  ParticleTable table = modelParticleTable();
  Annihilation process{{}};
  DipoleShower dipoles{{.variations = {2}}};
  Hadroniser hadroniser{{}, table};
  Decayer decayer{{}, table};
  LepAnalysis analysis;
  std::vector<std::uint64_t> events;

  HardEvents hard;
  ShoweredEvents showered;
  Particles hadrons, decayed;
};

}  // namespace

std::vector<Stage> generatorStages(int events) {
  const auto sample = std::make_shared<const Sample>(events);
  const auto hard = [sample](Queue& queue) {
    HardEvents made = sample->collide(queue);
    return outputOf(std::move(made.particles), std::move(made.info));
  };
  const auto shower = [sample](Queue& queue) {
    ShoweredEvents made = sample->shower(queue);
    return outputOf(std::move(made.particles), std::move(made.info).value_or(EventInfo{}));
  };
  const auto analysis = [sample](Queue& queue) {
    const std::string sums = sample->analysis.analyse(queue, sample->decayed, &sample->hard.info).save();
    StageOutput output;
    output.addColumn<int>("sums", std::vector<int>{sums.begin(), sums.end()});
    return output;
  };
  return {{"hard", hard, events},
          {"shower", shower, events},
          {"hadronise", [sample](Queue& queue) { return outputOf(sample->hadronise(queue)); }, events},
          {"decays", [sample](Queue& queue) { return outputOf(sample->decay(queue)); }, events},
          {"analysis", analysis, events}};
}

}  // namespace bt::detail

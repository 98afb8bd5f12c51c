#include "Core/SelfCheck/detail/RemnantStages.h"

#include <numeric>

#include "Core/Hadronisation/Hadroniser.h"
#include "Core/HardProcess/PartonGenerator.h"
#include "Core/Remnant/RemnantMaker.h"
#include "Core/Resonance/ResonanceDecayer.h"
#include "Core/SelfCheck/detail/HardProcessStages.h"
#include "Core/Species/ModelTable.h"

namespace bt::detail {
namespace {

/// The steps read what the host has put here.
struct TopPairs {
  explicit TopPairs(int eventCount) : events(eventCount) {
    std::iota(events.begin(), events.end(), std::uint64_t{1} << 33U);
    Queue queue{Device{{.backend = "cpu"}}};
    Integrand integrand{{.process = "p p > t t~ j"}, pdf};
    AdaptedState state =
        adapt(queue, integrand, {.trainingTrials = 6000, .mostTrials = 2000}, moduleKey(1, "tops"));
    hard = PartonGenerator{std::move(integrand), std::move(state), {.unweighted = false}}.generate(
        queue, moduleKey(1, "hard"), events);
    decayed = decay(queue);
    whole = addRemnants(queue);
  }

  Particles decay(Queue& queue) const {
    return decayer.decay(queue, hard.particles, moduleKey(1, "resonances"), events).particles;
  }

  Particles addRemnants(Queue& queue) const {
    return remnants.add(queue, decayed, moduleKey(1, "remnants"), events).particles;
  }

  Particles hadronise(Queue& queue) const {
    return hadroniser.hadronise(queue, whole, moduleKey(1, "hadronise"), events).particles;
  }

  std::shared_ptr<const Pdf> pdf = std::make_shared<const Pdf>(toyPdfGrid());
  ParticleTable table = modelParticleTable();
  ResonanceDecayer decayer{{.wPlus = {"tau", "quarks"}}, {}, table};
  RemnantMaker remnants{{}, *pdf};
  Hadroniser hadroniser{{}, table};
  std::vector<std::uint64_t> events;

  PartonEvents hard;
  Particles decayed, whole;
};

}  // namespace

std::vector<Stage> remnantStages(int events) {
  const auto sample = std::make_shared<const TopPairs>(events);
  const auto decay = [sample](Queue& queue) {
    return outputOf(sample->decay(queue),
                    sample->decayer.weigh(queue, sample->hard.particles, sample->hard.info));
  };
  return {{"top decays", decay, events},
          {"remnants", [sample](Queue& queue) { return outputOf(sample->addRemnants(queue)); }, events},
          {"pp hadrons", [sample](Queue& queue) { return outputOf(sample->hadronise(queue)); }, events}};
}

}  // namespace bt::detail

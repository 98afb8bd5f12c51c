#include "Core/SelfCheck/detail/SimulationStages.h"

#include <algorithm>
#include <numeric>

#include "Core/Simulation/PileUp.h"
#include "Core/Simulation/TrackerSimulator.h"

namespace bt::detail {
namespace {

/// Rings of overlapping trapezoids, of pixels inside and of strips outside.
Detector wedgeBarrel() {
  constexpr int ringSize = 12;
  Detector detector{.name = "selfcheck",
                    .fieldMap = {-600, 600, 400, 2, 1, {{3.0F, -0.1F}, {2.8F, 0.1F}}},
                    .materialMap = {0, 600, 400, 1, 2, {{0.02F, 4e-5F}, {0.05F, 1e-4F}}}};
  for (const float r : {40.0F, 90.0F, 160.0F, 250.0F, 350.0F}) {
    Layer layer{.rMin = r,
                .rMax = 1.1F * r,
                .zMin = -500,
                .zMax = 500,
                .sigmaRPhi = 0.02F,
                .sigmaZ = 0.1F,
                .pixel = r < 100,
                .deadRegions = {{3, -3, 0, 100}}};
    for (int index = 0; index < ringSize; ++index) {
      const SinCos<float> phi = sinCos(2 * pi<float> * static_cast<float>(index) / ringSize);
      const float radius = index % 2 == 0 ? r : 1.05F * r;
      layer.modules.push_back({.centre = {radius * phi.cos, radius * phi.sin, 0},
                               .normal = {phi.cos, phi.sin, 0},
                               .uAxis = {-phi.sin, phi.cos, 0},
                               .halfWidth = 0.27F * r,
                               .farHalfWidth = 0.32F * r,
                               .halfLength = 500,
                               .stripRows = layer.pixel ? 0 : 10});
    }
    detector.layers.push_back(std::move(layer));
  }
  return detector;
}

struct Collisions {
  Collisions(int eventCount, int particlesPerEvent)
      : soft{.multiplicity = std::min(particlesPerEvent / 3.0, 1e5), .shape = 50, .plateau = 2},
        events(eventCount) {
    std::iota(events.begin(), events.end(), std::uint64_t{1} << 33U);
    const Device scalar{{.backend = "scalar"}};
    Queue queue{scalar};
    particles = mix(queue);
  }

  Particles mix(Queue& queue) const {
    const PileUpMixer mixer{{.collisions = 2, .poisson = false, .minimumBias = soft}};
    const Particles signal = makeMinimumBias(queue, soft, moduleKey(1, "signal"), events);
    return mixer.mix(queue, signal, moduleKey(1, "pile_up"), events).particles;
  }

  MinimumBiasConfig soft;
  std::vector<std::uint64_t> events;
  TrackerSimulator simulator{wedgeBarrel(),
                             {.noiseHits = 5,
                              .stripInefficiency = 0.02,
                              .noiseFraction = 0.1,
                              .interactionsPerX0 = 0.3,
                              .looperTurns = 0.5}};
  Particles particles;
};

}  // namespace

std::vector<Stage> simulationStages(int events, int particlesPerEvent) {
  const auto sample = std::make_shared<const Collisions>(events, particlesPerEvent);
  const auto pileUp = [sample](Queue& queue) {
    StageOutput output;
    output.addProduct(sample->mix(queue));
    return output;
  };
  const auto modules = [sample](Queue& queue) {
    SimulatedHits made =
        sample->simulator.simulate(queue, sample->particles, moduleKey(1, "hits"), sample->events);
    StageOutput output;
    output.addProduct(std::move(made.hits));
    output.addProduct(std::move(made.truth));
    return output;
  };
  return {{"pile_up", pileUp}, {"module_hits", modules}};
}

}  // namespace bt::detail

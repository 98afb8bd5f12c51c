#include "Core/SelfCheck/detail/SeedingStage.h"

#include <numeric>

#include "Core/Compute/Math.h"
#include "Core/Seeding/SeedFinder.h"
#include "Core/Simulation/ParticleGun.h"
#include "Core/Simulation/TrackerSimulator.h"

namespace bt::detail {
namespace {

Layer pixelCylinder(float r) {
  return {.rMin = r - 1,
          .rMax = r + 1,
          .zMin = -300,
          .zMax = 300,
          .sigmaRPhi = 0.02F,
          .sigmaZ = 0.03F,
          .radiationLengths = 0.01F,
          .pixel = true};
}

/// A ring of modules, whose stereo side is turned by 0.1 rad and lies 2 mm further out.
Layer stripRing(bool stereo) {
  constexpr int modules = 24;
  const float r = stereo ? 202 : 200;
  const SinCos<float> turn = sinCos(stereo ? 0.1F : 0.0F);
  Layer layer{.rMin = 199,
              .rMax = 206,
              .zMin = -65,
              .zMax = 65,
              .sigmaRPhi = 0.03F,
              .sigmaZ = 35,
              .radiationLengths = 0.01F,
              .stereo = stereo};
  for (int index = 0; index < modules; ++index) {
    const SinCos<float> phi = sinCos(2 * pi<float> * static_cast<float>(index) / modules);
    layer.modules.push_back({.centre = {r * phi.cos, r * phi.sin, 0},
                             .normal = {phi.cos, phi.sin, 0},
                             .uAxis = {-phi.sin * turn.cos, phi.cos * turn.cos, turn.sin},
                             .halfWidth = 26,
                             .halfLength = 60,
                             .halfThickness = 0.15F,
                             .stripRows = 1});
  }
  return layer;
}

struct Sample {
  Sample(int eventCount, int particlesPerEvent) {
    std::vector<std::uint64_t> events(eventCount);
    std::iota(events.begin(), events.end(), 0);
    const Device scalar{{.backend = "scalar"}};
    Queue queue{scalar};
    const GunConfig gun{.multiplicity = particlesPerEvent,
                        .logPt = true,
                        .etaMin = -1.5,
                        .etaMax = 1.5,
                        .vertexSigmaXY = 0.1,
                        .vertexSigmaZ = 20};
    const Particles particles = shootParticles(queue, gun, moduleKey(1, "gun"), events);
    hits = TrackerSimulator{detector}.simulate(queue, particles, moduleKey(1, "hits"), events).hits;
    mask.offsets = std::vector<int>(hits.offsets.host().begin(), hits.offsets.host().end());
    int row = 0;
    for (int& used : mask.used.reset(hits.size())) {
      used = row++ % 11 == 0 ? 1 : 0;
    }
  }

  Detector detector{
      .name = "selfcheck",
      .layers = {pixelCylinder(40), pixelCylinder(80), pixelCylinder(130), stripRing(false), stripRing(true)},
      .field = {.central = 3}};
  SeedFinder finder{detector, {.combinations = {{0, 1, 2}, {1, 2, 3}, {0, 1, 2, 3}}, .maxZ0 = 80}};
  Hits hits;
  HitMask mask;
};

}  // namespace

Stage seedingStage(int events, int particlesPerEvent) {
  const auto sample = std::make_shared<const Sample>(events, particlesPerEvent);
  return {"seeding", [sample](Queue& queue) {
            StageOutput output;
            output.addProduct(sample->finder.find(queue, sample->hits, &sample->mask).seeds);
            return output;
          }};
}

}  // namespace bt::detail

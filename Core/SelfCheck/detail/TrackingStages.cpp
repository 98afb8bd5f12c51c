#include "Core/SelfCheck/detail/TrackingStages.h"

#include <numeric>

#include "Core/Simulation/ParticleGun.h"
#include "Core/Simulation/TrackerSimulator.h"
#include "Core/Simulation/TruthGroups.h"
#include "Core/Tracking/StandardFunctions.h"
#include "Core/Tracking/TrackFinder.h"
#include "Core/Tracking/TrackFitter.h"

namespace bt::detail {
namespace {

constexpr int hitsPerSeed = 3;

Detector barrelWithEndcaps() {
  Detector detector{.name = "selfcheck", .field = {.central = 3, .quadraticZ = -1e-7F, .quadraticR = 1e-8F}};
  const auto add = [&](Layer layer) {
    layer.sigmaRPhi = 0.05F;
    (layer.kind == LayerKind::barrel ? layer.sigmaZ : layer.sigmaR) = 0.3F;
    layer.radiationLengths = 0.01F;
    layer.xi = 2e-5F;
    detector.layers.push_back(layer);
  };
  for (const float r : {40.0F, 80.0F, 130.0F, 190.0F, 260.0F, 340.0F, 420.0F}) {
    add({.kind = LayerKind::barrel, .rMin = r - 1, .rMax = r + 1, .zMin = -500, .zMax = 500});
  }
  for (const float z : {550.0F, 650.0F, 780.0F, 950.0F, -550.0F, -650.0F, -780.0F, -950.0F}) {
    add({.kind = LayerKind::endcap, .rMin = 60, .rMax = 430, .zMin = z - 1, .zMax = z + 1});
  }
  return detector;
}

/// One batch on its way through the chain. The steps read what `scalar` has put here.
struct Sample {
  Sample(int eventCount, int particlesPerEvent)
      : gun{.multiplicity = particlesPerEvent,
            .ptMin = 0.2,
            .ptMax = 50,
            .logPt = true,
            .etaMin = -2.3,
            .etaMax = 2.3},
        events(eventCount) {
    std::iota(events.begin(), events.end(), std::uint64_t{1} << 33U);  // beyond 32 bits on purpose
    const Device scalar{{.backend = "scalar"}};
    Queue queue{scalar};
    particles = shoot(queue);
    simulated = simulate(queue);
    seeds = makeSeeds(queue);
    trueTracks = groupHitsByParticle(queue, particles, simulated.truth, hitsPerSeed);
  }

  Particles shoot(Queue& queue) const { return shootParticles(queue, gun, moduleKey(1, "gun"), events); }

  SimulatedHits simulate(Queue& queue) const {
    return simulator.simulate(queue, particles, moduleKey(1, "hits"), events);
  }

  Seeds makeSeeds(Queue& queue) const {
    const HitGroups groups = groupHitsByParticle(queue, particles, simulated.truth, hitsPerSeed, hitsPerSeed);
    return fitter.fitSeeds(queue, simulated.hits, groups, 0);
  }

  Detector detector = barrelWithEndcaps();
  TrackerSimulator simulator{detector, {.inefficiency = 0.02, .noiseHits = 50}};
  TrackFitter fitter{detector};
  GunConfig gun;
  std::vector<std::uint64_t> events;

  Particles particles;
  SimulatedHits simulated;
  Seeds seeds;
  HitGroups trueTracks;
};

/// Between them, the two kinds of finding use every standard function.
IterationConfig iterationFor(const Detector& detector, bool bestHit) {
  IterationConfig iteration = genericIteration(detector);
  iteration.search.bestHit = bestHit;
  iteration.search.minHits = 5;
  iteration.scorer = bestHit ? "hits_then_chi2" : "local_likelihood";
  iteration.sortSeedHits = bestHit;
  iteration.orderByPath = iteration.backwardSearch = iteration.dropSeedHits = !bestHit;
  iteration.seedCleaner = "shared_hits";
  iteration.preFitFilter = "min_hits";
  iteration.duplicateCleaner = "shared_hits";
  return iteration;
}

Stage::Run finding(const std::shared_ptr<const Sample>& sample, bool bestHit) {
  Catalogs catalogs;
  addStandardFunctions(catalogs);
  const auto finder =
      std::make_shared<TrackFinder>(sample->detector, iterationFor(sample->detector, bestHit), catalogs);
  return [sample, finder](Queue& queue) {
    return outputOf(finder->find(queue, sample->simulated.hits, sample->seeds).tracks);
  };
}

}  // namespace

std::vector<Stage> trackingStages(int events, int particlesPerEvent) {
  const auto sample = std::make_shared<const Sample>(events, particlesPerEvent);
  const auto simulation = [sample](Queue& queue) {
    SimulatedHits simulated = sample->simulate(queue);
    return outputOf(std::move(simulated.hits), std::move(simulated.truth));
  };
  const auto fit = [sample](Queue& queue) {
    return outputOf(sample->fitter.fit(queue, sample->simulated.hits, sample->trueTracks));
  };
  return {{"gun", [sample](Queue& queue) { return outputOf(sample->shoot(queue)); }},
          {"simulation", simulation},
          {"seeds", [sample](Queue& queue) { return outputOf(sample->makeSeeds(queue)); }},
          {"best_hit", finding(sample, true)},
          {"combinatorial", finding(sample, false)},
          {"fit", fit}};
}

}  // namespace bt::detail

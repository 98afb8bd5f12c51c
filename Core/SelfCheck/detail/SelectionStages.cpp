#include "Core/SelfCheck/detail/SelectionStages.h"

#include <numeric>

#include "Core/Simulation/ParticleGun.h"
#include "Core/Simulation/TrackerSimulator.h"
#include "Core/Simulation/TruthGroups.h"
#include "Core/TrackSelection/Chaining.h"
#include "Core/TrackSelection/FinalFitter.h"
#include "Core/TrackSelection/TrackSelector.h"
#include "Core/Tracking/TrackFitter.h"

namespace bt::detail {
namespace {

Detector cylindersAndDiscs() {
  Detector detector{.name = "selfcheck", .field = {.central = 3, .quadraticZ = -1e-7F}};
  for (const float r : {40.0F, 80.0F, 130.0F, 190.0F, 260.0F, 340.0F, 420.0F}) {
    detector.layers.push_back({LayerKind::barrel, r - 1, r + 1, -500, 500, 0.05F, 0, 0.3F, 0.01F, 2e-5F});
  }
  for (const float z : {550.0F, 700.0F, 900.0F, -550.0F, -700.0F, -900.0F}) {
    detector.layers.push_back({LayerKind::endcap, 60, 430, z - 1, z + 1, 0.05F, 0.3F, 0, 0.01F, 2e-5F});
  }
  return detector;
}

BoostedTrees twoTrees() {
  return {.bias = 0.1F,
          .trees = {{{TrackFeature::chi2PerDof, 1, 1, 2}, {.value = 0.7F}, {.value = -0.3F}},
                    {{TrackFeature::pt, 2, 1, 2},
                     {.value = -0.2F},
                     {TrackFeature::missedBetween, 0, 3, 4},
                     {.value = 0.6F},
                     {.value = -0.9F}}}};
}

/// Tracks of true hits, with holes, as `scalar` makes them.
struct TrueTracks {
  TrueTracks(int eventCount, int particlesPerEvent) {
    std::vector<std::uint64_t> events(eventCount);
    std::iota(events.begin(), events.end(), 0);
    Queue queue{Device{{.backend = "scalar"}}};
    const GunConfig gun{.multiplicity = particlesPerEvent,
                        .ptMin = 0.3,
                        .ptMax = 50,
                        .logPt = true,
                        .etaMin = -2,
                        .etaMax = 2};
    const Particles particles = shootParticles(queue, gun, moduleKey(1, "gun"), events);
    SimulatedHits simulated = TrackerSimulator{detector, {.inefficiency = 0.1}}.simulate(
        queue, particles, moduleKey(1, "hits"), events);
    hits = std::move(simulated.hits);
    found = TrackFitter{detector}.fit(queue, hits, groupHitsByParticle(queue, particles, simulated.truth, 3));
    fitted = fitter.fit(queue, hits, found).tracks;
    mask = maskHits(queue, hits, selector.select(queue, hits, fitted).tracks);
  }

  Detector detector = cylindersAndDiscs();
  FinalFitter fitter{detector, {.outlierChi2 = 5}};  // so low that many tracks are fitted again
  TrackSelector selector{detector, {}, twoTrees()};
  Hits hits;
  Tracks found, fitted;
  HitMask mask;
};

template <class... Products>
StageOutput outputWith(Products... products) {
  StageOutput output;
  (output.addProduct(std::move(products)), ...);
  return output;
}

}  // namespace

std::vector<Stage> selectionStages(int events, int particlesPerEvent) {
  const auto sample = std::make_shared<const TrueTracks>(events, particlesPerEvent);
  const auto fit = [sample](Queue& queue) {
    return outputWith(sample->fitter.fit(queue, sample->hits, sample->found).tracks);
  };
  const auto select = [sample](Queue& queue) {
    SelectedTracks selected = sample->selector.select(queue, sample->hits, sample->fitted);
    return outputWith(std::move(selected.tracks), std::move(selected.features));
  };
  const auto chain = [sample](Queue& queue) {
    return outputWith(maskHits(queue, sample->hits, sample->fitted, &sample->mask),
                      mergeTracks(queue, sample->hits, std::array{&sample->found, &sample->fitted}));
  };
  return {{"final_fit", fit}, {"selection", select}, {"chaining", chain}};
}

}  // namespace bt::detail

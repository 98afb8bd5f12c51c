#include "tests/Core/Tracking/Sample.h"

#include <numeric>

#include "Core/Simulation/TruthGroups.h"
#include "Core/Tracking/StandardFunctions.h"
#include "Core/Tracking/TrackFitter.h"

namespace bt::test {

Device deviceNamed(const std::string& backend) {
  return Device{{.backend = backend}};
}

Sample simulate(const Detector& detector, const SampleOptions& options) {
  Queue queue{deviceNamed("cpu")};
  std::vector<std::uint64_t> events(options.events);
  std::iota(events.begin(), events.end(), 0);
  Particles particles = shootParticles(queue, options.gun, moduleKey(1, "gun"), events);
  auto [hits, truth] =
      TrackerSimulator{detector, options.simulation}.simulate(queue, particles, moduleKey(1, "hits"), events);
  Sample sample{detector, std::move(particles), std::move(hits), std::move(truth)};
  makeSeeds(sample, options.seedHits);
  return sample;
}

void makeSeeds(Sample& sample, int seedHits) {
  Queue queue{deviceNamed("cpu")};
  const HitGroups groups = groupHitsByParticle(queue, sample.particles, sample.truth, seedHits, seedHits);
  sample.seeds = TrackFitter{sample.detector}.fitSeeds(queue, sample.hits, groups, 0);
}

Detector withMaterial(Detector detector) {
  for (Layer& layer : detector.layers) {
    layer.radiationLengths = 0.02F;
    layer.xi = 3.3e-5F;
  }
  return detector;
}

Catalogs standardCatalogs() {
  Catalogs catalogs;
  addStandardFunctions(catalogs);
  addToyDetectors(catalogs);
  return catalogs;
}

FoundTracks find(const Sample& sample, const IterationConfig& iteration, const std::string& backend,
                 const Catalogs& catalogs) {
  const TrackFinder finder{sample.detector, iteration, catalogs};
  Queue queue{deviceNamed(backend)};
  return finder.find(queue, sample.hits, sample.seeds);
}

Tracks fitTrueHits(const Sample& sample) {
  Queue queue{deviceNamed("cpu")};
  return TrackFitter{sample.detector}.fit(queue, sample.hits,
                                          groupHitsByParticle(queue, sample.particles, sample.truth, 3));
}

TrackValidation validate(const Sample& sample, const Tracks& tracks, const MatchingRules& rules) {
  TrackValidation validation{sample.detector.field, {.rules = rules}};
  validation.add({tracks, sample.hits, sample.truth, sample.particles, &sample.seeds});
  return validation;
}

double efficiency(const Sample& sample, const Tracks& tracks) {
  const TrackCounts counts = validate(sample, tracks).counts();
  return static_cast<double>(counts.found) / static_cast<double>(counts.findable);
}

std::vector<int> hitsOf(const HitLists& lists, int row) {
  const auto offsets = lists.hitOffsets.host();
  return {lists.hit.host().begin() + offsets[row], lists.hit.host().begin() + offsets[row + 1]};
}

}  // namespace bt::test

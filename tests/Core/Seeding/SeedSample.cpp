#include "SeedSample.h"

#include <algorithm>
#include <numeric>

namespace bt::test {

GunConfig promptGun(int multiplicity, double maxEta) {
  return {.multiplicity = multiplicity,
          .ptMin = 0.6,
          .ptMax = 10,
          .logPt = true,
          .etaMin = -maxEta,
          .etaMax = maxEta,
          .vertexSigmaXY = 0.02,
          .vertexSigmaZ = 35};
}

GunConfig toyGun(int multiplicity) {
  GunConfig gun = promptGun(multiplicity, 0.8);
  gun.vertexSigmaZ = 2;
  return gun;
}

SeedingConfig toyConfig() {
  return {.combinations = {{0, 1, 2, 3}}};
}

SeedSample simulate(const Detector& detector, const GunConfig& gun, int events, int firstEvent) {
  const Device device{{.backend = "cpu"}};
  Queue queue{device};
  std::vector<std::uint64_t> numbers(events);
  std::iota(numbers.begin(), numbers.end(), firstEvent);
  Particles particles = shootParticles(queue, gun, moduleKey(1, "gun"), numbers);
  SimulatedHits simulated =
      TrackerSimulator{detector}.simulate(queue, particles, moduleKey(1, "hits"), numbers);
  return {detector, std::move(particles), std::move(simulated.hits), std::move(simulated.truth)};
}

FoundSeeds findSeeds(const SeedSample& sample, const SeedingConfig& config, const HitMask* mask,
                     const BeamSpot* beamSpot, const std::string& backend) {
  const Device device{{.backend = backend}};
  Queue queue{device};
  FoundSeeds found = SeedFinder{sample.detector, config}.find(queue, sample.hits, mask, beamSpot);
  queue.finish();
  return found;
}

std::vector<int> particlesOf(const SeedSample& sample, const Seeds& seeds) {
  const auto offsets = seeds.hitOffsets.host();
  std::vector<int> particles;
  for (int seed = 0; seed < seeds.offsets.host()[1]; ++seed) {
    std::set<int> makers;
    for (int place = offsets[seed]; place < offsets[seed + 1]; ++place) {
      makers.insert(sample.truth.particle.host()[seeds.hit.host()[place]]);
    }
    particles.push_back(makers.size() == 1 ? *makers.begin() : -1);
  }
  return particles;
}

std::set<int> seedable(const SeedSample& sample, const SeedingConfig& config) {
  std::set<std::pair<int, int>> crossings;
  for (int hit = 0; hit < sample.hits.offsets.host()[1]; ++hit) {
    crossings.emplace(sample.truth.particle.host()[hit], sample.hits.layer.host()[hit]);
  }
  std::set<int> particles;
  for (const LayerCombination& combination : layerCombinations(sample.detector, config)) {
    for (int particle = 0; particle < sample.particles.offsets.host()[1]; ++particle) {
      if (std::ranges::all_of(combination, [&](int layer) {
            const int stereo = stereoSideOf(sample.detector, layer);
            return crossings.contains({particle, layer}) &&
                   (stereo < 0 || crossings.contains({particle, stereo}));
          })) {
        particles.insert(particle);
      }
    }
  }
  return particles;
}

double efficiency(const std::set<int>& wanted, const std::vector<int>& particlesOfSeeds) {
  const std::set<int> seeded{particlesOfSeeds.begin(), particlesOfSeeds.end()};
  const auto found = std::ranges::count_if(wanted, [&](int particle) { return seeded.contains(particle); });
  return static_cast<double>(found) / static_cast<double>(wanted.size());
}

}  // namespace bt::test

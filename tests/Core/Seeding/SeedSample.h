#pragma once

// Simulated events for the seeding tests, and how well seeds match them.

#include <set>
#include <string>
#include <vector>

#include "Core/Seeding/SeedFinder.h"
#include "Core/Simulation/ParticleGun.h"
#include "Core/Simulation/TrackerSimulator.h"
#include "tests/Core/Support/ProductBytes.h"

namespace bt::test {

struct SeedSample {
  Detector detector;
  Particles particles;
  Hits hits;
  HitTruth truth;
};

/// Pions of 0.6 to 10 GeV from a luminous region like the LHC's.
GunConfig promptGun(int multiplicity, double maxEta = 2.3);

/// The same within the toy barrel's short inner layers, and quadruplets on those.
GunConfig toyGun(int multiplicity);
SeedingConfig toyConfig();

SeedSample simulate(const Detector& detector, const GunConfig& gun, int events = 1, int firstEvent = 0);

FoundSeeds findSeeds(const SeedSample& sample, const SeedingConfig& config, const HitMask* mask = nullptr,
                     const BeamSpot* beamSpot = nullptr, const std::string& backend = "cpu");

/// For each seed of the first event, the particle that made all its hits, or -1.
std::vector<int> particlesOf(const SeedSample& sample, const Seeds& seeds);

/// The particles of the first event that have hits on all layers of some combination, stereo sides included.
std::set<int> seedable(const SeedSample& sample, const SeedingConfig& config);

/// The fraction of `wanted` that have a seed.
double efficiency(const std::set<int>& wanted, const std::vector<int>& particlesOfSeeds);

template <class T>
std::vector<T> valuesOf(const Column<T>& column) {
  return {column.host().begin(), column.host().end()};
}

template <class T, class Change>
void changeEach(Column<T>& column, Change change) {
  std::vector<T> values = valuesOf(column);
  for (int row = 0; row < std::ssize(values); ++row) {
    values[row] = change(row, values[row]);
  }
  column = values;
}

}  // namespace bt::test

#pragma once

// Simulated events for the tracking tests, and ways to look at what was found in them.

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "Core/Analysis/TrackValidation.h"
#include "Core/Simulation/ParticleGun.h"
#include "Core/Simulation/TrackerSimulator.h"
#include "Core/Tracking/TrackFinder.h"
#include "Experiment/Toy/Toy.h"
#include "tests/Core/Support/ProductBytes.h"

namespace bt::test {

struct Sample {
  Detector detector;
  Particles particles;
  Hits hits;
  HitTruth truth;
  Seeds seeds;
};

struct SampleOptions {
  GunConfig gun;
  TrackerSimulationConfig simulation;
  int events = 1;
  int seedHits = 4;
};

Sample simulate(const Detector& detector, const SampleOptions& options);
/// Makes the seeds again, from the hits as they are now.
void makeSeeds(Sample& sample, int seedHits);
/// 2% of a radiation length of silicon in every layer.
Detector withMaterial(Detector detector);

Device deviceNamed(const std::string& backend);
Catalogs standardCatalogs();
FoundTracks find(const Sample& sample, const IterationConfig& iteration, const std::string& backend = "cpu",
                 const Catalogs& catalogs = standardCatalogs());
/// The fit of each particle's true hits.
Tracks fitTrueHits(const Sample& sample);

TrackValidation validate(const Sample& sample, const Tracks& tracks, const MatchingRules& rules = {});
double efficiency(const Sample& sample, const Tracks& tracks);

std::vector<int> hitsOf(const HitLists& lists, int row);

template <class T>
std::vector<T> valuesOf(const Column<T>& column) {
  return {column.host().begin(), column.host().end()};
}

template <class T>
void setValue(Column<T>& column, int row, std::type_identity_t<T> value) {
  std::vector<T> values = valuesOf(column);
  values[row] = value;
  column = values;
}

}  // namespace bt::test

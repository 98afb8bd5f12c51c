#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "Core/Compute/Queue.h"
#include "Core/Compute/Random.h"
#include "Core/Data/Hits.h"
#include "Core/Data/Particles.h"
#include "Core/Tracking/Detector.h"

namespace bt {

namespace detail {
struct Surfaces;
}

struct TrackerSimulationConfig {
  double inefficiency = 0;  ///< chance that a crossing leaves no hit
  int noiseHits = 0;        ///< on each layer in each event, uniform in area
};

struct SimulatedHits {
  Hits hits;  ///< by layer, and in random order within it
  HitTruth truth;
};

/// Follows charged final particles outwards through a detector, in double precision and with no code of the
/// reconstruction's but the material formulae. Thread-safe. docs/simulation.md describes the model.
class TrackerSimulator {
public:
  explicit TrackerSimulator(const Detector& detector, const TrackerSimulationConfig& config = {});

  /// `events` holds the number of each event of `particles`. `key` comes from moduleKey.
  SimulatedHits simulate(Queue& queue, const Particles& particles, const RandomKey<>& key,
                         std::span<const std::uint64_t> events) const;

private:
  TrackerSimulationConfig config_;
  std::shared_ptr<const detail::Surfaces> surfaces_;
};

}  // namespace bt

#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "Core/Compute/Queue.h"
#include "Core/Compute/Random.h"
#include "Core/Data/Hits.h"
#include "Core/Data/Particles.h"
#include "Core/Simulation/TrackerSimulationConfig.h"
#include "Core/Tracking/Detector.h"

namespace bt {

namespace detail {
class TrackerTables;
}

/// Particles that ended inside the tracker, by cause.
struct ParticleLosses {
  std::int64_t interactions = 0, stopped = 0, loopers = 0;
};

struct SimulatedHits {
  Hits hits;  ///< by layer, and in random order within it
  HitTruth truth;
};

/// Follows charged particles through a detector, in double precision and with no code of the
/// reconstruction's but the material formulae. Thread-safe. docs/simulation.md describes the model.
class TrackerSimulator {
public:
  explicit TrackerSimulator(const Detector& detector, const TrackerSimulationConfig& config = {});

  /// `events` holds the number of each event of `particles`. `key` comes from moduleKey.
  SimulatedHits simulate(Queue& queue, const Particles& particles, const RandomKey<>& key,
                         std::span<const std::uint64_t> events, ParticleLosses* losses = nullptr) const;

private:
  TrackerSimulationConfig config_;
  std::shared_ptr<const detail::TrackerTables> tables_;
};

}  // namespace bt

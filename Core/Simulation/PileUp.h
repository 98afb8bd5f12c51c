#pragma once

#include <memory>

#include "Core/Data/BeamSpot.h"
#include "Core/Simulation/MinimumBias.h"

namespace bt {

/// Gaussian, in mm.
struct LuminousRegion {
  double x = 0, y = 0, z = 0;
  double sigmaX = 0.01, sigmaY = 0.01, sigmaZ = 35;
};

struct PileUpConfig {
  double collisions = 0;  ///< besides the signal's
  bool poisson = true;    ///< else exactly that many
  LuminousRegion region{};
  MinimumBiasConfig minimumBias{};
};

/// Throws InputError for settings out of range.
void check(const PileUpConfig& config);

/// Keeps the final and the decayed particles, with their history: all that matters of a pile-up collision.
Particles withoutBeamsAndPartons(const Particles& particles);

struct MixedEvents {
  Particles particles;  ///< each event starts with its signal's, in their order
  BeamSpot beamSpot;
  std::int64_t collisions = 0;  ///< that were added to all the events
};

/// Adds further collisions to events, and gives each its own vertex in the luminous region. Thread-safe.
class PileUpMixer {
public:
  /// The collisions are made by makeMinimumBias.
  explicit PileUpMixer(const PileUpConfig& config);
  /// They are drawn from the events of `pool`, with replacement, and turned about the beam at random.
  PileUpMixer(const PileUpConfig& config, Particles pool);

  /// `events` holds the number of each event of `signal`. `key` comes from moduleKey.
  MixedEvents mix(Queue& queue, const Particles& signal, const RandomKey<>& key,
                  std::span<const std::uint64_t> events) const;

private:
  PileUpConfig config_;
  std::shared_ptr<const Particles> pool_;
};

}  // namespace bt

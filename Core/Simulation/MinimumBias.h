#pragma once

#include <cstdint>
#include <span>

#include "Core/Compute/Queue.h"
#include "Core/Compute/Random.h"
#include "Core/Data/Particles.h"

namespace bt {

/// The defaults describe inelastic proton collisions at 13.6 TeV.
struct MinimumBiasConfig {
  double multiplicity = 84;  ///< mean number of prompt charged hadrons, at any rapidity
  double shape = 1.2;        ///< k of their negative binomial distribution; a small one makes it wide
  double plateau = 5.9;      ///< the rapidity at which their density has halved
};

/// Throws InputError for settings out of range.
void check(const MinimumBiasConfig& config);

/// One collision at the origin for each key, as an event. It holds only what a tracker sees: charged pions,
/// kaons and protons, and the K0S and Lambda that decay to them. docs/simulation.md describes the model.
Particles makeMinimumBias(Queue& queue, const MinimumBiasConfig& config, std::span<const RandomKey<>> keys);

/// One for each of the events with those numbers. `key` comes from moduleKey.
Particles makeMinimumBias(Queue& queue, const MinimumBiasConfig& config, const RandomKey<>& key,
                          std::span<const std::uint64_t> events);

}  // namespace bt

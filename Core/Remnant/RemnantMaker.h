#pragma once

#include <memory>
#include <span>

#include "Core/Compute/Queue.h"
#include "Core/Compute/Random.h"
#include "Core/Data/Particles.h"

namespace bt {

class Pdf;

namespace detail {
struct RemnantRules;
}

/// Root mean square transverse momenta, in GeV.
struct RemnantConfig {
  double primordialKt = 1.2;  ///< of the parton that leaves each beam
  double remnantKt = 0.5;     ///< of the partons within a remnant, about their share of the recoil
};

struct EventsWithRemnants {
  Particles particles;
  std::int64_t retries = 0;  ///< events whose first draw did not fit
  std::int64_t shifted = 0;  ///< those of them that had to move in rapidity to leave room
};

/// Adds what is left of two nucleon beams, and gives the collision its primordial kT; see
/// docs/proton-collisions.md.
class RemnantMaker {
public:
  /// The proton's densities tell valence quarks from those of the sea. They need not outlive this.
  RemnantMaker(const RemnantConfig& config, const Pdf& proton);
  ~RemnantMaker();

  /// Events without a hadron beam stay as they are. Throws InputError for one that can have no remnants.
  EventsWithRemnants add(Queue& queue, const Particles& events, const RandomKey<>& key,
                         std::span<const std::uint64_t> numbers) const;

private:
  std::unique_ptr<const detail::RemnantRules> rules_;
};

}  // namespace bt

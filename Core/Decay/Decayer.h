#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "Core/Compute/Queue.h"
#include "Core/Compute/Random.h"
#include "Core/Data/Particles.h"
#include "Core/Hadronisation/ClusterConfig.h"
#include "Core/Species/ParticleTable.h"

namespace bt {

namespace detail::cascade {
class DecayModel;
}

struct DecayConfig {
  double maxCTau = 100;     ///< mm; a species decays if its mean c tau is shorter
  std::vector<int> stable;  ///< PDG codes of species that do not decay, nor do their antiparticles
  bool mixing = true;
  bool matrixElements = true;  ///< else every decay is flat in phase space
  ClusterConfig clusters;      ///< for partonic modes
};

struct DecayedEvents {
  Particles particles;
  std::int64_t decays = 0;
  std::int64_t partonic = 0;   ///< those of the decays that went through partons
  std::int64_t redraws = 0;    ///< times that partons gave no hadrons and were drawn again
  std::int64_t abandoned = 0;  ///< times that they never did, and another mode was drawn
  std::int64_t undecayed = 0;  ///< unstable particles left final, as no mode was open to them
  std::int64_t unknown = 0;    ///< final particles whose species is not in the table
};

/// Decays hadrons and leptons; see docs/decays.md.
class Decayer {
public:
  /// Throws InputError for an unknown stable species, or cluster parameters that cannot work.
  Decayer(const DecayConfig& config, const ParticleTable& table);
  ~Decayer();

  /// The events with those numbers, with the descendants of their unstable final particles added.
  /// `key` comes from moduleKey.
  DecayedEvents decay(Queue& queue, const Particles& events, const RandomKey<>& key,
                      std::span<const std::uint64_t> numbers) const;

private:
  std::unique_ptr<const detail::cascade::DecayModel> model_;
};

}  // namespace bt

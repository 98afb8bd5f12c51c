#pragma once

#include <array>
#include <vector>

#include "Core/Hadronisation/detail/Flavours.h"
#include "Core/Species/ParticleTable.h"

namespace bt::detail {

struct WeightedHadron {
  int species;
  double mass;
  double weight;  ///< spin states, times the flavour's share of the wave function, times the user's factors
};

/// For each endsOf(triplet, antitriplet), the hadrons that they can form, lightest first.
using HadronsByEnds = std::array<std::vector<WeightedHadron>, std::size_t{endFlavours} * endFlavours>;

HadronsByEnds hadronsByEnds(const ClusterConfig& config, const ParticleTable& table);

}  // namespace bt::detail

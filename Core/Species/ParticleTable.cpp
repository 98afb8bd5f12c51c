#include "Core/Species/ParticleTable.h"

#include <algorithm>

#include "Core/Species/detail/Validation.h"

namespace bt {

void raiseLowestMasses(std::vector<Species>& species) {
  std::unordered_map<int, const Species*> byCode;
  for (const Species& entry : species) {
    byCode.emplace(entry.pdgId, &entry);
  }
  const auto lowestThreshold = [&byCode](const Species& entry) {
    double lowest = std::numeric_limits<double>::infinity();
    for (const DecayMode& mode : entry.modes) {
      double threshold = 0;
      for (const int product : mode.products) {
        const auto found = byCode.find(product);
        threshold += found == byCode.end() ? 0 : found->second->minMass;
      }
      lowest = std::min(lowest, threshold);
    }
    return lowest;
  };

  // A raised line raises its parents' thresholds. What is not settled by the last pass fails validation.
  constexpr int mostPasses = 100;
  bool changed = true;
  for (int pass = 0; changed && pass < mostPasses; ++pass) {
    changed = false;
    for (Species& entry : species) {
      const double threshold = entry.width > 0 ? lowestThreshold(entry) : entry.maxMass;
      if (threshold >= entry.minMass && threshold < entry.maxMass) {
        entry.minMass = threshold + 0.05 * std::min(entry.width, entry.maxMass - threshold);
        changed = true;
      }
    }
  }
}

ParticleTable::ParticleTable(std::vector<Species> species) : species_{std::move(species)} {
  for (const Species& entry : species_) {
    const int index = static_cast<int>(indices_.size());
    if (!indices_.emplace(entry.pdgId, index).second) {
      throw TableError(concat("the particle table has the code ", entry.pdgId, " twice"), index, -1);
    }
  }
  detail::validate(*this);
}

int ParticleTable::indexOf(int pdgId) const {
  const auto found = indices_.find(pdgId);
  return found == indices_.end() ? -1 : found->second;
}

const Species& ParticleTable::at(int pdgId) const {
  const int index = indexOf(pdgId);
  if (index < 0) {
    throw InputError(concat("the particle table lacks the code ", pdgId));
  }
  return species_[index];
}

}  // namespace bt

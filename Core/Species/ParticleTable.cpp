#include "Core/Species/ParticleTable.h"

#include "Core/Base/Error.h"

namespace bt {

ParticleTable::ParticleTable(std::vector<Species> species) : species_{std::move(species)} {
  for (const Species& entry : species_) {
    if (!indices_.emplace(entry.pdgId, static_cast<int>(indices_.size())).second) {
      throw InputError(concat("the particle table has the code ", entry.pdgId, " twice"));
    }
  }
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

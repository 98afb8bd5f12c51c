#include "Bridge/Geant4/OffloadPhysics.h"

#include "Bridge/Geant4/detail/OffloadModel.h"
#include "Bridge/Geant4/detail/Processes.h"
#include "Bridge/Geant4/detail/Shared.h"

namespace bt {

OffloadPhysics::OffloadPhysics(const std::string& configuration)
    : G4VPhysicsConstructor{"bunchtrain"},
      shared_{std::make_shared<geant4::Shared>(offload::readOffloadConfig(configuration))} {}

void OffloadPhysics::keepTrackInformation(InformationCopier copy) {
  shared_->copyInformation = std::move(copy);
}

OffloadTotals OffloadPhysics::totals() const {
  return shared_->totals();
}

void OffloadPhysics::ConstructParticle() {
  for (const int pdgId : geant4::offloadedParticles) {
    geant4::particleOf(pdgId);
  }
}

void OffloadPhysics::ConstructProcess() {
  geant4::addOffloadToThread(shared_);
}

}  // namespace bt

#include "Bridge/Geant4/detail/Processes.h"

#include <G4Electron.hh>
#include <G4EmProcessSubType.hh>
#include <G4Gamma.hh>
#include <G4HadronicProcess.hh>
#include <G4HadronicProcessStore.hh>
#include <G4Positron.hh>
#include <G4ProcessManager.hh>
#include <G4VEmProcess.hh>

namespace bt::geant4 {
namespace {

template <class Test>
G4VProcess* findProcess(int pdgId, const Test& test) {
  const G4ProcessVector& processes = *particleOf(pdgId)->GetProcessManager()->GetProcessList();
  for (int index = 0; index < static_cast<int>(processes.size()); ++index) {
    if (test(*processes[index])) {
      return processes[index];
    }
  }
  return nullptr;
}

G4VProcess* emProcess(int pdgId, G4EmProcessSubType type) {
  return findProcess(pdgId, [type](const G4VProcess& process) {
    return process.GetProcessType() == fElectromagnetic && process.GetProcessSubType() == type;
  });
}

/// The standard lists keep a photon's processes inside a general one.
G4VProcess* photonProcess(G4EmProcessSubType type, const char* name) {
  auto* general = dynamic_cast<G4VEmProcess*>(emProcess(22, fGammaGeneralProcess));
  return general != nullptr ? general->GetEmProcess(name) : emProcess(22, type);
}

G4VProcess* ownProcess(int pdgId, transport::ReportedStep::End end) {
  using enum transport::ReportedStep::End;
  switch (end) {
    case scattering:
      return emProcess(pdgId, fMultipleScattering);
    case boundary:
      return findProcess(
          pdgId, [](const G4VProcess& process) { return process.GetProcessType() == fTransportation; });
    case ionisation:
      return emProcess(pdgId, fIonisation);
    case radiation:
      return emProcess(pdgId, fBremsstrahlung);
    case annihilation:
      return emProcess(pdgId, fAnnihilation);
    case absorption:
      return photonProcess(fPhotoElectricEffect, "phot");
    case compton:
      return photonProcess(fComptonScattering, "compt");
    case conversion:
      return photonProcess(fGammaConversion, "conv");
  }
  return nullptr;
}

}  // namespace

G4ParticleDefinition* particleOf(int pdgId) {
  if (pdgId == 22) {
    return G4Gamma::Definition();
  }
  if (pdgId == 11) {
    return G4Electron::Definition();
  }
  return G4Positron::Definition();
}

const G4VProcess* handoverProcess(int pdgId) {
  return findProcess(pdgId,
                     [](const G4VProcess& process) { return process.GetProcessName() == handoverName; });
}

const G4VProcess* processOf(int pdgId, transport::ReportedStep::End end) {
  const G4VProcess* own = ownProcess(pdgId, end);
  return own != nullptr ? own : handoverProcess(pdgId);
}

G4HadronicProcess* nuclearProcess(int pdgId) {
  G4HadronicProcess* nuclear =
      G4HadronicProcessStore::Instance()->FindProcess(particleOf(pdgId), fHadronInelastic);
  const bool isListed =
      findProcess(pdgId, [nuclear](const G4VProcess& process) { return &process == nuclear; }) != nullptr;
  return isListed && !particleOf(pdgId)->GetProcessManager()->GetProcessActivation(nuclear) ? nullptr
                                                                                            : nuclear;
}

double nuclearRate(G4HadronicProcess& process, int pdgId, const G4Material& material, double energy) {
  const G4DynamicParticle particle{particleOf(pdgId), G4ThreeVector{0, 0, 1}, energy * CLHEP::GeV};
  return process.CrossSectionFactor() *
         process.GetCrossSectionDataStore()->ComputeCrossSection(&particle, &material);
}

}  // namespace bt::geant4

// A Geant4 application: 10 GeV electrons in a block of lead tungstate. Two lines offload its showers.
//   crystal                            Geant4 alone
//   crystal '{"regions": ["Ecal"]}'    or the name of a JSON file

#include <FTFP_BERT.hh>
#include <G4Box.hh>
#include <G4Electron.hh>
#include <G4LogicalVolume.hh>
#include <G4NistManager.hh>
#include <G4PVPlacement.hh>
#include <G4ParticleGun.hh>
#include <G4ProductionCutsTable.hh>
#include <G4Region.hh>
#include <G4RunManagerFactory.hh>
#include <G4SDManager.hh>
#include <G4SystemOfUnits.hh>
#include <G4VSensitiveDetector.hh>
#include <G4VUserActionInitialization.hh>
#include <G4VUserDetectorConstruction.hh>
#include <G4VUserPrimaryGeneratorAction.hh>
#include <memory>

#include "Bridge/Geant4/OffloadPhysics.h"  // the first

namespace {

class EnergyCounter final : public G4VSensitiveDetector {
public:
  using G4VSensitiveDetector::G4VSensitiveDetector;

  void Initialize(G4HCofThisEvent* /*hits*/) override { energy_ = 0; }
  G4bool ProcessHits(G4Step* step, G4TouchableHistory* /*readout*/) override {
    energy_ += step->GetTotalEnergyDeposit();
    return true;
  }
  void EndOfEvent(G4HCofThisEvent* /*hits*/) override {
    G4cout << "crystal: " << energy_ / GeV << " GeV" << G4endl;
  }

private:
  double energy_ = 0;
};

class Detector final : public G4VUserDetectorConstruction {
public:
  G4VPhysicalVolume* Construct() override {
    G4NistManager& nist = *G4NistManager::Instance();
    auto* world = new G4LogicalVolume{new G4Box{"world", 1 * m, 1 * m, 1 * m},
                                      nist.FindOrBuildMaterial("G4_AIR"), "world"};
    auto* crystal = new G4LogicalVolume{new G4Box{"crystal", 10 * cm, 10 * cm, 12 * cm},
                                        nist.FindOrBuildMaterial("G4_PbWO4"), "crystal"};
    new G4PVPlacement{nullptr, {0, 0, 50 * cm}, crystal, "crystal", world, false, 0};
    auto* region = new G4Region{"Ecal"};
    region->AddRootLogicalVolume(crystal);
    region->SetProductionCuts(G4ProductionCutsTable::GetProductionCutsTable()->GetDefaultProductionCuts());
    return new G4PVPlacement{nullptr, {}, world, "world", nullptr, false, 0};
  }

  void ConstructSDandField() override {
    auto* counter = new EnergyCounter{"counter"};
    G4SDManager::GetSDMpointer()->AddNewDetector(counter);
    SetSensitiveDetector("crystal", counter);
  }
};

class Gun final : public G4VUserPrimaryGeneratorAction {
public:
  void GeneratePrimaries(G4Event* event) override {
    G4ParticleGun gun{G4Electron::Definition()};
    gun.SetParticleEnergy(10 * GeV);
    gun.SetParticleMomentumDirection({0, 0, 1});
    gun.GeneratePrimaryVertex(event);
  }
};

class Actions final : public G4VUserActionInitialization {
public:
  void Build() const override { SetUserAction(new Gun); }
};

}  // namespace

int main(int argc, char** argv) {
  const std::unique_ptr<G4RunManager> manager{G4RunManagerFactory::CreateRunManager()};
  auto* physics = new FTFP_BERT{0};
  if (argc > 1) {
    physics->RegisterPhysics(new bt::OffloadPhysics{argv[1]});  // the second
  }
  manager->SetUserInitialization(new Detector);
  manager->SetUserInitialization(physics);
  manager->SetUserInitialization(new Actions);
  manager->Initialize();
  manager->BeamOn(20);
}

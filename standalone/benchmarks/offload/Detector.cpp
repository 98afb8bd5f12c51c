#include "standalone/benchmarks/offload/Detector.h"

#include <G4Electron.hh>
#include <G4FieldManager.hh>
#include <G4LogicalVolumeStore.hh>
#include <G4MagneticField.hh>
#include <G4ProductionCutsTable.hh>
#include <G4RegionStore.hh>
#include <G4SDManager.hh>
#include <G4TransportationManager.hh>
#include <G4UniformElectricField.hh>
#include <G4VFastSimulationModel.hh>

#include "standalone/benchmarks/offload/Scoring.h"

namespace bt::bench {
namespace {

class Field final : public G4MagneticField {
public:
  Field(const std::string& shape, const G4ThreeVector& tesla)
      : isSolenoid_{shape == "solenoid"},
        isEdged_{shape == "edged"},
        isQuadrupole_{shape == "quadrupole"},
        tesla_{tesla} {}

  void GetFieldValue(const G4double point[4], G4double* field) const override {
    constexpr double scale = 300;  // mm
    const G4ThreeVector at = G4ThreeVector{point[0], point[1], point[2]} / scale;
    G4ThreeVector value = tesla_;
    if (isSolenoid_) {  // without divergence
      value = tesla_.z() * G4ThreeVector{at.x() * at.z(), at.y() * at.z(), 1 - at.z() * at.z()};
    } else if (isEdged_) {  // an ideal coil and its return yoke
      value *= std::hypot(point[0], point[1]) < 110 ? 1 : -0.3;
    } else if (isQuadrupole_) {
      value = tesla_.z() * G4ThreeVector{at.y(), at.x(), 0};
    }
    for (int axis = 0; axis < 3; ++axis) {
      field[axis] = value[axis] * CLHEP::tesla;
    }
  }

private:
  bool isSolenoid_, isEdged_, isQuadrupole_;
  const G4ThreeVector& tesla_;
};

class Absorber final : public G4VFastSimulationModel {
public:
  explicit Absorber(G4Region* region) : G4VFastSimulationModel{"absorber", region} {}

  G4bool IsApplicable(const G4ParticleDefinition& particle) override {
    return &particle == G4Electron::Definition();
  }
  G4bool ModelTrigger(const G4FastTrack& /*track*/) override { return true; }
  void DoIt(const G4FastTrack& track, G4FastStep& step) override {
    step.KillPrimaryTrack();
    step.ProposePrimaryTrackPathLength(0);
    step.ProposeTotalEnergyDeposited(track.GetPrimaryTrack()->GetKineticEnergy());
  }
};

}  // namespace

G4VPhysicalVolume* Detector::Construct() {
  parser_.reset();
  parser_ = std::make_unique<G4GDMLParser>();
  parser_->SetReverseSearch(true);  // with threads, Geant4 11.4 keeps an earlier geometry's volumes
  parser_->Read(gdml_, false);
  for (const auto& [name, volumes] : options_.regions) {
    G4Region* region = G4RegionStore::GetInstance()->FindOrCreateRegion(name);
    region->SetProductionCuts(G4ProductionCutsTable::GetProductionCutsTable()->GetDefaultProductionCuts());
    for (const std::string& volume : volumes) {
      region->AddRootLogicalVolume(G4LogicalVolumeStore::GetInstance()->GetVolume(volume, true, true));
    }
  }
  return parser_->GetWorldVolume();
}

void Detector::ConstructSDandField() {
  G4VSensitiveDetector* detector = G4SDManager::GetSDMpointer()->FindSensitiveDetector("active", false);
  if (detector == nullptr) {
    detector = newSensitiveDetector(options_);
    G4SDManager::GetSDMpointer()->AddNewDetector(detector);
  }
  for (const auto& [name, volumes] : options_.regions) {
    G4Region* region = G4RegionStore::GetInstance()->GetRegion(name);
    if (options_.check) {
      region->SetRegionalSteppingAction(newRegionalAction());
    }
    if (name == options_.modelRegion) {
      new Absorber{region};
    }
  }
  for (const auto& [volume, tags] : *parser_->GetAuxMap()) {
    for (const G4GDMLAuxStructType& tag : tags) {
      if (tag.type == "Score" && tag.value == "active") {
        volume->SetSensitiveDetector(detector);
      }
    }
  }
  G4FieldManager& manager = *G4TransportationManager::GetTransportationManager()->GetFieldManager();
  if (options_.fieldShape == "electric") {
    manager.SetDetectorField(new G4UniformElectricField{G4ThreeVector{0, 0, CLHEP::volt}});
  } else if (options_.fieldShape != "none") {
    auto* field = new Field{options_.fieldShape, tesla_};
    manager.SetDetectorField(field);
    manager.CreateChordFinder(field);
  }
}

}  // namespace bt::bench

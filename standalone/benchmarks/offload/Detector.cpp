#include "standalone/benchmarks/offload/Detector.h"

#include <G4FieldManager.hh>
#include <G4LogicalVolumeStore.hh>
#include <G4MagneticField.hh>
#include <G4ProductionCutsTable.hh>
#include <G4SDManager.hh>
#include <G4TransportationManager.hh>
#include <G4UniformElectricField.hh>

#include "standalone/benchmarks/offload/Scoring.h"

namespace bt::bench {
namespace {

class Field final : public G4MagneticField {
public:
  Field(const std::string& shape, const G4ThreeVector& tesla)
      : isSolenoid_{shape == "solenoid"}, isQuadrupole_{shape == "quadrupole"}, tesla_{tesla} {}

  void GetFieldValue(const G4double point[4], G4double* field) const override {
    constexpr double scale = 300;  // mm
    const G4ThreeVector at = G4ThreeVector{point[0], point[1], point[2]} / scale;
    G4ThreeVector value = tesla_;
    if (isSolenoid_) {  // without divergence
      value = tesla_.z() * G4ThreeVector{at.x() * at.z(), at.y() * at.z(), 1 - at.z() * at.z()};
    } else if (isQuadrupole_) {
      value = tesla_.z() * G4ThreeVector{at.y(), at.x(), 0};
    }
    for (int axis = 0; axis < 3; ++axis) {
      field[axis] = value[axis] * CLHEP::tesla;
    }
  }

private:
  bool isSolenoid_, isQuadrupole_;
  const G4ThreeVector& tesla_;
};

}  // namespace

G4VPhysicalVolume* Detector::Construct() {
  parser_.Read(options_.gdml, false);
  for (const auto& [name, volumes] : options_.regions) {
    auto* region = new G4Region{name};
    region->SetProductionCuts(G4ProductionCutsTable::GetProductionCutsTable()->GetDefaultProductionCuts());
    for (const std::string& volume : volumes) {
      region->AddRootLogicalVolume(G4LogicalVolumeStore::GetInstance()->GetVolume(volume));
    }
  }
  return parser_.GetWorldVolume();
}

void Detector::ConstructSDandField() {
  G4VSensitiveDetector* detector = newSensitiveDetector(options_);
  G4SDManager::GetSDMpointer()->AddNewDetector(detector);
  for (const auto& [volume, tags] : *parser_.GetAuxMap()) {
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

// The plugin BunchtrainOffload, which adds the offload to DDG4's physics list.

#include <DD4hep/Detector.h>
#include <DDG4/Factories.h>
#include <DDG4/Geant4Context.h>
#include <DDG4/Geant4Mapping.h>
#include <DDG4/Geant4PhysicsList.h>

#include <G4LogicalVolume.hh>
#include <G4ProductionCutsTable.hh>
#include <G4RegionStore.hh>
#include <G4VModularPhysicsList.hh>

#include "Bridge/Geant4/OffloadPhysics.h"
#include "Bridge/Offload/OffloadConfig.h"

namespace bt {
namespace {

/// An assembly is no volume to Geant4, so its parts stand in. What already starts a region stays in that.
void addToRegion(const dd4hep::Volume& volume, G4Region& region) {
  if (volume.isAssembly()) {
    for (int index = 0; index < volume->GetNdaughters(); ++index) {
      addToRegion(volume->GetNode(index)->GetVolume(), region);
    }
    return;
  }
  G4LogicalVolume* logical = dd4hep::sim::Geant4Mapping::instance().data().g4Volumes.at(volume);
  if (!logical->IsRootRegion()) {
    region.AddRootLogicalVolume(logical);
  }
}

}  // namespace

class BunchtrainOffload final : public dd4hep::sim::Geant4PhysicsList {
public:
  BunchtrainOffload(dd4hep::sim::Geant4Context* context, const std::string& name)
      : Geant4PhysicsList{context, name} {
    declareProperty("Configuration", configuration_);
  }

  void constructPhysics(G4VModularPhysicsList* physics) override {
    physics->RegisterPhysics(new OffloadPhysics{configuration_});
  }

  /// Few descriptions make their calorimeters regions, so a subdetector's name serves as well.
  void constructProcesses(G4VUserPhysicsList* /*physics*/) override {
    const auto& subdetectors = context()->detectorDescription().detectors();
    for (const std::string& name : offload::readOffloadConfig(configuration_).regions) {
      if (G4RegionStore::GetInstance()->GetRegion(name, false) == nullptr && subdetectors.contains(name)) {
        auto* region = new G4Region{name};
        region->SetProductionCuts(
            G4ProductionCutsTable::GetProductionCutsTable()->GetDefaultProductionCuts());
        addToRegion(dd4hep::DetElement{subdetectors.at(name)}.volume(), *region);
      }
    }
  }

private:
  std::string configuration_;
};

}  // namespace bt

DECLARE_GEANT4ACTION_NS(bt, BunchtrainOffload)

#include "Bridge/Geant4/detail/VolumeReader.h"

#include <G4LogicalVolume.hh>
#include <G4Material.hh>
#include <G4ProductionCuts.hh>
#include <G4ProductionCutsTable.hh>
#include <G4RegionStore.hh>
#include <G4VPVParameterisation.hh>
#include <G4VPhysicalVolume.hh>
#include <G4VSolid.hh>
#include <algorithm>

#include "Bridge/Geant4/detail/Conversions.h"
#include "Bridge/Geant4/detail/SolidReader.h"
#include "Core/Base/Error.h"

namespace bt::geant4 {
namespace {

constexpr int mostParameterisedCopies = 1'000'000;

Material describe(const G4Material& material) {
  Material made{.name = material.GetName(),
                .density = material.GetDensity() / (CLHEP::g / CLHEP::cm3),
                .meanExcitationEnergy = material.GetIonisation()->GetMeanExcitationEnergy() / CLHEP::GeV,
                .state = material.GetState() == kStateGas      ? MatterState::gas
                         : material.GetState() == kStateLiquid ? MatterState::liquid
                                                               : MatterState::solid,
                .temperature = material.GetTemperature() / CLHEP::kelvin,
                .pressure = material.GetPressure() / CLHEP::hep_pascal};
  for (int index = 0; index < static_cast<int>(material.GetNumberOfElements()); ++index) {
    const G4Element& element = *material.GetElement(index);
    made.constituents.push_back(
        {element.GetZ(), element.GetA() / (CLHEP::g / CLHEP::mole), material.GetFractionVector()[index]});
  }
  return made;
}

geo::Region describe(const G4Region& region) {
  const G4ProductionCuts* cuts = region.GetProductionCuts();
  if (cuts == nullptr) {
    cuts = G4ProductionCutsTable::GetProductionCutsTable()->GetDefaultProductionCuts();
  }
  return {region.GetName(), cuts->GetProductionCut(idxG4GammaCut), cuts->GetProductionCut(idxG4ElectronCut)};
}

geo::Transform transformOf(const G4VPhysicalVolume& placed) {
  return geant4::transformOf(G4Transform3D{placed.GetObjectRotationValue(), placed.GetObjectTranslation()});
}

class VolumeReader {
public:
  VolumeReader(const std::vector<std::string>& chosen, bool allSensitive, LiveGeometry::Originals& originals)
      : allSensitive_{allSensitive}, originals_{originals} {
    std::vector<std::string> names;
    for (G4Region* region : *G4RegionStore::GetInstance()) {
      regions_[region] = static_cast<int>(names.size());
      names.push_back(region->GetName());
      description_.regions.push_back(describe(*region));
      if (std::ranges::count(chosen, names.back()) > 0) {
        originals.chosenRegions.push_back(region);
      }
    }
    for (const std::string& name : chosen) {
      if (std::ranges::count(names, name) == 0) {
        std::string list;
        for (const std::string& known : names) {
          list += concat(list.empty() ? "'" : ", '", known, "'");
        }
        throw InputError(concat("unknown region '", name, "'; there are ", list));
      }
    }
  }

  geo::Description read(G4LogicalVolume& world) {
    description_.world = indexOf(world);
    return std::move(description_);
  }

private:
  bool leadsToChosen(const G4LogicalVolume& volume) {
    if (const auto known = leads_.find(&volume); known != leads_.end()) {
      return known->second;
    }
    bool leads = originals_.isChosen(volume);
    for (std::size_t index = 0; index < volume.GetNoDaughters() && !leads; ++index) {
      leads = leadsToChosen(*volume.GetDaughter(index)->GetLogicalVolume());
    }
    return leads_[&volume] = leads;
  }

  int indexOf(G4Material& material) {
    const auto [entry, isNew] = materials_.try_emplace(&material, static_cast<int>(materials_.size()));
    if (isNew) {
      description_.materials.push_back(describe(material));
      originals_.materials.push_back(&material);
    }
    return entry->second;
  }

  int indexOf(G4LogicalVolume& volume) {
    const auto known = volumes_.find(&volume);
    return known != volumes_.end() ? known->second
                                   : volumes_[&volume] = add(volume, solids_.indexOf(*volume.GetSolid()));
  }

  int add(G4LogicalVolume& volume, int solid) {
    geo::Volume made{.name = volume.GetName(), .solid = solid};
    if (volume.GetRegion() != nullptr) {
      made.region = regions_.at(volume.GetRegion());
    }
    if (originals_.isChosen(volume) && volume.GetMaterial() != nullptr) {
      made.material = indexOf(*volume.GetMaterial());
      made.sensitiveDetector = allSensitive_ || volume.GetSensitiveDetector() != nullptr ? "any" : "";
    }
    G4ThreeVector low;
    G4ThreeVector high;
    volume.GetSolid()->BoundingLimits(low, high);
    LiveGeometry::Original original{&volume, {}, vectorOf(low), vectorOf(high)};
    for (std::size_t index = 0; index < volume.GetNoDaughters(); ++index) {
      G4VPhysicalVolume& placed = *volume.GetDaughter(index);
      if (originals_.isChosen(volume) || leadsToChosen(*placed.GetLogicalVolume())) {
        place(placed, made);
        original.daughters.resize(made.replica ? 1 : made.daughters.size(), &placed);
      }
    }
    description_.volumes.push_back(std::move(made));
    originals_.volumes.push_back(std::move(original));
    return static_cast<int>(description_.volumes.size()) - 1;
  }

  void place(G4VPhysicalVolume& placed, geo::Volume& mother) {
    G4LogicalVolume& volume = *placed.GetLogicalVolume();
    if (!placed.IsReplicated()) {
      mother.daughters.push_back(
          {placed.GetName(), indexOf(volume), placed.GetCopyNo(), transformOf(placed)});
      return;
    }
    EAxis axis = kUndefined;
    int count = 0;
    double width = 0;
    double offset = 0;
    bool consuming = false;
    placed.GetReplicationData(axis, count, width, offset, consuming);
    if (!placed.IsParameterised()) {
      // Along x, y and z, Geant4 centres the row whatever its offset.
      const std::map<EAxis, geo::Axis> axes{{kXAxis, geo::Axis::x},
                                            {kYAxis, geo::Axis::y},
                                            {kZAxis, geo::Axis::z},
                                            {kRho, geo::Axis::radius},
                                            {kPhi, geo::Axis::phi}};
      mother.replica = {indexOf(volume), axes.at(axis), count, width,
                        axis == kRho || axis == kPhi ? offset : 0};
      return;
    }
    if (placed.GetParameterisation()->IsNested() || placed.IsRegularStructure() ||
        count > mostParameterisedCopies) {
      throw InputError(concat(
          "volume '", placed.GetName(), "': a parameterisation that is nested, regular, or of more than ",
          mostParameterisedCopies, " copies is not supported in or around an offloaded region"));
    }
    for (int copy = 0; copy < count; ++copy) {
      selectCopy(placed, copy);
      const geo::Transform transform = transformOf(placed);
      mother.daughters.push_back(
          {placed.GetName(), add(volume, solids_.readAgain(*volume.GetSolid())), copy, transform});
    }
  }

  bool allSensitive_;
  LiveGeometry::Originals& originals_;
  geo::Description description_;
  SolidReader solids_{description_.solids};
  std::map<const G4Region*, int> regions_;
  std::map<const G4Material*, int> materials_;
  std::map<const G4LogicalVolume*, int> volumes_;
  std::map<const G4LogicalVolume*, bool> leads_;
};

}  // namespace

geo::Description readVolumes(G4VPhysicalVolume& world, const std::vector<std::string>& regions,
                             bool allSensitive, LiveGeometry::Originals& originals) {
  return VolumeReader{regions, allSensitive, originals}.read(*world.GetLogicalVolume());
}

void selectCopy(G4VPhysicalVolume& placed, int copy) {
  G4VPVParameterisation* parameterisation = placed.GetParameterisation();
  G4VSolid* solid = parameterisation->ComputeSolid(copy, &placed);
  solid->ComputeDimensions(parameterisation, copy, &placed);
  parameterisation->ComputeTransformation(copy, &placed);
  placed.SetCopyNo(copy);
  G4LogicalVolume& volume = *placed.GetLogicalVolume();
  volume.SetSolid(solid);
  volume.UpdateMaterial(parameterisation->ComputeMaterial(copy, &placed));
}

}  // namespace bt::geant4

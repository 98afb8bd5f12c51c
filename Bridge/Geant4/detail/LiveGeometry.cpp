#include "Bridge/Geant4/detail/LiveGeometry.h"

#include <G4LogicalVolume.hh>
#include <G4NavigationHistory.hh>
#include <G4ReplicaNavigation.hh>
#include <G4TouchableHistory.hh>
#include <algorithm>

#include "Bridge/Geant4/detail/VolumeReader.h"

namespace bt::geant4 {

bool LiveGeometry::Originals::isChosen(const G4LogicalVolume& volume) const {
  return std::ranges::count(chosenRegions, volume.GetRegion()) > 0;
}

LiveGeometry::LiveGeometry(G4VPhysicalVolume& world, const std::vector<std::string>& regions,
                           bool allSensitive)
    : world_{world}, geometry_{readVolumes(world, regions, allSensitive, originals_), regions} {}

LiveGeometry::Place LiveGeometry::placeOf(std::int64_t cell) const {
  const geo::Description& description = geometry_.description();
  G4NavigationHistory history;
  history.SetFirstEntry(&world_);
  bool lasts = true;
  int volume = description.world;
  for (const int index : geometry_.routeTo(cell)) {
    const geo::Volume& mother = description.volumes[volume];
    G4VPhysicalVolume* placed = originals_.volumes[volume].daughters[mother.replica ? 0 : index];
    const int copy = mother.replica ? index : mother.daughters[index].copyNumber;
    if (mother.replica) {
      G4ReplicaNavigation{}.ComputeTransformation(copy, placed);
      placed->SetCopyNo(copy);
    } else if (placed->IsParameterised()) {
      selectCopy(*placed, copy);
    }
    lasts = lasts && !placed->IsReplicated();
    history.NewLevel(placed, placed->VolumeType(), copy);
    volume = mother.replica ? mother.replica->volume : mother.daughters[index].volume;
  }
  return {new G4TouchableHistory{history}, lasts};
}

}  // namespace bt::geant4

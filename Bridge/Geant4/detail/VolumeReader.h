#pragma once

#include "Bridge/Geant4/detail/LiveGeometry.h"

namespace bt::geant4 {

/// Describes the named regions, the volumes that lead to them, and the outsides of those that lie directly in
/// them. Throws InputError for an unknown region.
geo::Description readVolumes(G4VPhysicalVolume& world, const std::vector<std::string>& regions,
                             bool allSensitive, LiveGeometry::Originals& originals);

/// Gives a parameterised volume the place, solid and material of one of its copies.
void selectCopy(G4VPhysicalVolume& placed, int copy);

}  // namespace bt::geant4

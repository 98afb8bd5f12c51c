#pragma once

#include <G4TouchableHandle.hh>

#include "Core/Geometry/Geometry.h"

class G4LogicalVolume;
class G4Material;
class G4Region;
class G4VPhysicalVolume;

namespace bt::geant4 {

/// The chosen regions of Geant4's geometry as ours, with the way back to its objects.
class LiveGeometry {
public:
  /// What a volume of the description stands for.
  struct Original {
    G4LogicalVolume* volume;
    std::vector<G4VPhysicalVolume*> daughters;  ///< one for each placement, or for the replica
    geo::Vector low, high;                      ///< a box around its solid
  };
  struct Originals {
    std::vector<Original> volumes;
    std::vector<G4Material*> materials;
    std::vector<G4Region*> chosenRegions;

    bool isChosen(const G4LogicalVolume& volume) const;
  };
  struct Place {
    G4TouchableHandle touchable;
    /// If not, a replica or parameterisation is on its path, and holds its state only until the next placeOf.
    bool lasts;
  };

  /// Volumes with a sensitive detector, or all, report their steps. Throws InputError.
  LiveGeometry(G4VPhysicalVolume& world, const std::vector<std::string>& regions, bool allSensitive);

  const geo::Geometry& geometry() const { return geometry_; }
  const Originals& originals() const { return originals_; }

  /// Sets this thread's replicas and parameterisations as Geant4's navigator would in that cell.
  Place placeOf(std::int64_t cell) const;

private:
  G4VPhysicalVolume& world_;
  Originals originals_;
  geo::Geometry geometry_;
};

}  // namespace bt::geant4

#pragma once

#include <map>

#include "Core/Geometry/Description.h"

class G4VSolid;

namespace bt::geant4 {

/// Describes Geant4's solids. One of a type that we lack becomes geo::Unsupported.
class SolidReader {
public:
  explicit SolidReader(std::vector<geo::Solid>& solids) : solids_{solids} {}

  /// Its index; each solid is read once.
  int indexOf(const G4VSolid& solid);
  /// For a solid whose dimensions a parameterisation has just changed.
  int readAgain(const G4VSolid& solid);

private:
  geo::Shape shapeOf(const G4VSolid& solid);
  geo::Shape compoundOf(const G4VSolid& solid);

  std::vector<geo::Solid>& solids_;
  std::map<const G4VSolid*, int> known_;
};

}  // namespace bt::geant4

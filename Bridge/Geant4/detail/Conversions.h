#pragma once

// Geant4 counts in mm and ns, as we do, but in MeV.

#include <CLHEP/Units/SystemOfUnits.h>

#include <G4ThreeVector.hh>
#include <G4Transform3D.hh>

#include "Core/Geometry/Transform.h"

namespace bt::geant4 {

static_assert(CLHEP::mm == 1 && CLHEP::ns == 1);

inline geo::Vector vectorOf(const G4ThreeVector& vector) {
  return {vector.x(), vector.y(), vector.z()};
}

template <class Real>
G4ThreeVector vectorOf(const ThreeVector<Real>& vector) {
  return {vector.x, vector.y, vector.z};
}

inline geo::Transform transformOf(const G4Transform3D& to) {
  return {{{to.xx(), to.xy(), to.xz()}, {to.yx(), to.yy(), to.yz()}, {to.zx(), to.zy(), to.zz()}},
          {to.dx(), to.dy(), to.dz()}};
}

}  // namespace bt::geant4

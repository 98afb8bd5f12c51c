#pragma once

// Shapes that Geant4 and GDML give by their parameters, in the terms of a Description.

#include "Core/Geometry/Description.h"

namespace bt::geo {

/// One end of a trap, by half lengths. `shear` is the tangent of its angle alpha.
struct TrapEnd {
  double y, lowX, highX, shear;
};

/// `lean` is the middle of the end at +halfLength.
Shape trapShape(double halfLength, const PlanePoint& lean, const TrapEnd& low, const TrapEnd& high);

/// `tube` with slanted ends, whose normals may be null for straight ones. Its parts are added to `solids`.
Shape cutTubeShape(const Solid& tube, const Vector& lowNormal, const Vector& highNormal,
                   std::vector<Solid>& solids);

Shape tetrahedronShape(const Vector& a, const Vector& b, const Vector& c, const Vector& d);

}  // namespace bt::geo

#pragma once

// The shapes and places of a replica's slices.

#include "Core/Geometry/Description.h"

namespace bt::geo::detail {

/// What the slice cuts out of the mother, whatever solid its own volume has, as in Geant4. None if that is
/// not a shape of the same kind.
std::optional<Shape> sliceShape(const Shape& mother, const Replica& replica, int copy);

Transform sliceTransform(const Replica& replica, int copy);

}  // namespace bt::geo::detail

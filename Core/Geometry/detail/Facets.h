#pragma once

// Polygons and surfaces of triangles. These functions throw InputError with the bare cause.

#include "Core/Geometry/Description.h"
#include "Core/Geometry/detail/Records.h"

namespace bt::geo::detail {

using Facets = std::vector<std::array<Vector, 3>>;

/// Anticlockwise, and without corners that repeat or lie on a straight side. It must not cross itself.
std::vector<PlanePoint> tidyPolygon(const std::vector<PlanePoint>& corners);

/// Facing outwards.
Facets facetsOf(const Extruded& extruded);
/// Facing outwards, and without those of no area. The surface must be closed.
Facets facetsOf(const Tessellated& tessellated);

/// The faces, if the surface is convex and has few.
std::optional<std::vector<Plane>> convexFaces(const Facets& facets);

std::array<Vector, 8> cornersOf(const Trapezoid& trapezoid);
std::vector<Plane> facesOf(const Trapezoid& trapezoid);

}  // namespace bt::geo::detail

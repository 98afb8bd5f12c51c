#include "Core/Geometry/Shapes.h"

#include <utility>

namespace bt::geo {

Shape trapShape(double halfLength, const PlanePoint& lean, const TrapEnd& low, const TrapEnd& high) {
  Trapezoid trapezoid{{}, halfLength};
  int corner = 0;
  for (const auto& [end, sign] : {std::pair{low, -1.0}, std::pair{high, 1.0}}) {
    if (end.y < 0 || end.lowX < 0 || end.highX < 0) {
      return Unsupported{"a length is negative"};
    }
    for (const auto& [x, y] :
         {PlanePoint{-end.lowX, -end.y}, {end.lowX, -end.y}, {end.highX, end.y}, {-end.highX, end.y}}) {
      trapezoid.corners[corner++] = {sign * lean.x + y * end.shear + x, sign * lean.y + y};
    }
  }
  return trapezoid;
}

/// A longer tube, within two large boxes that have a face in each cut.
Shape cutTubeShape(const Solid& tube, const Vector& lowNormal, const Vector& highNormal,
                   std::vector<Solid>& solids) {
  auto longer = std::get<Tube>(tube.shape);
  const double half = longer.halfLength;
  Boolean boolean{Boolean::Operation::intersect, {{static_cast<int>(solids.size()) + 2}}};
  for (const auto& [given, sign] : {std::pair{lowNormal, -1.0}, {highNormal, 1.0}}) {
    const Vector normal = length(given) > 0 ? unit(given) : Vector{0, 0, sign};
    if (normal.z * sign <= 0) {
      return Unsupported{"the normals of its cuts must point outwards"};
    }
    const double overhang = longer.outerRadius * sqrt(square(normal.x) + square(normal.y)) / abs(normal.z);
    longer.halfLength = max(longer.halfLength, half + overhang + 1);
    const double size = 4 * (half + overhang + longer.outerRadius);
    const Transverse<double> axes{normal};
    const Rotation rotation = Rotation{axes.first, axes.second, normal}.inverse();
    boolean.parts.push_back(
        {static_cast<int>(solids.size()), {rotation, Vector{0, 0, sign * half} - size * normal}});
    solids.push_back({tube.name, Box{{size, size, size}}, tube.where});
  }
  solids.push_back({tube.name, longer, tube.where});
  return boolean;
}

Shape tetrahedronShape(const Vector& a, const Vector& b, const Vector& c, const Vector& d) {
  return Tessellated{{{a, b, c}, {a, c, d}, {a, d, b}, {b, d, c}}};
}

}  // namespace bt::geo

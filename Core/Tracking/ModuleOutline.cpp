#include "Core/Tracking/ModuleOutline.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace bt {

std::array<double, 3> vAxisOf(const SensorModule& module) {
  std::array<double, 3> v{};
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3;
    const int k = (i + 2) % 3;
    v[i] = double{module.normal[j]} * module.uAxis[k] - double{module.normal[k]} * module.uAxis[j];
  }
  return v;
}

std::array<std::array<double, 3>, 4> cornersOf(const SensorModule& module) {
  const double near = module.halfWidth;
  const double far = module.farHalfWidth > 0 ? module.farHalfWidth : near;
  const double length = module.halfLength;
  const double local[4][2] = {{-near, -length}, {near, -length}, {far, length}, {-far, length}};
  const std::array<double, 3> vAxis = vAxisOf(module);
  std::array<std::array<double, 3>, 4> corners{};
  for (int corner = 0; corner < 4; ++corner) {
    for (int i = 0; i < 3; ++i) {
      corners[corner][i] =
          module.centre[i] + local[corner][0] * module.uAxis[i] + local[corner][1] * vAxis[i];
    }
  }
  return corners;
}

void RzBox::include(const RzBox& other) {
  rMin = std::min(rMin, other.rMin);
  rMax = std::max(rMax, other.rMax);
  zMin = std::min(zMin, other.zMin);
  zMax = std::max(zMax, other.zMax);
}

RzBox boundsOf(const SensorModule& module) {
  constexpr double far = std::numeric_limits<double>::infinity();
  RzBox box{far, 0, far, -far};
  const auto corners = cornersOf(module);
  int edgesPassingLeft = 0;
  int edgesPassingRight = 0;
  for (int corner = 0; corner < 4; ++corner) {
    // The largest r is at a corner, but the smallest may be anywhere along an edge.
    const auto [x, y, z] = corners[corner];
    const double dx = corners[(corner + 1) % 4][0] - x;
    const double dy = corners[(corner + 1) % 4][1] - y;
    const double lengthSquared = dx * dx + dy * dy;
    const double along = lengthSquared > 0 ? std::clamp(-(x * dx + y * dy) / lengthSquared, 0.0, 1.0) : 0;
    const double nearX = x + along * dx;
    const double nearY = y + along * dy;
    box.include({std::sqrt(nearX * nearX + nearY * nearY), std::sqrt(x * x + y * y), z, z});
    edgesPassingLeft += x * dy - y * dx > 0 ? 1 : 0;
    edgesPassingRight += x * dy - y * dx < 0 ? 1 : 0;
  }
  if (edgesPassingLeft == 4 || edgesPassingRight == 4) {  // the beam goes through it
    box.rMin = 0;
  }
  return box;
}

}  // namespace bt

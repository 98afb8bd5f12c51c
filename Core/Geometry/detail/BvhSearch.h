#pragma once

// Searches of a bounding-volume hierarchy. A probe gives a lower bound of the distance to what a node holds.

#include "Core/Geometry/detail/SimpleSolids.h"

namespace bt::geo::detail {

struct PointProbe {
  Vector point;

  BT_KERNEL double operator()(const BvhNode& node) const {
    const double x = max(node.low[0] - point.x, point.x - node.high[0]);
    const double y = max(node.low[1] - point.y, point.y - node.high[1]);
    const double z = max(node.low[2] - point.z, point.z - node.high[2]);
    return max(max(x, y), max(z, 0.0));
  }
};

struct RayProbe {
  Vector point, inverse;

  BT_KERNEL explicit RayProbe(const Ray& ray)
      : point{ray.point},
        inverse{inverseOf(ray.heading.x), inverseOf(ray.heading.y), inverseOf(ray.heading.z)} {}

  BT_KERNEL double operator()(const BvhNode& node) const {
    Stretch stretch;
    keep(stretch, (node.low[0] - point.x) * inverse.x, (node.high[0] - point.x) * inverse.x);
    keep(stretch, (node.low[1] - point.y) * inverse.y, (node.high[1] - point.y) * inverse.y);
    keep(stretch, (node.low[2] - point.z) * inverse.z, (node.high[2] - point.z) * inverse.z);
    return stretch.from <= stretch.to ? stretch.from : infinite;
  }

private:
  /// Finite, so that no product is NaN.
  BT_KERNEL static double inverseOf(double rate) { return 1 / (abs(rate) > 1e-30 ? rate : 1e-30); }
  BT_KERNEL static void keep(Stretch& stretch, double a, double b) { stretch.keep(min(a, b), max(a, b)); }
};

/// Calls visit(item) for each leaf that may be nearer than `reach`, the nearer branch first. `visit` may
/// lower the variable that `reach` refers to.
template <class Probe, class Visit>
BT_KERNEL void searchBvh(Span<const BvhNode> nodes, int root, const Probe& probe, const double& reach,
                         const Visit& visit) {
  int waiting[maxBvhDepth];
  double bounds[maxBvhDepth];
  int count = 0;
  int current = root;
  double bound = probe(nodes[root]);
  while (true) {
    if (bound < reach) {
      const BvhNode& node = nodes[current];
      if (node.children >= 0) {
        const double first = probe(nodes[node.children]);
        const double second = probe(nodes[node.children + 1]);
        const int nearer = second < first ? 1 : 0;
        current = node.children + nearer;
        bound = min(first, second);
        waiting[count] = node.children + 1 - nearer;
        bounds[count] = max(first, second);
        count += bounds[count] < reach ? 1 : 0;
        continue;
      }
      visit(node.item);
    }
    if (count == 0) {
      return;
    }
    --count;
    current = waiting[count];
    bound = bounds[count];
  }
}

}  // namespace bt::geo::detail

#pragma once

// Searches among the daughters of one volume, in that volume's frame. Where daughters overlap, they choose as
// Geant4 does: real detectors rely on it.

#include "Core/Geometry/detail/Solids.h"

namespace bt::geo {

struct Boundary {
  double distance;
  int daughter = -1;  ///< the placement that is entered there, or -1
};

namespace detail {

BT_KERNEL bool holds(const GeometryView& view, int placement, const Vector& point) {
  const PlacementRecord& placed = view.placements[placement];
  return contains(view, view.volumes[placed.volume].solid, inward(view, placed.pose, point));
}

BT_KERNEL void shortenToEntry(const GeometryView& view, int placement, const Ray& ray, Boundary& boundary) {
  const PlacementRecord& placed = view.placements[placement];
  const double distance =
      entry(view, view.volumes[placed.volume].solid, inward(view, placed.pose, ray), boundary.distance);
  if (distance < boundary.distance || (distance == boundary.distance && placement < boundary.daughter)) {
    boundary = {distance, placement};
  }
}

BT_KERNEL double safetyFrom(const GeometryView& view, int placement, const Vector& point, double limit) {
  const PlacementRecord& placed = view.placements[placement];
  return min(
      distanceToSurface(view, view.volumes[placed.volume].solid, inward(view, placed.pose, point), -1, limit),
      limit);
}

BT_KERNEL double alongStack(DaughterIndex::Kind kind, const Vector& vector) {
  return kind == DaughterIndex::Kind::x ? vector.x : kind == DaughterIndex::Kind::y ? vector.y : vector.z;
}

/// Where a point lies among the layers of a stack.
struct StackPlace {
  double level;  ///< the coordinate by which the layers are sorted
  int next;      ///< the first layer that reaches that far
  int begin, end;

  BT_KERNEL StackPlace(const GeometryView& view, const VolumeRecord& volume, const Vector& point)
      : begin{volume.index.first}, end{begin + volume.daughterCount} {
    const DaughterIndex& index = volume.index;
    level = index.kind == DaughterIndex::Kind::radius ? radiusOf(point, partOf(view.planes, index.sides))
                                                      : alongStack(index.kind, point);
    const double bin = clamp((level - index.binStart) * index.binsPerLength, 0.0, index.bins.count - 1.0);
    next = view.layerBins[index.bins.first + convert<int>(bin)];
    while (next < end && view.layers[next].high < level) {
      ++next;
    }
  }
};

BT_KERNEL_CALL int daughterInHierarchy(const GeometryView& view, int root, Vector point) {
  int found = -1;
  const double reach = skin;
  searchBvh(view.nodes, root, PointProbe{point}, reach, [&](int placement) {
    if (placement > found && holds(view, placement, point)) {
      found = placement;
    }
  });
  return found;
}

BT_KERNEL_CALL Boundary entryInHierarchy(const GeometryView& view, int root, Ray ray, double limit) {
  Boundary boundary{limit};
  searchBvh(view.nodes, root, RayProbe{ray}, boundary.distance,
            [&](int placement) { shortenToEntry(view, placement, ray, boundary); });
  return boundary;
}

BT_KERNEL_CALL double safetyInHierarchy(const GeometryView& view, int root, Vector point, double limit) {
  searchBvh(view.nodes, root, PointProbe{point}, limit,
            [&](int placement) { limit = safetyFrom(view, placement, point, limit); });
  return limit;
}

/// The last placement that holds the point, or -1. Like the two that follow, it needs a volume with
/// daughters.
BT_KERNEL int daughterAt(const GeometryView& view, const VolumeRecord& volume, const Vector& point) {
  if (volume.index.kind == DaughterIndex::Kind::hierarchy) {
    return daughterInHierarchy(view, volume.index.first, point);
  }
  const StackPlace place{view, volume, point};
  int found = -1;
  for (int layer = place.next; layer < place.end && view.layers[layer].low <= place.level; ++layer) {
    if (view.layers[layer].placement > found && holds(view, view.layers[layer].placement, point)) {
      found = view.layers[layer].placement;
    }
  }
  return found;
}

BT_KERNEL Boundary firstEntry(const GeometryView& view, const VolumeRecord& volume, const Ray& ray,
                              double limit) {
  const DaughterIndex& index = volume.index;
  if (index.kind == DaughterIndex::Kind::hierarchy) {
    return entryInHierarchy(view, index.first, ray, limit);
  }
  // Bounds of the rates at which the level rises and falls along the ray.
  double rise = 1;
  double fall = index.sides.count > 0 || TransverseRay{ray}.outward < 0 ? 1 : 0;
  if (index.kind != DaughterIndex::Kind::radius) {
    rise = max(alongStack(index.kind, ray.heading), 0.0);
    fall = max(-alongStack(index.kind, ray.heading), 0.0);
  }
  const StackPlace place{view, volume, ray.point};
  Boundary boundary{limit};
  int below = place.next - 1;
  int above = place.next;
  while (true) {
    int layer = 0;
    if (below >= place.begin && place.level - view.layers[below].high <= fall * boundary.distance) {
      layer = below--;
    } else if (above < place.end && view.layers[above].low - place.level <= rise * boundary.distance) {
      layer = above++;
    } else {
      return boundary;
    }
    shortenToEntry(view, view.layers[layer].placement, ray, boundary);
  }
}

BT_KERNEL double safetyFromDaughters(const GeometryView& view, const VolumeRecord& volume,
                                     const Vector& point, double limit) {
  if (volume.index.kind == DaughterIndex::Kind::hierarchy) {
    return safetyInHierarchy(view, volume.index.first, point, limit);
  }
  const StackPlace place{view, volume, point};
  int below = place.next - 1;
  int above = place.next;
  while (true) {
    const double down = below >= place.begin ? place.level - view.layers[below].high : infinite;
    const double up = above < place.end ? view.layers[above].low - place.level : infinite;
    if (!(min(down, up) < limit)) {
      return limit;
    }
    const int layer = down < up ? below-- : above++;
    limit = safetyFrom(view, view.layers[layer].placement, point, limit);
  }
}

}  // namespace detail
}  // namespace bt::geo

#pragma once

// What a transport kernel asks of the geometry, for one track at a time. Points and headings are in the
// world's frame, and headings are unit vectors. docs/geometry.md shows a stepping loop.

#include "Core/Geometry/detail/Daughters.h"

namespace bt::geo {

/// How far a track is moved past a boundary, in mm, so that it is always inside the cell that it is said to
/// be in.
inline constexpr double boundaryPush = 1e-6;

/// A cell, which is one volume of the unfolded tree, with what makes steps in it quick.
/// The cell's number alone is enough to store: see locationOf.
struct Location {
  Transform frame;    ///< from the volume's frame to the world's
  std::int64_t cell;  ///< 0 for the world; a cell's descendants follow it without a gap
  int volume;
  unsigned char depth;   ///< entries of the path; 0 outside the world, where the rest means nothing
  unsigned char stalls;  ///< crossings in a row that led nowhere
  bool rotated;          ///< if not, the frame's rotation is not set
  int path[maxDepth];    ///< placements, the world first

  BT_KERNEL bool inWorld() const { return depth > 0; }
  BT_KERNEL Vector localPoint(const Vector& point) const { return localHeading(point - frame.origin); }
  BT_KERNEL Vector localHeading(const Vector& heading) const {
    return rotated ? frame.rotation.undo(heading) : heading;
  }
};

namespace detail {

/// Derives the rest from the path, always from the world down, so that it does not depend on a track's past.
BT_KERNEL void followPath(const GeometryView& view, Location& location, int depth) {
  Vector origin{0, 0, 0};
  std::int64_t cell = 0;
  int volume = view.placements[0].volume;
  bool rotated = false;
  Rotation& rotation = location.frame.rotation;
  for (int level = 1; level < depth; ++level) {
    const PlacementRecord& placed = view.placements[location.path[level]];
    origin = origin + (rotated ? rotation * placed.pose.origin : placed.pose.origin);
    if (placed.pose.rotation >= 0) {
      rotation =
          rotated ? rotation * view.rotations[placed.pose.rotation] : view.rotations[placed.pose.rotation];
      rotated = true;
    }
    cell += placed.cellOffset;
    volume = placed.volume;
  }
  location.frame.origin = origin;
  location.cell = depth > 0 ? cell : -1;
  location.volume = volume;
  location.depth = static_cast<unsigned char>(depth);
  location.rotated = rotated;
}

/// Climbs until a volume holds the point, and then descends. `likely` is a daughter to try first, or -1.
BT_KERNEL void search(const GeometryView& view, Location& location, const Vector& point, int likely) {
  Vector local = location.localPoint(point);
  int depth = location.depth;
  int volume = location.volume;
  int daughter = likely >= 0 && holds(view, likely, local) ? likely : -1;
  while (daughter < 0 && !contains(view, view.volumes[volume].solid, local)) {
    if (--depth == 0) {
      followPath(view, location, 0);
      return;
    }
    local = outward(view, view.placements[location.path[depth]].pose, local);
    volume = view.placements[location.path[depth - 1]].volume;
  }
  bool changed = depth != location.depth;
  while (view.volumes[volume].daughterCount > 0) {
    daughter = daughter >= 0 ? daughter : daughterAt(view, view.volumes[volume], local);
    if (daughter < 0) {
      break;
    }
    const PlacementRecord& placed = view.placements[daughter];
    location.path[depth++] = daughter;
    local = inward(view, placed.pose, local);
    volume = placed.volume;
    daughter = -1;
    changed = true;
  }
  if (changed) {
    followPath(view, location, depth);
  }
}

}  // namespace detail

/// The cell of that number, from 0 to Geometry::cellCount() - 1.
BT_KERNEL Location locationOf(const GeometryView& view, std::int64_t cell) {
  Location location{};
  int depth = 1;
  for (int volume = view.placements[0].volume; cell > 0;) {
    int low = view.volumes[volume].firstDaughter;
    for (int high = low + view.volumes[volume].daughterCount; high - low > 1;) {
      const int middle = low + (high - low) / 2;
      (view.placements[middle].cellOffset <= cell ? low : high) = middle;
    }
    location.path[depth++] = low;
    cell -= view.placements[low].cellOffset;
    volume = view.placements[low].volume;
  }
  detail::followPath(view, location, depth);
  return location;
}

/// After a move of any length within the world. It is quickest if the point is near.
BT_KERNEL void relocate(const GeometryView& view, Location& location, const Vector& point) {
  assert(location.inWorld());
  detail::search(view, location, point, -1);
}

/// The deepest cell that holds the point.
BT_KERNEL Location locate(const GeometryView& view, const Vector& point) {
  Location location{};
  detail::followPath(view, location, isFinite(point.x + point.y + point.z) ? 1 : 0);
  if (location.inWorld()) {
    relocate(view, location, point);
  }
  return location;
}

/// The cell whose path is the first `depth` entries of this one's.
BT_KERNEL Location ancestorOf(const GeometryView& view, Location location, int depth) {
  assert(depth >= 1 && depth <= location.depth);
  detail::followPath(view, location, depth);
  return location;
}

/// The copy number of the cell, or of its ancestor that many levels up.
BT_KERNEL int copyNumberOf(const GeometryView& view, const Location& location, int levelsUp = 0) {
  return view.placements[location.path[location.depth - 1 - levelsUp]].copyNumber;
}

/// The distance to the cell's outer surface, whatever daughters lie between, or `limit` if that is less.
BT_KERNEL double distanceToLeave(const GeometryView& view, const Location& location, const Vector& point,
                                 const Vector& heading, double limit = infinite) {
  const detail::Ray ray{location.localPoint(point), location.localHeading(heading)};
  return min(detail::exit(view, view.volumes[location.volume].solid, ray, limit), limit);
}

/// The first boundary ahead. There is one within the limit only if its distance is less than `limit`.
BT_KERNEL Boundary findBoundary(const GeometryView& view, const Location& location, const Vector& point,
                                const Vector& heading, double limit = infinite) {
  const VolumeRecord& volume = view.volumes[location.volume];
  const detail::Ray ray{location.localPoint(point), location.localHeading(heading)};
  const double reach = min(detail::exit(view, volume.solid, ray, limit), limit);
  return volume.daughterCount > 0 ? detail::firstEntry(view, volume, ray, reach) : Boundary{reach};
}

/// A distance, from 0 to `limit`, that the point can move in any direction without leaving its cell.
BT_KERNEL double safety(const GeometryView& view, const Location& location, const Vector& point,
                        double limit = infinite) {
  const VolumeRecord& volume = view.volumes[location.volume];
  const Vector local = location.localPoint(point);
  const double reach = min(detail::distanceToSurface(view, volume.solid, local, 1, limit), limit);
  return max(volume.daughterCount > 0 ? detail::safetyFromDaughters(view, volume, local, reach) : reach, 0.0);
}

/// Moves the point from where findBoundary was asked to just past the boundary, finds its cell, and returns
/// how far it went. A track that finds itself in the same cell at once, as at a grazing angle, is pushed four
/// times as far each time, up to 1 mm: so every call makes progress, whatever the overlaps.
BT_KERNEL double crossBoundary(const GeometryView& view, Location& location, Vector& point,
                               const Vector& heading, const Boundary& boundary) {
  const bool atOnce = boundary.distance < boundaryPush;
  const int stalls = atOnce ? location.stalls : 0;
  const double distance = fma(boundaryPush, static_cast<double>(1 << (2 * stalls)), boundary.distance);
  const std::int64_t before = location.cell;
  point = addScaled(distance, heading, point);
  detail::search(view, location, point, boundary.daughter);
  location.stalls = static_cast<unsigned char>(atOnce && location.cell == before ? min(stalls + 1, 10) : 0);
  return distance;
}

/// Whether the cell is an empty box along the world's axes. BoxLanes.h then serves for many tracks at once,
/// with the centre `location.frame.origin` and these half sizes.
BT_KERNEL bool isPlainBox(const GeometryView& view, const Location& location, Vector& half) {
  const VolumeRecord& volume = view.volumes[location.volume];
  half = volume.solid.size;
  return volume.solid.kind == detail::SolidKind::box && volume.daughterCount == 0 && !location.rotated;
}

}  // namespace bt::geo

#pragma once

// A built geometry as kernels see it: arrays of records that refer to one another by index.

#include <cstdint>

#include "Core/Geometry/detail/Records.h"

namespace bt::geo {

/// Levels of volumes, with the world and without assemblies.
inline constexpr int maxDepth = 24;

/// A logical volume. One that lies in two regions has a record for each, and so has each radial replica.
struct VolumeRecord {
  detail::SolidRecord solid;
  int material;  ///< in Geometry::materials(); -1 outside the chosen regions
  int region;    ///< in Geometry::regions()
  int source;    ///< in the description's volumes
  int firstDaughter, daughterCount;
  bool sensitive;
  detail::DaughterIndex index;

  BT_KERNEL bool transported() const { return material >= 0; }
};

/// A volume in its mother. The first one is the world.
struct PlacementRecord {
  detail::Pose pose;
  int volume;
  int copyNumber;
  std::int64_t cellOffset;  ///< its cell less its mother's
};

struct GeometryView {
  Span<const VolumeRecord> volumes;
  Span<const PlacementRecord> placements;
  Span<const Rotation> rotations;
  Span<const detail::BvhNode> nodes;
  Span<const detail::Layer> layers;
  Span<const int> layerBins;
  Span<const detail::Plane> planes;
  Span<const detail::Edge> edges;
  Span<const detail::Triangle> triangles;
  Span<const detail::Term> terms;
};

}  // namespace bt::geo

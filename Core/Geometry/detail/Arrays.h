#pragma once

#include <vector>

#include "Core/Geometry/GeometryView.h"

namespace bt::geo::detail {

/// The arrays of a GeometryView while they grow.
struct Arrays {
  std::vector<VolumeRecord> volumes;
  std::vector<PlacementRecord> placements;
  std::vector<Rotation> rotations;
  std::vector<BvhNode> nodes;
  std::vector<Layer> layers;
  std::vector<int> layerBins;
  std::vector<Plane> planes;
  std::vector<Edge> edges;
  std::vector<Triangle> triangles;
  std::vector<Term> terms;

  /// Throws InputError unless the transform keeps lengths.
  Pose addPose(const Transform& transform);
};

template <class T>
int countOf(const std::vector<T>& values) {
  return static_cast<int>(values.size());
}

template <class T>
Range append(std::vector<T>& all, const std::vector<T>& more) {
  const Range range{countOf(all), countOf(more)};
  all.insert(all.end(), more.begin(), more.end());
  return range;
}

}  // namespace bt::geo::detail

#pragma once

// A closed surface of triangles.

#include "Core/Geometry/detail/BvhSearch.h"

namespace bt::geo::detail {

BT_KERNEL double squaredDistanceToSegment(const Vector& offset, const Vector& side) {
  const Vector rest = addScaled(-clamp(dot(offset, side) / dot(side, side), 0.0, 1.0), side, offset);
  return dot(rest, rest);
}

BT_KERNEL double distanceTo(const Triangle& triangle, const Vector& point) {
  const Vector offset = point - triangle.corner;
  const Vector normal = cross(triangle.first, triangle.second);
  const double u = dot(cross(offset, triangle.second), normal);
  const double v = dot(cross(triangle.first, offset), normal);
  if (u >= 0 && v >= 0 && u + v <= dot(normal, normal)) {
    return abs(dot(offset, normal)) / length(normal);
  }
  const double toThird = squaredDistanceToSegment(offset - triangle.first, triangle.second - triangle.first);
  return sqrt(min(toThird, min(squaredDistanceToSegment(offset, triangle.first),
                               squaredDistanceToSegment(offset, triangle.second))));
}

struct MeshHit {
  double distance = infinite;
  bool leaving = false;
  bool atEdge = false;
};

/// The first triangle that the ray passes outwards (`sense` 1), inwards (-1) or either way (0).
/// Moller and Trumbore, "Fast, minimum storage ray-triangle intersection" (1997).
BT_KERNEL_CALL MeshHit firstHit(Span<const BvhNode> nodes, Span<const Triangle> triangles, int root,
                                const Ray& ray, double sense) {
  constexpr double margin = 1e-10;  // as a share of the triangle's size
  MeshHit hit;
  searchBvh(nodes, root, RayProbe{ray}, hit.distance, [&](int item) {
    const Triangle& triangle = triangles[item];
    const Vector normal = cross(triangle.first, triangle.second);
    const double rate = dot(normal, ray.heading);
    if (sense * rate < 0 || rate * rate <= parallel * parallel * dot(normal, normal)) {
      return;
    }
    const double inverse = 1 / rate;
    const Vector offset = triangle.corner - ray.point;
    const Vector moment = cross(offset, ray.heading);
    const double u = dot(moment, triangle.second) * inverse;
    const double v = -dot(moment, triangle.first) * inverse;
    const double inwards = min(min(u, v), 1 - u - v);
    const double height = dot(offset, normal);
    const double distance = height * inverse;
    const bool onFace = height * height <= skin * skin * dot(normal, normal);
    if (inwards >= -margin && distance < hit.distance && (distance > 0 || onFace)) {
      hit = {onFace && sense == 0 ? 0 : max(distance, 0.0), rate > 0, inwards < 100 * margin};
    }
  });
  return hit;
}

struct MeshSolid {
  Span<const BvhNode> nodes;
  Span<const Triangle> triangles;
  int root;

  /// By the side from which a ray meets the first face. One that meets an edge is replaced by another.
  BT_KERNEL bool contains(const Vector& point) const {
    if (PointProbe{point}(nodes[root]) > 0) {
      return false;
    }
    Vector heading{0.3713906763541037, 0.5570860145311556, 0.7427813527082074};
    MeshHit hit;
    for (int attempt = 0; attempt < 4; ++attempt) {
      hit = firstHit(nodes, triangles, root, {point, heading}, 0);
      if (!hit.atEdge || hit.distance == 0) {
        break;
      }
      heading = {-heading.y, heading.z, heading.x};
    }
    return hit.leaving || hit.distance == 0;
  }

  BT_KERNEL double distanceToSurface(const Vector& point, double limit) const {
    double nearest = limit;
    searchBvh(nodes, root, PointProbe{point}, nearest,
              [&](int item) { nearest = min(distanceTo(triangles[item], point), nearest); });
    return nearest;
  }

  BT_KERNEL double crossing(const Ray& ray, double sense) const {
    return firstHit(nodes, triangles, root, ray, sense).distance;
  }
};

}  // namespace bt::geo::detail

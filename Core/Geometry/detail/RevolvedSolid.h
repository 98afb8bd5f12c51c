#pragma once

// Cones, polycones and polyhedra: an outline in (r, z).

#include "Core/Geometry/detail/SimpleSolids.h"

namespace bt::geo::detail {

/// The distance from the z axis, or with sides the largest projection on their normals. Neither changes
/// faster than the point moves, so a distance in (r, z) is a lower bound of the distance in space.
BT_KERNEL double radiusOf(const Vector& point, Span<const Plane> sides) {
  if (sides.empty()) {
    return radiusOf(point);
  }
  double radius = 0;
  for (int side = 0; side < sides.size(); ++side) {
    radius = max(radius, fma(sides[side].normal.x, point.x, sides[side].normal.y * point.y));
  }
  return radius;
}

BT_KERNEL double squaredDistance(const Edge& edge, double r, double z) {
  const double along = fma(r - edge.r, edge.alongR, (z - edge.z) * edge.alongZ);
  const double height = fma(r - edge.r, edge.alongZ, -((z - edge.z) * edge.alongR));
  const double beyond = along - clamp(along, 0.0, edge.length);
  return fma(beyond, beyond, height * height);
}

/// The edges leave out those on the axis, which are no surface.
struct RevolvedSolid {
  Span<const Edge> edges;
  Span<const Plane> sides;

  BT_KERNEL double clearance(const Vector& point) const {
    const double r = radiusOf(point, sides);
    double nearest = infinite;
    bool inside = false;
    for (int index = 0; index < edges.size(); ++index) {
      const Edge& edge = edges[index];
      nearest = min(nearest, squaredDistance(edge, r, point.z));
      // Count the edges that a line towards larger r crosses.
      if ((edge.z > point.z) != (edge.endZ > point.z)) {
        inside ^= ((point.z - edge.z) * edge.alongR > (r - edge.r) * edge.alongZ) == (edge.alongZ > 0);
      }
    }
    return inside ? sqrt(nearest) : -sqrt(nearest);
  }

  /// Where the ray first passes the surface outwards (`sense` 1) or inwards (-1).
  BT_KERNEL double crossing(const Ray& ray, double sense) const {
    double nearest = infinite;
    for (int index = 0; index < edges.size(); ++index) {
      const Edge& edge = edges[index];
      const auto consider = [&](double distance) {
        if (distance < nearest) {
          const double ahead = max(distance, 0.0);
          const Vector hit = ray.at(ahead);
          if (squaredDistance(edge, radiusOf(hit, sides), hit.z) < faceMargin * faceMargin) {
            nearest = ahead;
          }
        }
      };
      // The edge's line is alongZ * r = level, and along the ray the level is level0 + level1 * t.
      const double level0 = fma(ray.point.z - edge.z, edge.alongR, edge.alongZ * edge.r);
      const double level1 = ray.heading.z * edge.alongR;
      if (edge.alongZ == 0) {
        consider(toPlane(level0, -level1, sense));
      } else if (sides.empty()) {
        consider(toCone(ray, edge.alongZ, level0, level1, sense));
      } else {
        for (int side = 0; side < sides.size(); ++side) {
          const Vector normal = edge.alongZ * sides[side].normal;
          consider(toPlane(level0 - dot(normal, ray.point), dot(normal, ray.heading) - level1, sense));
        }
      }
    }
    return nearest;
  }

private:
  BT_KERNEL static double toPlane(double depth, double rate, double sense) {
    return sense * rate > parallel && sense * depth > -faceMargin ? depth / rate : infinite;
  }

  /// Solves |q0 + q1 t|^2 = (level0 + level1 t)^2, with q = slope * (x, y). The discriminant is written so
  /// that it keeps its digits for a cone that is nearly flat.
  BT_KERNEL static double toCone(const Ray& ray, double slope, double level0, double level1, double sense) {
    const Vector q0{slope * ray.point.x, slope * ray.point.y, 0};
    const Vector q1{slope * ray.heading.x, slope * ray.heading.y, 0};
    const Vector mixed = level0 * q1 - level1 * q0;
    const double discriminant = dot(mixed, mixed) - square(cross(q0, q1).z);
    const double quadratic = dot(q1, q1) - level1 * level1;
    const double linear = dot(q0, q1) - level0 * level1;
    if (!(discriminant > 0)) {
      // A ray that is steeper than the cone cannot miss it, so it goes through the tip.
      return quadratic < 0 && sense * level1 < 0 ? -linear / quadratic : infinite;
    }
    const double root = copySign(sqrt(discriminant), sense * slope);
    return root * linear <= 0 ? (root - linear) / quadratic
                              : (level0 * level0 - dot(q0, q0)) / (root + linear);
  }
};

}  // namespace bt::geo::detail

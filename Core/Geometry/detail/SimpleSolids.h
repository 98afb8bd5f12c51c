#pragma once

// Boxes, tubes, balls and convex polyhedra. Solids.h says what clearance, entry and exit are.

#include "Core/Geometry/BoxLanes.h"

namespace bt::geo::detail {

struct Ray {
  Vector point, heading;

  BT_KERNEL Vector at(double distance) const { return addScaled(distance, heading, point); }
};

/// The part of a ray that lies within all the bounds given so far.
struct Stretch {
  double from = 0;
  double to = infinite;

  BT_KERNEL void keep(double start, double end) {
    from = max(from, start);
    to = min(to, end);
  }
  /// `height` is that of the ray's start above a plane.
  BT_KERNEL void keepBelow(double height, double rate) {
    if (rate > parallel) {
      to = min(to, -height / rate);
    } else if (rate < -parallel) {
      from = max(from, -height / rate);
    } else if (height > skin) {
      to = -infinite;
    }
  }
  BT_KERNEL void keepInSlab(double half, double position, double rate) {
    if (abs(rate) > parallel) {
      const double inverse = 1 / rate;
      const double face = copySign(half, rate);
      keep((-face - position) * inverse, (face - position) * inverse);
    } else if (abs(position) > half + skin) {
      to = -infinite;
    }
  }
  BT_KERNEL double entry() const { return from < to ? from : infinite; }
};

BT_KERNEL double boxEntry(const Vector& half, const Ray& ray) {
  Stretch stretch;
  stretch.keepInSlab(half.x, ray.point.x, ray.heading.x);
  stretch.keepInSlab(half.y, ray.point.y, ray.heading.y);
  stretch.keepInSlab(half.z, ray.point.z, ray.heading.z);
  return stretch.entry();
}

BT_KERNEL double radiusOf(const Vector& point) {
  return sqrt(fma(point.x, point.x, point.y * point.y));
}

/// A ray seen along z. It meets the circle of radius R at (-outward +- sqrt(discriminant(R))) / speedSquared.
struct TransverseRay {
  double speedSquared, outward, moment;

  BT_KERNEL explicit TransverseRay(const Ray& ray)
      : speedSquared{fma(ray.heading.x, ray.heading.x, ray.heading.y * ray.heading.y)},
        outward{fma(ray.point.x, ray.heading.x, ray.point.y * ray.heading.y)},
        moment{fma(ray.point.x, ray.heading.y, -(ray.point.y * ray.heading.x))} {}

  BT_KERNEL bool moves() const { return speedSquared > parallel * parallel; }
  /// Unlike b^2 - ac, this form keeps its digits far from the circle.
  BT_KERNEL double discriminant(double radius) const {
    return fma(speedSquared, radius * radius, -(moment * moment));
  }
};

BT_KERNEL double tubeClearance(const Vector& size, const Vector& point) {
  const double radius = radiusOf(point);
  const double clearance = min(size.z - abs(point.z), size.y - radius);
  return size.x > 0 ? min(clearance, radius - size.x) : clearance;
}

BT_KERNEL double tubeExit(const Vector& size, const Ray& ray) {
  const double toEnd = slabExit(size.z, ray.point.z, ray.heading.z);
  const TransverseRay across{ray};
  const double inner = across.discriminant(size.x);
  const bool meetsInner = min(inner, -across.outward) > 0;
  const double root = sqrt(meetsInner ? inner : max(across.discriminant(size.y), 0.0));
  const double toWall = ((meetsInner ? -root : root) - across.outward) / across.speedSquared;
  return max(across.moves() ? min(toEnd, toWall) : toEnd, 0.0);
}

BT_KERNEL double tubeEntry(const Vector& size, const Ray& ray) {
  Stretch stretch;
  stretch.keepInSlab(size.z, ray.point.z, ray.heading.z);
  const TransverseRay across{ray};
  if (!across.moves()) {
    const double radius = radiusOf(ray.point);
    return radius <= size.y + skin && radius >= size.x - skin ? stretch.entry() : infinite;
  }
  const double outer = across.discriminant(size.y);
  if (outer <= 0) {
    return infinite;
  }
  const double inverse = 1 / across.speedSquared;
  const double outerRoot = sqrt(outer);
  stretch.keep((-outerRoot - across.outward) * inverse, (outerRoot - across.outward) * inverse);
  const double inner = across.discriminant(size.x);
  if (inner > 0) {
    const double innerRoot = sqrt(inner);
    if (stretch.from >= (-innerRoot - across.outward) * inverse) {
      stretch.from = max(stretch.from, (innerRoot - across.outward) * inverse);
    }
  }
  return stretch.entry();
}

BT_KERNEL Stretch stretchInBall(double radius, const Ray& ray) {
  const Vector moment = cross(ray.point, ray.heading);
  const double halfChord = sqrt(max(fma(radius, radius, -dot(moment, moment)), 0.0));
  const double closest = -dot(ray.point, ray.heading);
  return {max(closest - halfChord, 0.0), closest + halfChord};
}

BT_KERNEL double convexClearance(Span<const Plane> planes, const Vector& point) {
  double clearance = infinite;
  for (int index = 0; index < planes.size(); ++index) {
    clearance = min(clearance, planes[index].offset - dot(planes[index].normal, point));
  }
  return clearance;
}

BT_KERNEL Stretch stretchInConvex(Span<const Plane> planes, const Ray& ray) {
  Stretch stretch;
  for (int index = 0; index < planes.size(); ++index) {
    const Plane& plane = planes[index];
    stretch.keepBelow(dot(plane.normal, ray.point) - plane.offset, dot(plane.normal, ray.heading));
  }
  return stretch;
}

}  // namespace bt::geo::detail

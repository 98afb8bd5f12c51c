#pragma once

// What the navigator asks of any solid, in the solid's own frame:
//   clearance  a lower bound of the distance to the surface; positive inside and negative outside
//   entry      the distance along a ray from a point outside to the solid; infinite if the ray misses it
//   exit       the distance along a ray from a point inside to the surface

#include "Core/Geometry/GeometryView.h"
#include "Core/Geometry/detail/MeshSolid.h"
#include "Core/Geometry/detail/RevolvedSolid.h"

namespace bt::geo::detail {

template <class T>
BT_KERNEL Span<const T> partOf(Span<const T> all, Range range) {
  return all.slice(range.first, range.count);
}

BT_KERNEL Vector inward(const GeometryView& view, const Pose& pose, const Vector& point) {
  const Vector offset = point - pose.origin;
  return pose.rotation < 0 ? offset : view.rotations[pose.rotation].undo(offset);
}

BT_KERNEL Ray inward(const GeometryView& view, const Pose& pose, const Ray& ray) {
  const Vector offset = ray.point - pose.origin;
  if (pose.rotation < 0) {
    return {offset, ray.heading};
  }
  const Rotation& rotation = view.rotations[pose.rotation];
  return {rotation.undo(offset), rotation.undo(ray.heading)};
}

BT_KERNEL Vector outward(const GeometryView& view, const Pose& pose, const Vector& point) {
  return (pose.rotation < 0 ? point : view.rotations[pose.rotation] * point) + pose.origin;
}

BT_KERNEL RevolvedSolid asRevolved(const GeometryView& view, const SolidRecord& solid) {
  return {partOf(view.edges, solid.parts), partOf(view.planes, solid.sides)};
}

BT_KERNEL MeshSolid asMesh(const GeometryView& view, const SolidRecord& solid) {
  return {view.nodes, view.triangles, solid.parts.first};
}

BT_KERNEL_CALL double meshDistance(const GeometryView& view, const SolidRecord& solid, const Vector& point,
                                   double limit) {
  return asMesh(view, solid).distanceToSurface(point, limit);
}

/// A primitive is any solid but a Boolean one. Clearances beyond `limit` need not be found.
BT_KERNEL_CALL double primitiveClearance(const GeometryView& view, const SolidRecord& solid,
                                         const Vector& point, double limit) {
  switch (solid.kind) {
    case SolidKind::box:
      return boxClearance(solid.size, point);
    case SolidKind::tube:
      return tubeClearance(solid.size, point);
    case SolidKind::ball:
      return solid.size.x - length(point);
    case SolidKind::convex:
      return convexClearance(partOf(view.planes, solid.parts), point);
    case SolidKind::revolved:
      return asRevolved(view, solid).clearance(point);
    default:
      const double distance = meshDistance(view, solid, point, limit);
      return asMesh(view, solid).contains(point) ? distance : -distance;
  }
}

BT_KERNEL bool primitiveContains(const GeometryView& view, const SolidRecord& solid, const Vector& point) {
  if (solid.kind == SolidKind::mesh) {
    return asMesh(view, solid).contains(point);
  }
  return primitiveClearance(view, solid, point, infinite) >= -skin;
}

/// The exit or the entry. The exit is infinite where the ray finds no surface.
BT_KERNEL_CALL double primitiveCrossing(const GeometryView& view, const SolidRecord& solid, const Ray& ray,
                                        bool fromInside) {
  Stretch stretch;
  switch (solid.kind) {
    case SolidKind::box:
      return fromInside ? boxExit(solid.size, ray.point, ray.heading) : boxEntry(solid.size, ray);
    case SolidKind::tube:
      return fromInside ? tubeExit(solid.size, ray) : tubeEntry(solid.size, ray);
    case SolidKind::ball:
      stretch = stretchInBall(solid.size.x, ray);
      break;
    case SolidKind::convex:
      stretch = stretchInConvex(partOf(view.planes, solid.parts), ray);
      break;
    case SolidKind::revolved:
      return asRevolved(view, solid).crossing(ray, fromInside ? 1 : -1);
    default:
      return asMesh(view, solid).crossing(ray, fromInside ? 1 : -1);
  }
  return fromInside ? max(stretch.to, 0.0) : stretch.entry();
}

/// Combines a number from each primitive that is positive inside it and negative outside, and whose size says
/// how far that holds. A union is then the larger of two, and an intersection the smaller.
template <class Measure>
BT_KERNEL double combine(Span<const Term> terms, const Measure& measure) {
  double operands[maxTermDepth];
  int count = 0;
  double last = 0;
  for (int index = 0; index < terms.size(); ++index) {
    const Term& term = terms[index];
    if (term.kind == Term::Kind::unite) {
      last = max(last, operands[--count]);
    } else if (term.kind == Term::Kind::intersect) {
      last = min(last, operands[--count]);
    } else {
      operands[count++] = last;
      const double value = measure(term);
      last = term.kind == Term::Kind::complement ? -value : value;
    }
  }
  return last;
}

BT_KERNEL_CALL bool generalContains(const GeometryView& view, const SolidRecord& solid, const Vector& point) {
  if (solid.kind != SolidKind::boolean) {
    return primitiveContains(view, solid, point);
  }
  const auto side = [&](const Term& term) {
    return primitiveContains(view, term.solid, inward(view, term.pose, point)) ? 1.0 : -1.0;
  };
  return combine(partOf(view.terms, solid.parts), side) > 0;
}

BT_KERNEL_CALL double generalClearance(const GeometryView& view, const SolidRecord& solid,
                                       const Vector& point, double limit) {
  if (solid.kind != SolidKind::boolean) {
    return primitiveClearance(view, solid, point, limit);
  }
  return combine(partOf(view.terms, solid.parts), [&](const Term& term) {
    return primitiveClearance(view, term.solid, inward(view, term.pose, point), limit);
  });
}

/// A Boolean solid is searched in strides over which no primitive can change the answer. If they run out, the
/// result is too short, which costs the navigator a step and nothing else.
BT_KERNEL_CALL double generalCrossing(const GeometryView& view, const SolidRecord& solid, const Ray& ray,
                                      bool fromInside, double limit) {
  if (solid.kind != SolidKind::boolean) {
    const double distance = primitiveCrossing(view, solid, ray, fromInside);
    return fromInside && distance == infinite ? 0 : distance;
  }
  constexpr double smallestNudge = 100 * skin;
  double nudge = smallestNudge;
  double distance = 0;
  for (int stride = 0; stride < 256 && distance < limit; ++stride) {
    const Ray ahead{ray.at(distance + nudge), ray.heading};
    const double run = combine(partOf(view.terms, solid.parts), [&](const Term& term) {
      const Ray local = inward(view, term.pose, ahead);
      const bool inside = primitiveContains(view, term.solid, local.point);
      const double crossing = primitiveCrossing(view, term.solid, local, inside);
      const bool bounded = term.solid.kind != SolidKind::convex && term.solid.size.x != infinite;
      // A bounded solid without an exit has the point in its skin.
      return inside ? (bounded && crossing == infinite ? skin : max(crossing, skin)) : -max(crossing, skin);
    });
    if ((run > 0) != fromInside) {
      break;
    }
    distance += nudge + abs(run);
    nudge = abs(run) > skin ? smallestNudge : min(4 * nudge, 1.0);  // a grazing ray stays long in a skin
  }
  return distance;
}

BT_KERNEL bool contains(const GeometryView& view, const SolidRecord& solid, const Vector& point) {
  if (solid.kind == SolidKind::box) {
    return boxClearance(solid.size, point) >= -skin;
  }
  if (solid.kind == SolidKind::tube) {
    return tubeClearance(solid.size, point) >= -skin;
  }
  return generalContains(view, solid,
                         Vector{point});  // a copy, so that the point itself can stay in registers
}

BT_KERNEL double clearance(const GeometryView& view, const SolidRecord& solid, const Vector& point,
                           double limit) {
  if (solid.kind == SolidKind::box) {
    return boxClearance(solid.size, point);
  }
  if (solid.kind == SolidKind::tube) {
    return tubeClearance(solid.size, point);
  }
  return generalClearance(view, solid, Vector{point}, limit);
}

/// The clearance of a point that is known to lie inside (`side` 1) or outside (-1), times `side`. A mesh is
/// spared the ray that would find the side.
BT_KERNEL double distanceToSurface(const GeometryView& view, const SolidRecord& solid, const Vector& point,
                                   double side, double limit) {
  return solid.kind == SolidKind::mesh ? meshDistance(view, solid, Vector{point}, limit)
                                       : side * clearance(view, solid, point, limit);
}

/// Beyond `limit`, the result may be any distance from `limit` on.
BT_KERNEL double entry(const GeometryView& view, const SolidRecord& solid, const Ray& ray, double limit) {
  if (solid.kind == SolidKind::box) {
    return boxEntry(solid.size, ray);
  }
  if (solid.kind == SolidKind::tube) {
    return tubeEntry(solid.size, ray);
  }
  return generalCrossing(view, solid, Ray{ray}, false, limit);
}

BT_KERNEL double exit(const GeometryView& view, const SolidRecord& solid, const Ray& ray, double limit) {
  if (solid.kind == SolidKind::box) {
    return boxExit(solid.size, ray.point, ray.heading);
  }
  if (solid.kind == SolidKind::tube) {
    return tubeExit(solid.size, ray);
  }
  return generalCrossing(view, solid, Ray{ray}, true, limit);
}

}  // namespace bt::geo::detail

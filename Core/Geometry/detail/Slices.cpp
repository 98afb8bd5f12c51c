#include "Core/Geometry/detail/Slices.h"

#include "Core/Geometry/detail/Faults.h"

namespace bt::geo::detail {
namespace {

Vector withComponent(Vector vector, Axis axis, double value) {
  (axis == Axis::x ? vector.x : axis == Axis::y ? vector.y : vector.z) = value;
  return vector;
}

std::optional<Shape> wedgeOf(const Shape& mother, double width) {
  const Arc arc{-width / 2, width};
  if (const auto* tube = std::get_if<Tube>(&mother)) {
    return Tube{tube->innerRadius, tube->outerRadius, tube->halfLength, arc};
  }
  if (const auto* sphere = std::get_if<Sphere>(&mother)) {
    return Sphere{sphere->innerRadius, sphere->outerRadius, arc, sphere->theta};
  }
  const auto* revolved = std::get_if<Revolved>(&mother);
  if (revolved == nullptr) {
    return std::nullopt;
  }
  if (!revolved->sides) {
    return Revolved{revolved->outline, arc};
  }
  const double sides = *revolved->sides * width / min(revolved->phi.width, fullTurn);
  if (abs(sides - round(sides)) > 1e-6 || sides > *revolved->sides + 1) {
    return std::nullopt;
  }
  return Revolved{revolved->outline, arc, static_cast<int>(round(sides))};
}

}  // namespace

std::optional<Shape> sliceShape(const Shape& mother, const Replica& replica, int copy) {
  if (replica.axis == Axis::phi) {
    return wedgeOf(mother, replica.width);
  }
  const auto* tube = std::get_if<Tube>(&mother);
  if (replica.axis == Axis::radius) {
    require(tube != nullptr, "radial replicas are supported only in a tube");
    return Tube{replica.offset + copy * replica.width, replica.offset + (copy + 1) * replica.width,
                tube->halfLength, tube->phi};
  }
  if (tube != nullptr && replica.axis == Axis::z) {
    return Tube{tube->innerRadius, tube->outerRadius, replica.width / 2, tube->phi};
  }
  if (const auto* box = std::get_if<Box>(&mother)) {
    return Box{withComponent(box->half, replica.axis, replica.width / 2)};
  }
  return std::nullopt;
}

Transform sliceTransform(const Replica& replica, int copy) {
  if (replica.axis == Axis::radius) {
    return {};
  }
  if (replica.axis == Axis::phi) {
    return {rotationAbout(2, replica.offset + (copy + 0.5) * replica.width)};
  }
  const double centre = replica.offset + (copy - (replica.count - 1) / 2.0) * replica.width;
  return {{}, withComponent({0, 0, 0}, replica.axis, centre)};
}

}  // namespace bt::geo::detail

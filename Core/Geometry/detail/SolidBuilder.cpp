#include "Core/Geometry/detail/SolidBuilder.h"

#include <algorithm>

#include "Core/Geometry/detail/Faults.h"
#include "Core/Geometry/detail/Indexing.h"

namespace bt::geo::detail {
namespace {

constexpr int maxBooleanParts = 4096;
constexpr int maxBooleanNesting = 1024;
constexpr int maxTerms = 4'000'000;
constexpr int maxMeshTriangles = 4'000'000;
constexpr int maxSides = 1024;
// The deeper operand is evaluated first, so a formula of n primitives needs a stack of 1 + log2(n). A part
// has up to five.
static_assert(5 * maxBooleanParts < 1 << maxTermDepth);

bool isWhole(Arc arc) {
  return arc.width >= fullTurn - 1e-9;
}

Vector towards(double phi) {
  const auto [sine, cosine] = sinCos(phi);
  return {abs(cosine) < 1e-15 ? 0 : cosine, abs(sine) < 1e-15 ? 0 : sine, 0};
}

Extent ringExtent(double inner, double outer, double low, double high, Arc arc) {
  require(arc.width > 0 && abs(arc.start) < 1e6, "its range in phi is empty or not finite");
  Extent extent{{}, inner, outer};
  const auto add = [&](double radius, double phi) {
    extent.bounds.add(radius * towards(phi) + Vector{0, 0, low});
    extent.bounds.add(radius * towards(phi) + Vector{0, 0, high});
  };
  const double end = arc.start + min(arc.width, fullTurn);
  for (const double phi : {arc.start, end}) {
    add(inner, phi);
    add(outer, phi);
  }
  constexpr double quarter = pi<double> / 2;
  for (int quarters = static_cast<int>(std::ceil(arc.start / quarter)); quarters * quarter <= end;
       ++quarters) {
    add(outer, quarters * quarter);
  }
  return extent;
}

void requireRadii(double inner, double outer) {
  require(inner >= 0 && inner < outer, "its radii must satisfy 0 <= inner < outer");
}

}  // namespace

void SolidBuilder::Formula::join(Term::Kind operation, Formula other) {
  if (other.depth > depth) {
    std::swap(entries, other.entries);
  }
  depth = other.depth == depth ? depth + 1 : max(depth, other.depth);
  append(entries, other.entries);
  entries.push_back({operation});
}

void SolidBuilder::Formula::complement() {
  using Kind = Term::Kind;
  for (Entry& entry : entries) {
    entry.kind = entry.kind == Kind::solid        ? Kind::complement
                 : entry.kind == Kind::complement ? Kind::solid
                 : entry.kind == Kind::unite      ? Kind::intersect
                                                  : Kind::unite;
  }
}

const Solid& SolidBuilder::described(int index) const {
  require(index >= 0 && index < std::ssize(solids_) + std::ssize(added_),
          "it refers to a solid that is missing");
  return index < countOf(solids_) ? solids_[index] : added_[index - solids_.size()];
}

int SolidBuilder::describe(Solid solid) {
  added_.push_back(std::move(solid));
  return static_cast<int>(solids_.size() + added_.size()) - 1;
}

const BuiltSolid& SolidBuilder::build(int index) {
  if (const auto known = built_.find(index); known != built_.end()) {
    return known->second;
  }
  open_.clear();
  visits_ = 0;
  const Formula formula = formulaOf(index);
  SolidRecord record = formula.entries[0].solid;
  blaming("solid", described(index), [&] {
    const Bounds& bounds = formula.extent.bounds;
    if (!(length(bounds.low) <= largestLength) || !(length(bounds.high) <= largestLength)) {
      throw InputError(concat("it reaches beyond ", largestLength, " mm"));
    }
    if (formula.entries.size() == 1 && !std::holds_alternative<Boolean>(described(index).shape)) {
      return;
    }
    if (arrays_.terms.size() + formula.entries.size() > maxTerms) {
      throw InputError(concat("the Boolean solids have more than ", maxTerms / 2, " parts in all"));
    }
    record = {.parts = {countOf(arrays_.terms), countOf(formula.entries)}, .kind = SolidKind::boolean};
    for (const Formula::Entry& entry : formula.entries) {
      arrays_.terms.push_back({entry.kind, entry.solid, arrays_.addPose(entry.transform)});
    }
  });
  return built_[index] = {record, formula.extent};
}

SolidBuilder::Formula SolidBuilder::formulaOf(int index) {
  const Solid& solid = described(index);
  if (!open_.empty() && ++visits_ > maxBooleanParts) {
    throw PlacedError("solid", described(open_.front()),
                      concat("it has more than ", maxBooleanParts, " parts"));
  }
  if (const auto known = operands_.find(index); known != operands_.end()) {
    return known->second;
  }
  return blaming("solid", solid, [&] {
    require(std::ranges::find(open_, index) == open_.end(), "it is a part of itself");
    if (open_.size() >= maxBooleanNesting) {
      throw InputError(concat("Boolean solids are nested more than ", maxBooleanNesting, " deep"));
    }
    open_.push_back(index);
    Formula formula = std::visit([this](const auto& shape) { return this->formulaOf(shape); }, solid.shape);
    open_.pop_back();
    if (!open_.empty() && !std::holds_alternative<Boolean>(solid.shape)) {
      operands_.emplace(index, formula);
    }
    return formula;
  });
}

SolidBuilder::Formula SolidBuilder::formulaOf(const Boolean& boolean) {
  require(!boolean.parts.empty(), "it has no parts");
  const auto placed = [&](const Boolean::Part& part) {
    Formula formula = formulaOf(part.solid);
    formula.extent = transformed(formula.extent, part.transform);
    for (Formula::Entry& entry : formula.entries) {
      entry.transform = part.transform * entry.transform;
    }
    return formula;
  };
  Formula result = placed(boolean.parts[0]);
  for (std::size_t index = 1; index < boolean.parts.size(); ++index) {
    Formula part = placed(boolean.parts[index]);
    const bool unites = boolean.operation == Boolean::Operation::unite;
    if (boolean.operation == Boolean::Operation::subtract) {
      part.complement();
    } else {
      result.extent =
          unites ? unionOf(result.extent, part.extent) : intersectionOf(result.extent, part.extent);
    }
    result.join(unites ? Term::Kind::unite : Term::Kind::intersect, std::move(part));
  }
  return result;
}

SolidBuilder::Formula SolidBuilder::formulaOf(const Box& box) {
  require(box.half.x > 0 && box.half.y > 0 && box.half.z > 0, "its lengths must be positive");
  return {{.size = box.half, .kind = SolidKind::box}, {{-box.half, box.half}}};
}

SolidBuilder::Formula SolidBuilder::formulaOf(const Tube& tube) {
  requireRadii(tube.innerRadius, tube.outerRadius);
  require(tube.halfLength > 0, "its length must be positive");
  return withinArc(
      {{.size = {tube.innerRadius, tube.outerRadius, tube.halfLength}, .kind = SolidKind::tube},
       ringExtent(tube.innerRadius, tube.outerRadius, -tube.halfLength, tube.halfLength, tube.phi)},
      tube.phi);
}

SolidBuilder::Formula SolidBuilder::formulaOf(const Sphere& sphere) {
  const double radius = sphere.outerRadius;
  requireRadii(sphere.innerRadius, radius);
  const double start = sphere.theta.start;
  const double end = min(start + sphere.theta.width, pi<double>);
  require(start >= 0 && start < end, "its range in theta must lie between 0 and pi");
  Formula formula{{.size = {radius, 0, 0}, .kind = SolidKind::ball},
                  ringExtent(0, radius, -radius, radius, sphere.phi)};
  if (sphere.innerRadius > 0) {
    Formula hollow{{.size = {sphere.innerRadius, 0, 0}, .kind = SolidKind::ball}, {}};
    hollow.complement();
    formula.join(Term::Kind::intersect, hollow);
  }
  if (end - start < pi<double> - 1e-9) {
    Revolved fan{{{0, 0}}};  // its rim lies well outside the sphere
    for (int corner = 0; corner <= 3; ++corner) {
      const Vector heading = towards(start + (end - start) * corner / 3);
      fan.outline.push_back({heading.y < 1e-9 ? 0 : 3 * radius * heading.y, 3 * radius * heading.x});
    }
    formula.join(Term::Kind::intersect, formulaOf(fan));
  }
  return withinArc(formula, sphere.phi);
}

SolidBuilder::Formula SolidBuilder::formulaOf(const Revolved& revolved) {
  const std::vector<PlanePoint> outline = tidyPolygon(revolved.outline);
  Bounds section;
  std::vector<Edge> edges;
  for (std::size_t index = 0; index < outline.size(); ++index) {
    const PlanePoint from = outline[index];
    const PlanePoint to = outline[(index + 1) % outline.size()];
    require(from.x >= 0, "a radius is negative");
    section.add(Vector{from.x, 0, from.y});
    const double size = sqrt(square(to.x - from.x) + square(to.y - from.y));
    // The side of a cone that is flat but for rounding would be missed.
    const double rise = abs(to.y - from.y) < skin ? 0 : to.y - from.y;
    if (from.x > 0 || to.x > 0) {
      edges.push_back({from.x, from.y, to.y, (to.x - from.x) / size, rise / size, size});
    }
  }
  SolidRecord record{.parts = append(arrays_.edges, edges), .kind = SolidKind::revolved};
  double toCorner = 1;
  if (revolved.sides) {
    const Arc arc{revolved.phi.start, isWhole(revolved.phi) ? fullTurn : revolved.phi.width};
    const int count = *revolved.sides;
    if (count < 1 || count > maxSides || arc.width / count > pi<double> - 1e-6) {
      throw InputError(concat("it needs 1 to ", maxSides, " sides, each of less than 180 degrees"));
    }
    record.sides = sidesOf(arc, count);
    record.size.x = isWhole(arc) ? 0 : infinite;
    toCorner = 1 / bt::cos(arc.width / count / 2);
  }
  const Extent ring =
      ringExtent(section.low.x, section.high.x * toCorner, section.low.z, section.high.z, revolved.phi);
  return withinArc({record, {ring.bounds, section.low.x, section.high.x, record.sides}}, revolved.phi);
}

SolidBuilder::Formula SolidBuilder::formulaOf(const Trapezoid& trapezoid) {
  Bounds bounds;
  for (const Vector& corner : cornersOf(trapezoid)) {
    require(isFinite(length(corner)), "a corner is not finite");
    bounds.add(corner);
  }
  return convex(facesOf(trapezoid), bounds);
}

SolidBuilder::Formula SolidBuilder::formulaOf(const Unsupported& unsupported) {
  throw InputError(unsupported.reason);
}

SolidBuilder::Formula SolidBuilder::convex(const std::vector<Plane>& faces, const Bounds& bounds) {
  return {{.parts = append(arrays_.planes, faces), .kind = SolidKind::convex}, {bounds}};
}

SolidBuilder::Formula SolidBuilder::enclosedBy(const Facets& facets) {
  require(facets.size() >= 4, "it has no volume");
  Bounds all;
  std::vector<Bounds> bounds(facets.size());
  for (std::size_t index = 0; index < facets.size(); ++index) {
    for (const Vector& corner : facets[index]) {
      require(length(corner) <= largestLength, "a corner is too far away or not finite");
      bounds[index].add(corner);
    }
    all.add(bounds[index]);
  }
  if (const auto faces = convexFaces(facets)) {
    return convex(*faces, all);
  }
  if (arrays_.triangles.size() + facets.size() > maxMeshTriangles) {
    throw InputError(concat("the meshes have more than ", maxMeshTriangles, " triangles in all"));
  }
  const Range nodes = addBvh(arrays_.nodes, bounds, countOf(arrays_.triangles));
  for (const auto& [a, b, c] : facets) {
    arrays_.triangles.push_back({a, b - a, c - a});
  }
  return {{.parts = nodes, .kind = SolidKind::mesh}, {all}};
}

SolidBuilder::Formula SolidBuilder::withinArc(Formula formula, Arc arc) {
  if (isWhole(arc)) {
    return formula;
  }
  const Vector start = towards(arc.start);
  const Vector end = towards(arc.start + arc.width);
  const Plane first{{start.y, -start.x, 0}, 0};
  const Plane last{{-end.y, end.x, 0}, 0};
  if (arc.width <= pi<double>) {
    formula.join(Term::Kind::intersect, convex({first, last}));
  } else {
    Formula wedge = convex({first});
    wedge.join(Term::Kind::unite, convex({last}));
    formula.join(Term::Kind::intersect, wedge);
  }
  return formula;
}

Range SolidBuilder::sidesOf(Arc arc, int count) {
  require(isFinite(arc.start + arc.width), "its range in phi is not finite");
  // Shared, so that polyhedra within one another are seen to have the same radial coordinate.
  const auto [entry, isNew] =
      sides_.try_emplace({arc.start, arc.width, count}, Range{countOf(arrays_.planes), count});
  for (int side = 0; isNew && side < count; ++side) {
    arrays_.planes.push_back({towards(arc.start + arc.width * (side + 0.5) / count), 0});
  }
  return entry->second;
}

}  // namespace bt::geo::detail

#include "Bridge/Gdml/detail/SolidReader.h"

#include <algorithm>

#include "Core/Base/Error.h"
#include "Core/Geometry/Shapes.h"

namespace bt::gdml {
namespace {

using Operation = geo::Boolean::Operation;

/// A solid's attributes in mm and radians.
class Measures {
public:
  explicit Measures(const Node& node) : node_{node}, length_{node.lengthUnit()}, angle_{node.angleUnit()} {}

  double length(std::string_view name, std::optional<double> fallback = {}) const {
    return of(node_, name, fallback);
  }
  double half(std::string_view name) const { return length(name) / 2; }
  /// A length of one of the solid's children.
  double of(const Node& child, std::string_view name, std::optional<double> fallback = {}) const {
    return child.number(name, fallback) * length_;
  }
  double angle(std::string_view name, std::optional<double> fallback = {}) const {
    return node_.number(name, fallback) * angle_;
  }
  double slope(std::string_view name) const { return bt::sin(angle(name, 0)) / bt::cos(angle(name, 0)); }
  geo::Arc phi() const { return {angle("startphi", 0), angle("deltaphi")}; }

private:
  const Node& node_;
  double length_, angle_;
};

std::vector<Node> partsOf(const Node& node, std::initializer_list<std::string_view> tags) {
  std::vector<Node> parts = node.children();
  for (const Node& part : parts) {
    if (std::find(tags.begin(), tags.end(), part.tag()) == tags.end()) {
      part.refuse(concat("expected <", *tags.begin(), ">"));
    }
  }
  return parts;
}

/// In a solid, unlike in a placement, the angles turn the object and not its frame.
geo::Transform operandTransform(const Node& node, const std::string& prefix = "") {
  const geo::Transform transform = node.placement(prefix);
  return {transform.rotation.inverse(), transform.origin};
}

geo::Shape readBox(const Node& node) {
  const Measures size{node};
  return geo::Box{{size.half("x"), size.half("y"), size.half("z")}};
}

geo::Shape readTube(const Node& node) {
  const Measures size{node};
  return geo::Tube{size.length("rmin", 0), size.length("rmax"), size.half("z"), size.phi()};
}

geo::Shape readCone(const Node& node) {
  const Measures size{node};
  const double z = size.half("z");
  const std::vector<geo::PlanePoint> outline{{size.length("rmin1", 0), -z},
                                             {size.length("rmax1"), -z},
                                             {size.length("rmax2"), z},
                                             {size.length("rmin2", 0), z}};
  if (z <= 0 || outline[0].x > outline[1].x || outline[3].x > outline[2].x) {
    return geo::Unsupported{"its length must be positive, and rmin at most rmax"};
  }
  return geo::Revolved{outline, size.phi()};
}

geo::Shape readOrb(const Node& node) {
  return geo::Sphere{0, Measures{node}.length("r")};
}

geo::Shape readSphere(const Node& node) {
  const Measures size{node};
  return geo::Sphere{size.length("rmin", 0),
                     size.length("rmax"),
                     size.phi(),
                     {size.angle("starttheta", 0), size.angle("deltatheta")}};
}

/// Polycones and polyhedra, from planes or, if generic, from corners.
geo::Shape readRevolved(const Node& node) {
  const Measures size{node};
  const bool generic = node.tag().starts_with("generic");
  geo::Revolved revolved{{}, {size.angle("startphi", 0), size.angle("deltaphi", 0)}};
  if (revolved.phi.width <= 0 || revolved.phi.width > geo::fullTurn) {
    revolved.phi.width = geo::fullTurn;
  }
  double toSide = 1;
  if (node.tag().ends_with("hedra")) {
    revolved.sides = node.wholeNumber("numsides");
    toSide = bt::cos(revolved.phi.width / max(*revolved.sides, 1) / 2);
  }
  std::vector<geo::PlanePoint> inner;
  for (const Node& part : partsOf(node, {generic ? "rzpoint" : "zplane"})) {
    const double z = size.of(part, "z");
    revolved.outline.push_back({generic ? size.of(part, "r") * toSide : size.of(part, "rmax"), z});
    if (!generic) {
      inner.push_back({size.of(part, "rmin", 0), z});
      if (inner.back().x > revolved.outline.back().x) {
        return geo::Unsupported{"rmin exceeds rmax at " + part.where()};
      }
    }
  }
  revolved.outline.insert(revolved.outline.end(), inner.rbegin(), inner.rend());
  return revolved;
}

geo::Shape trapezoidOf(const Measures& size, const geo::TrapEnd& low, const geo::TrapEnd& high, bool leans) {
  const double lean = leans ? size.half("z") * size.slope("theta") : 0;
  const auto [sine, cosine] = sinCos(size.angle("phi", 0));
  return geo::trapShape(size.half("z"), {lean * cosine, lean * sine}, low, high);
}

geo::Shape readTrd(const Node& node) {
  const Measures size{node};
  return trapezoidOf(size, {size.half("y1"), size.half("x1"), size.half("x1"), 0},
                     {size.half("y2"), size.half("x2"), size.half("x2"), 0}, false);
}

geo::Shape readTrap(const Node& node) {
  const Measures size{node};
  return trapezoidOf(size, {size.half("y1"), size.half("x1"), size.half("x2"), size.slope("alpha1")},
                     {size.half("y2"), size.half("x3"), size.half("x4"), size.slope("alpha2")}, true);
}

geo::Shape readPara(const Node& node) {
  const Measures size{node};
  const geo::TrapEnd end{size.half("y"), size.half("x"), size.half("x"), size.slope("alpha")};
  return trapezoidOf(size, end, end, true);
}

geo::Shape readArb8(const Node& node) {
  const Measures size{node};
  geo::Trapezoid trapezoid{{}, size.length("dz")};
  for (int corner = 0; corner < 8; ++corner) {
    const std::string stem = "v" + std::to_string(corner + 1);
    trapezoid.corners[corner] = {size.length(stem + "x"), size.length(stem + "y")};
  }
  return trapezoid;
}

geo::Shape readExtruded(const Node& node) {
  const Measures size{node};
  geo::Extruded extruded;
  for (const Node& part : partsOf(node, {"twoDimVertex", "section"})) {
    if (part.tag() == "section") {
      extruded.sections.push_back({size.of(part, "zPosition"),
                                   {size.of(part, "xOffset", 0), size.of(part, "yOffset", 0)},
                                   part.number("scalingFactor", 1)});
    } else {
      extruded.polygon.push_back({size.of(part, "x"), size.of(part, "y")});
    }
  }
  return extruded;
}

std::array<geo::Vector, 4> verticesOf(const Node& node, int count) {
  constexpr std::array attributes{"vertex1", "vertex2", "vertex3", "vertex4"};
  const bool relative = node.text("type", "") == "RELATIVE";
  std::array<geo::Vector, 4> vertices{};
  for (int index = 0; index < count; ++index) {
    const geo::Vector given = node.lengthUnit() * node.position(attributes[index]);
    vertices[index] = relative ? vertices[0] + given : given;
  }
  return vertices;
}

geo::Shape readTet(const Node& node) {
  const auto [a, b, c, d] = verticesOf(node, 4);
  return geo::tetrahedronShape(a, b, c, d);
}

/// The vertices have their own units; Geant4 ignores the solid's.
geo::Shape readTessellated(const Node& node) {
  geo::Tessellated mesh;
  for (const Node& facet : partsOf(node, {"triangular", "quadrangular"})) {
    const bool isTriangle = facet.tag() == "triangular";
    const auto [a, b, c, d] = verticesOf(facet, isTriangle ? 3 : 4);
    mesh.triangles.push_back({a, b, c});
    if (!isTriangle) {
      mesh.triangles.push_back({a, c, d});
    }
  }
  return mesh;
}

}  // namespace

SolidReader::SolidReader(Document& document, std::vector<geo::Solid>& solids)
    : solids_{solids}, first_{static_cast<int>(solids.size())} {
  for (const Node& node : document.section("solids")) {
    if (node.tag() != "opticalsurface" && node.tag() != "define") {
      table_.add(node);
    }
  }
  solids_.resize(first_ + table_.nodes().size());
  int index = first_;
  for (const Node& node : table_.nodes()) {
    geo::Shape shape = readShape(node);
    solids_[index++] = {node.name(), std::move(shape), node.where()};
  }
}

geo::Shape SolidReader::readShape(const Node& node) {
  constexpr std::pair<std::string_view, geo::Shape (*)(const Node&)> readers[] = {
      {"box", readBox},
      {"tube", readTube},
      {"cone", readCone},
      {"orb", readOrb},
      {"sphere", readSphere},
      {"polycone", readRevolved},
      {"polyhedra", readRevolved},
      {"genericPolycone", readRevolved},
      {"genericPolyhedra", readRevolved},
      {"trd", readTrd},
      {"trap", readTrap},
      {"para", readPara},
      {"arb8", readArb8},
      {"xtru", readExtruded},
      {"tet", readTet},
      {"tessellated", readTessellated}};
  const std::string_view tag = node.tag();
  for (const auto& [known, reader] : readers) {
    if (known == tag) {
      return reader(node);
    }
  }
  if (tag == "union" || tag == "subtraction" || tag == "intersection") {
    return readBoolean(node);
  }
  if (tag == "multiUnion") {
    return readMultiUnion(node);
  }
  if (tag == "reflectedSolid") {
    return readReflected(node);
  }
  if (tag == "scaledSolid") {
    return geo::Boolean{Operation::unite, {{resolve(node.requiredChild("solidref")), node.placement()}}};
  }
  if (tag == "cutTube") {
    return readCutTube(node);
  }
  return geo::Unsupported{concat("<", tag, "> is not supported where particles are transported")};
}

geo::Shape SolidReader::readBoolean(const Node& node) const {
  partsOf(node, {"first", "second", "position", "positionref", "rotation", "rotationref", "firstposition",
                 "firstpositionref", "firstrotation", "firstrotationref"});
  return geo::Boolean{node.tag() == "union"         ? Operation::unite
                      : node.tag() == "subtraction" ? Operation::subtract
                                                    : Operation::intersect,
                      {{resolve(node.requiredChild("first")), operandTransform(node, "first")},
                       {resolve(node.requiredChild("second")), operandTransform(node)}}};
}

geo::Shape SolidReader::readMultiUnion(const Node& node) const {
  geo::Boolean boolean{Operation::unite};
  for (const Node& part : partsOf(node, {"multiUnionNode"})) {
    boolean.parts.push_back({resolve(part.requiredChild("solid")), operandTransform(part)});
  }
  return boolean;
}

geo::Shape SolidReader::readReflected(const Node& node) const {
  const Measures size{node};
  const geo::Rotation scale{
      {node.number("sx", 1), 0, 0}, {0, node.number("sy", 1), 0}, {0, 0, node.number("sz", 1)}};
  const geo::Transform transform{
      rotationBy({size.angle("rx", 0), size.angle("ry", 0), size.angle("rz", 0)}) * scale,
      {size.length("dx", 0), size.length("dy", 0), size.length("dz", 0)}};
  // Geant4 navigates with the inverse of the transform but bounds the solid with the transform itself.
  const auto returns = [&](const geo::Vector& point) {
    return length(transform * (transform * point) - point) < 1e-9;
  };
  if (!(returns({0, 0, 0}) && returns({1, 0, 0}) && returns({0, 1, 0}) && returns({0, 0, 1}))) {
    return geo::Unsupported{
        "its transform is not its own inverse; turn and move it in the placement instead"};
  }
  return geo::Boolean{Operation::unite, {{resolve(node, "solid"), transform}}};
}

geo::Shape SolidReader::readCutTube(const Node& node) {
  const auto normal = [&](const std::string& stem) {
    return geo::Vector{node.number(stem + "X", 0), node.number(stem + "Y", 0), node.number(stem + "Z", 0)};
  };
  return geo::cutTubeShape({node.name(), readTube(node), node.where()}, normal("low"), normal("high"),
                           solids_);
}

}  // namespace bt::gdml

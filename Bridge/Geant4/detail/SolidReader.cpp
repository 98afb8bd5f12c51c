#include "Bridge/Geant4/detail/SolidReader.h"

#include <G4Box.hh>
#include <G4Cons.hh>
#include <G4CutTubs.hh>
#include <G4DisplacedSolid.hh>
#include <G4ExtrudedSolid.hh>
#include <G4GenericPolycone.hh>
#include <G4GenericTrap.hh>
#include <G4IntersectionSolid.hh>
#include <G4MultiUnion.hh>
#include <G4Orb.hh>
#include <G4Para.hh>
#include <G4Polycone.hh>
#include <G4Polyhedra.hh>
#include <G4ReflectedSolid.hh>
#include <G4Sphere.hh>
#include <G4SubtractionSolid.hh>
#include <G4TessellatedSolid.hh>
#include <G4Tet.hh>
#include <G4Trap.hh>
#include <G4Trd.hh>
#include <G4Tubs.hh>
#include <G4UnionSolid.hh>

#include "Bridge/Geant4/detail/Conversions.h"
#include "Core/Geometry/Shapes.h"

namespace bt::geant4 {
namespace {

using Operation = geo::Boolean::Operation;

template <class Solid>
geo::Arc arcOf(const Solid& solid) {
  return {solid.GetStartPhiAngle(), solid.GetDeltaPhiAngle()};
}

template <class Solid>
geo::Tube tubeOf(const Solid& tube) {
  return {tube.GetInnerRadius(), tube.GetOuterRadius(), tube.GetZHalfLength(), arcOf(tube)};
}

template <class Solid>
geo::Revolved revolvedOf(const Solid& solid) {
  geo::Revolved revolved{{}, {solid.GetStartPhi(), solid.GetEndPhi() - solid.GetStartPhi()}};
  for (int corner = 0; corner < solid.GetNumRZCorner(); ++corner) {
    revolved.outline.push_back({solid.GetCorner(corner).r, solid.GetCorner(corner).z});
  }
  return revolved;
}

template <class Solid>
geo::Shape leaningTrapOf(const Solid& solid, const geo::TrapEnd& low, const geo::TrapEnd& high) {
  const G4ThreeVector lean = solid.GetZHalfLength() / solid.GetSymAxis().z() * solid.GetSymAxis();
  return geo::trapShape(solid.GetZHalfLength(), {lean.x(), lean.y()}, low, high);
}

geo::Shape read(const G4Box& box) {
  return geo::Box{{box.GetXHalfLength(), box.GetYHalfLength(), box.GetZHalfLength()}};
}

geo::Shape read(const G4Tubs& tube) {
  return tubeOf(tube);
}

geo::Shape read(const G4Cons& cone) {
  const double z = cone.GetZHalfLength();
  return geo::Revolved{{{cone.GetInnerRadiusMinusZ(), -z},
                        {cone.GetOuterRadiusMinusZ(), -z},
                        {cone.GetOuterRadiusPlusZ(), z},
                        {cone.GetInnerRadiusPlusZ(), z}},
                       arcOf(cone)};
}

geo::Shape read(const G4Orb& orb) {
  return geo::Sphere{0, orb.GetRadius()};
}

geo::Shape read(const G4Sphere& sphere) {
  return geo::Sphere{sphere.GetInnerRadius(),
                     sphere.GetOuterRadius(),
                     arcOf(sphere),
                     {sphere.GetStartThetaAngle(), sphere.GetDeltaThetaAngle()}};
}

geo::Shape read(const G4Polycone& polycone) {
  return revolvedOf(polycone);
}

geo::Shape read(const G4GenericPolycone& polycone) {
  return revolvedOf(polycone);
}

/// Its corners give the radius of an edge, not of a side's middle.
geo::Shape read(const G4Polyhedra& polyhedra) {
  geo::Revolved revolved = revolvedOf(polyhedra);
  revolved.sides = polyhedra.GetNumSide();
  for (geo::PlanePoint& corner : revolved.outline) {
    corner.x *= bt::cos(revolved.phi.width / polyhedra.GetNumSide() / 2);
  }
  return revolved;
}

geo::Shape read(const G4Trd& trd) {
  return geo::trapShape(trd.GetZHalfLength(), {0, 0},
                        {trd.GetYHalfLength1(), trd.GetXHalfLength1(), trd.GetXHalfLength1(), 0},
                        {trd.GetYHalfLength2(), trd.GetXHalfLength2(), trd.GetXHalfLength2(), 0});
}

geo::Shape read(const G4Trap& trap) {
  return leaningTrapOf(
      trap, {trap.GetYHalfLength1(), trap.GetXHalfLength1(), trap.GetXHalfLength2(), trap.GetTanAlpha1()},
      {trap.GetYHalfLength2(), trap.GetXHalfLength3(), trap.GetXHalfLength4(), trap.GetTanAlpha2()});
}

geo::Shape read(const G4Para& para) {
  const geo::TrapEnd end{para.GetYHalfLength(), para.GetXHalfLength(), para.GetXHalfLength(),
                         para.GetTanAlpha()};
  return leaningTrapOf(para, end, end);
}

geo::Shape read(const G4GenericTrap& trap) {
  geo::Trapezoid trapezoid{{}, trap.GetZHalfLength()};
  for (int corner = 0; corner < 8; ++corner) {
    trapezoid.corners[corner] = {trap.GetVertex(corner).x(), trap.GetVertex(corner).y()};
  }
  return trapezoid;
}

geo::Shape read(const G4ExtrudedSolid& solid) {
  geo::Extruded extruded;
  for (const G4TwoVector& corner : solid.GetPolygon()) {
    extruded.polygon.push_back({corner.x(), corner.y()});
  }
  for (const auto& section : solid.GetZSections()) {
    extruded.sections.push_back({section.fZ, {section.fOffset.x(), section.fOffset.y()}, section.fScale});
  }
  return extruded;
}

geo::Shape read(const G4Tet& tet) {
  const std::vector<G4ThreeVector> at = tet.GetVertices();
  return geo::tetrahedronShape(vectorOf(at[0]), vectorOf(at[1]), vectorOf(at[2]), vectorOf(at[3]));
}

geo::Shape read(const G4TessellatedSolid& solid) {
  geo::Tessellated mesh;
  for (int index = 0; index < solid.GetNumberOfFacets(); ++index) {
    const G4VFacet& facet = *solid.GetFacet(index);
    for (int last = 2; last < facet.GetNumberOfVertices(); ++last) {
      mesh.triangles.push_back({vectorOf(facet.GetVertex(0)), vectorOf(facet.GetVertex(last - 1)),
                                vectorOf(facet.GetVertex(last))});
    }
  }
  return mesh;
}

/// As the first of these types that it has.
template <class Solid, class... Others>
std::optional<geo::Shape> readAs(const G4VSolid& solid) {
  if (const auto* typed = dynamic_cast<const Solid*>(&solid)) {
    return read(*typed);
  }
  if constexpr (sizeof...(Others) > 0) {
    return readAs<Others...>(solid);
  }
  return std::nullopt;
}

std::optional<Operation> operationOf(const G4VSolid& solid) {
  if (dynamic_cast<const G4UnionSolid*>(&solid) != nullptr) {
    return Operation::unite;
  }
  if (dynamic_cast<const G4SubtractionSolid*>(&solid) != nullptr) {
    return Operation::subtract;
  }
  if (dynamic_cast<const G4IntersectionSolid*>(&solid) != nullptr) {
    return Operation::intersect;
  }
  return std::nullopt;
}

}  // namespace

int SolidReader::indexOf(const G4VSolid& solid) {
  const auto found = known_.find(&solid);
  return found != known_.end() ? found->second : known_[&solid] = readAgain(solid);
}

int SolidReader::readAgain(const G4VSolid& solid) {
  geo::Shape shape = shapeOf(solid);
  solids_.push_back({solid.GetName(), std::move(shape)});
  return static_cast<int>(solids_.size()) - 1;
}

geo::Shape SolidReader::shapeOf(const G4VSolid& solid) {
  if (const auto* cut = dynamic_cast<const G4CutTubs*>(&solid)) {
    return geo::cutTubeShape({solid.GetName(), tubeOf(*cut)}, vectorOf(cut->GetLowNorm()),
                             vectorOf(cut->GetHighNorm()), solids_);
  }
  // An extruded solid is also a tessellated one.
  auto simple =
      readAs<G4Box, G4Tubs, G4Cons, G4Orb, G4Sphere, G4Polycone, G4GenericPolycone, G4Polyhedra, G4Trd,
             G4Trap, G4Para, G4GenericTrap, G4ExtrudedSolid, G4Tet, G4TessellatedSolid>(solid);
  return simple ? std::move(*simple) : compoundOf(solid);
}

geo::Shape SolidReader::compoundOf(const G4VSolid& solid) {
  const auto partOf = [this](const G4VSolid& part) -> geo::Boolean::Part {
    const G4DisplacedSolid* moved = part.GetDisplacedSolidPtr();
    if (moved == nullptr) {
      return {indexOf(part)};
    }
    const G4AffineTransform direct = moved->GetDirectTransform();
    const auto axis = [&](double x, double y, double z) { return vectorOf(direct.TransformAxis({x, y, z})); };
    return {indexOf(*moved->GetConstituentMovedSolid()),
            {geo::Rotation{axis(1, 0, 0), axis(0, 1, 0), axis(0, 0, 1)}.inverse(),
             vectorOf(direct.NetTranslation())}};
  };
  if (const auto operation = operationOf(solid)) {
    return geo::Boolean{*operation,
                        {partOf(*solid.GetConstituentSolid(0)), partOf(*solid.GetConstituentSolid(1))}};
  }
  if (solid.GetDisplacedSolidPtr() != nullptr) {
    return geo::Boolean{Operation::unite, {partOf(solid)}};
  }
  if (const auto* reflected = dynamic_cast<const G4ReflectedSolid*>(&solid)) {
    // Geant4 takes points to the constituent's frame by this transform.
    const geo::Transform transform = transformOf(reflected->GetDirectTransform3D().inverse());
    return geo::Boolean{Operation::unite, {{indexOf(*reflected->GetConstituentMovedSolid()), transform}}};
  }
  if (const auto* many = dynamic_cast<const G4MultiUnion*>(&solid)) {
    geo::Boolean boolean{Operation::unite};
    for (int part = 0; part < many->GetNumberOfSolids(); ++part) {
      boolean.parts.push_back({indexOf(*many->GetSolid(part)), transformOf(many->GetTransformation(part))});
    }
    return boolean;
  }
  return geo::Unsupported{"a " + solid.GetEntityType() + " is not supported in an offloaded region"};
}

}  // namespace bt::geant4

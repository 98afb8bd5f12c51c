#pragma once

#include <deque>
#include <map>
#include <tuple>
#include <unordered_map>

#include "Core/Geometry/detail/Arrays.h"
#include "Core/Geometry/detail/Extent.h"
#include "Core/Geometry/detail/Facets.h"

namespace bt::geo::detail {

struct BuiltSolid {
  SolidRecord record;
  Extent extent;
};

/// Turns described solids into records, each once and only when it is asked for.
class SolidBuilder {
public:
  SolidBuilder(const std::vector<Solid>& solids, Arrays& arrays) : solids_{solids}, arrays_{arrays} {}

  const Solid& described(int index) const;
  /// One more solid, such as a replica's slice. Returns its index.
  int describe(Solid solid);
  /// Throws InputError with the name and place of the solid at fault.
  const BuiltSolid& build(int index);

private:
  /// Terms in postfix order, with transforms that are not yet poses.
  struct Formula {
    struct Entry {
      Term::Kind kind;
      SolidRecord solid;
      Transform transform;
    };
    std::vector<Entry> entries;
    int depth = 1;  ///< of the stack that evaluates it
    Extent extent;

    Formula(const SolidRecord& solid, const Extent& bounds)
        : entries{{Term::Kind::solid, solid}}, extent{bounds} {}
    void join(Term::Kind operation, Formula other);
    void complement();
  };

  Formula formulaOf(int index);
  Formula formulaOf(const Boolean& boolean);
  static Formula formulaOf(const Box& box);
  Formula formulaOf(const Tube& tube);
  Formula formulaOf(const Sphere& sphere);
  Formula formulaOf(const Revolved& revolved);
  Formula formulaOf(const Trapezoid& trapezoid);
  Formula formulaOf(const Extruded& extruded) { return enclosedBy(facetsOf(extruded)); }
  Formula formulaOf(const Tessellated& tessellated) { return enclosedBy(facetsOf(tessellated)); }
  static Formula formulaOf(const Unsupported& unsupported);

  Formula convex(const std::vector<Plane>& faces, const Bounds& bounds = {});
  Formula enclosedBy(const Facets& facets);
  Formula withinArc(Formula formula, Arc arc);
  Range sidesOf(Arc arc, int count);

  const std::vector<Solid>& solids_;
  Arrays& arrays_;
  std::deque<Solid> added_;
  std::unordered_map<int, BuiltSolid> built_;
  std::unordered_map<int, Formula>
      operands_;  ///< the parts of Boolean solids that are not Boolean themselves
  std::map<std::tuple<double, double, int>, Range> sides_;
  std::vector<int> open_;  ///< the solids whose formulae are being made
  int visits_ = 0;
};

}  // namespace bt::geo::detail

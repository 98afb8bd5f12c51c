#pragma once

// A detector as plain data, in mm and radians. Parts refer to one another by index, in any order. A `where`
// is the place in the input, such as "calo.gdml:12", with which a message about that part starts.

#include <array>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "Core/Geometry/Transform.h"
#include "Core/Material/Material.h"

namespace bt::geo {

inline constexpr double fullTurn = 2 * pi<double>;

struct Arc {
  double start = 0;
  double width = fullTurn;
};

struct Box {
  Vector half;
};

struct Tube {
  double innerRadius, outerRadius, halfLength;
  Arc phi;
};

struct Sphere {
  double innerRadius, outerRadius;
  Arc phi;
  Arc theta{0, pi<double>};
};

struct PlanePoint {
  double x, y;
};

/// A polygon in (radius, z) swept about the z axis: a cone or polycone, or with `sides` a polyhedra. The
/// radius is then the distance from the axis to the middle of a side.
struct Revolved {
  std::vector<PlanePoint> outline;
  Arc phi;
  std::optional<int> sides;
};

/// A trd, trap or parallelepiped: four corners at -halfLength, then the four above them. Faces must be flat.
struct Trapezoid {
  std::array<PlanePoint, 8> corners;
  double halfLength;
};

struct Extruded {
  struct Section {
    double z;
    PlanePoint offset{0, 0};
    double scale = 1;
  };
  std::vector<PlanePoint> polygon;
  std::vector<Section> sections;  ///< by rising z
};

/// A closed surface whose triangles all face outwards, or all inwards.
struct Tessellated {
  std::vector<std::array<Vector, 3>> triangles;
};

/// A union of one part is that solid, moved or reflected.
struct Boolean {
  enum class Operation { unite, intersect, subtract };
  struct Part {
    int solid;
    Transform transform;
  };
  Operation operation;
  std::vector<Part> parts;  ///< in a subtraction, the later ones are taken from the first
};

/// An error only where particles are to be transported.
struct Unsupported {
  std::string reason;
};

using Shape =
    std::variant<Box, Tube, Sphere, Revolved, Trapezoid, Extruded, Tessellated, Boolean, Unsupported>;

struct Solid {
  std::string name;
  Shape shape;
  std::string where;
};

struct Placement {
  std::string name;
  int volume;
  int copyNumber = 0;
  Transform transform;
};

enum class Axis { x, y, z, radius, phi };

/// Slices of the mother, with copy numbers from 0. `offset` is where the middle of the row lies along x, y
/// or z, and where the first slice starts in radius or phi. A slice in phi is centred on its own x axis.
struct Replica {
  int volume;
  Axis axis;
  int count;
  double width;
  double offset = 0;
};

struct Tag {
  std::string type, value;
};

struct Volume {
  std::string name;
  /// None for an assembly, whose daughters go straight into the volume that it is placed in.
  std::optional<int> solid;
  std::optional<int> material;
  std::vector<Placement> daughters;
  std::optional<Replica> replica;  ///< instead of daughters
  std::optional<int> region;       ///< set where a region starts; others lie in their mother's
  std::string sensitiveDetector;   ///< empty if the volume is not sensitive
  std::vector<Tag> tags;
  std::string unsupported;  ///< if not empty, why particles cannot be transported here
  std::string where;
};

struct Region {
  std::string name;
  /// Production cuts as ranges.
  std::optional<double> photonCut, electronCut, positronCut;
};

struct Description {
  std::vector<Material> materials;
  std::vector<Solid> solids;
  std::vector<Volume> volumes;
  std::vector<Region> regions;
  int world = 0;
};

}  // namespace bt::geo

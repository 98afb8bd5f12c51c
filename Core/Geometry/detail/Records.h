#pragma once

#include <limits>

#include "Core/Geometry/Transform.h"

/// For the rarer and longer paths of the navigator, so that a kernel holds one copy of each.
#ifdef __CUDACC__
#define BT_KERNEL_CALL __host__ __device__ __noinline__ inline
#else
#define BT_KERNEL_CALL [[gnu::noinline]] inline
#endif

namespace bt::geo {

inline constexpr double infinite = std::numeric_limits<double>::infinity();

namespace detail {

/// A solid holds the points this close to it, so that rounding opens no crack between two that touch.
inline constexpr double skin = 1e-9;
/// A face is hit this far beyond its edge, so that no ray slips between two.
inline constexpr double faceMargin = 1e-8;
/// A ray runs along a face if its sine to the face is below this.
inline constexpr double parallel = 1e-12;

struct Range {
  int first = 0;
  int count = 0;

  bool operator==(const Range&) const = default;
};

enum class SolidKind : unsigned char { box, tube, ball, convex, revolved, mesh, boolean };

struct SolidRecord {
  /// Box: half sizes. Tube: inner radius, outer radius, half length. Ball: x is the radius.
  /// Revolved: x is infinite if its sides do not go all the way round.
  Vector size{0, 0, 0};
  /// Convex: planes. Revolved: edges. Mesh: nodes. Boolean: terms.
  Range parts;
  /// Revolved: the planes whose normals point to its sides; none if it is round.
  Range sides;
  SolidKind kind = SolidKind::box;
};

struct Pose {
  Vector origin{0, 0, 0};
  int rotation = -1;  ///< -1 for none
};

/// dot(normal, point) <= offset.
struct Plane {
  Vector normal;
  double offset;
};

/// A side of an anticlockwise outline in (r, z). Its outward normal is (alongZ, -alongR).
struct Edge {
  double r, z, endZ, alongR, alongZ, length;
};

/// Anticlockwise when seen from outside.
struct Triangle {
  Vector corner, first, second;  ///< the latter two lead from `corner` to the other corners
};

/// A Boolean solid is a list of these in postfix order.
struct Term {
  enum class Kind : unsigned char { solid, complement, unite, intersect };
  Kind kind;
  SolidRecord solid;
  Pose pose;
};

inline constexpr int maxTermDepth = 16;
inline constexpr int maxBvhDepth = 48;

struct BvhNode {
  float low[3], high[3];
  int children;  ///< the first of two, or -1 in a leaf
  int item;      ///< a leaf's placement or triangle
};

/// What a daughter spans of the coordinate by which a stack is sorted.
struct Layer {
  double low, high;
  int placement;
};

/// How a volume's daughters are found. Those that follow one another along an axis or the radius form a
/// stack, with equal bins that say where to look. Others are the leaves of a bounding-volume hierarchy.
struct DaughterIndex {
  enum class Kind : unsigned char { x, y, z, radius, hierarchy };
  Kind kind = Kind::hierarchy;
  int first = 0;  ///< layer or node
  Range bins;
  Range sides;  ///< as in a revolved solid
  double binStart = 0;
  double binsPerLength = 0;
};

}  // namespace detail
}  // namespace bt::geo

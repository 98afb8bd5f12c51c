#pragma once

// Straight lines through a geometry: a material budget, and the simplest stepping loop.

#include <span>

#include "Core/Geometry/Geometry.h"

namespace bt::geo {

struct StraightLine {
  Vector start;
  Vector heading;  ///< a unit vector
};

struct PathLengths {
  std::vector<double> lengths;  ///< for each line, one for each of Geometry::materials()
  std::vector<int> crossings;

  bool operator==(const PathLengths&) const = default;
};

/// Follows each line out of the world. A step of `longestStep` that the safety allows needs no search.
PathLengths traceRays(Queue& queue, const Geometry& geometry, std::span<const StraightLine> lines,
                      double longestStep = infinite);

}  // namespace bt::geo

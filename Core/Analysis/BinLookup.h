#pragma once

// Finds a value's bin in a kernel, in constant time for uneven edges too: the leading bits of a float index
// a table of first guesses.

#include <vector>

#include "Core/Compute/Lane.h"

namespace bt {

/// Where one axis lies in the arrays that all axes share.
struct BinAxis {
  int firstEdge = 0, firstGuess = 0;
  int lowestKey = 0, highestKey = 0;

  /// Rises with x, in 64 steps to an octave; lowest for NaN.
  template <RealLane Real>
  BT_KERNEL static IntOf<Real> keyOf(Real x) {
    return bitCast<int>(convert<float>(clamp(x, 1e-37, 1e38))) >> keyShift;
  }
  static constexpr int keyShift = 17;
};

struct BinLookup {
  Span<const double> edges;
  Span<const int> guesses;

  /// The number of edges that are at most x; 0 for NaN.
  template <RealLane Real>
  BT_KERNEL IntOf<Real> cellOf(const BinAxis& axis, Real x) const {
    using Int = IntOf<Real>;
    const Int key = clamp(BinAxis::keyOf(x), axis.lowestKey, axis.highestKey);
    Int edge = gather(guesses, key + (axis.firstGuess - axis.lowestKey));
    auto passed = x >= gather(edges, edge);
    do {  // one step is nearly always enough, and is taken without a branch
      edge += oneIf<Int>(maskFor<Int>(passed));
      passed = x >= gather(edges, edge);
    } while (any(passed));
    return edge - axis.firstEdge;
  }
};

/// The arrays of a BinLookup, on the host.
struct BinTables {
  std::vector<double> edges;
  std::vector<int> guesses;

  /// The edges must rise.
  BinAxis add(const std::vector<double>& axisEdges);
};

}  // namespace bt

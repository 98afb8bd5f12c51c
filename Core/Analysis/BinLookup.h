#pragma once

// Finds a value's bin in a kernel, in constant time for uneven edges too: the leading bits of a double index
// a table of first guesses.

#include <cstdint>
#include <vector>

#include "Core/Compute/Lane.h"

namespace bt {

/// Where one axis lies in the arrays that all axes share.
struct BinAxis {
  int firstEdge = 0, firstGuess = 0;
  int lowestKey = 0, highestKey = 0;

  /// Rises with a positive x, in 64 steps to an octave; negative for a negative one.
  BT_KERNEL static int keyOf(double x) { return static_cast<int>(bitCast<std::int64_t>(x) >> keyShift); }
  static constexpr int keyShift = 46;
};

struct BinLookup {
  Span<const double> edges;
  Span<const std::uint16_t> guesses;

  /// The number of edges that are at most x; 0 for NaN.
  BT_KERNEL int cellOf(const BinAxis& axis, double x) const {
    const int key = x > 0 ? clamp(BinAxis::keyOf(x), axis.lowestKey, axis.highestKey) : axis.lowestKey;
    int cell = guesses[axis.firstGuess + key - axis.lowestKey];
    cell += x >= edges[axis.firstEdge + cell] ? 1 : 0;  // nearly always enough, and without a branch
    while (x >= edges[axis.firstEdge + cell]) {
      ++cell;
    }
    return cell;
  }
};

/// The arrays of a BinLookup, on the host.
struct BinTables {
  std::vector<double> edges;
  std::vector<std::uint16_t> guesses;

  /// The edges rise, and are fewer than 2^16.
  BinAxis add(const std::vector<double>& axisEdges);
};

}  // namespace bt

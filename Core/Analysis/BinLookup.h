#pragma once

// Finds a value's bin in a kernel, in constant time for uneven edges too: the leading bits of a float index
// a table, whose entry nearly always settles the matter.

#include <vector>

#include "Core/Compute/Lane.h"

namespace bt {

/// Where one axis lies in the arrays that all axes share.
struct BinAxis {
  int firstEdge = 0, firstGuess = 0;
  int lowestKey = 0, highestKey = 0;

  static constexpr float lowest = 1e-37F, highest = 1e38F;
  /// The leading bits are the key, with 256 steps to an octave.
  static constexpr int keyShift = 15;
  static constexpr int lowBits = (1 << keyShift) - 1;

  /// Never falls as x rises; lowest for NaN.
  template <RealLane Real>
  BT_KERNEL static IntOf<Real> bitsOf(Real x) {
    return bitCast<int>(clamp(convert<float>(x), lowest, highest));
  }
};

/// An axis for each lane.
template <class Int>
struct BinAxes {
  Int firstEdge, firstGuess, lowestKey, highestKey;
};

struct BinLookup {
  /// A guess has the number of edges below its key's range above the low bits, up to this many. If one edge
  /// lies in that range, its low bits are such that a value's carry over from that edge on. With more, it is
  /// negative.
  static constexpr int mostPassed = (1 << (31 - BinAxis::keyShift)) - 2;
  static constexpr int crowded = -0x7FFFFFFF - 1;

  Span<const double> edges;
  Span<const int> guesses;

  /// The number of edges that are at most x; 0 for NaN. The axis is a BinAxis, or BinAxes.
  template <RealLane Real, class Axis>
  BT_KERNEL IntOf<Real> cellOf(const Axis& axis, Real x) const {
    using Int = IntOf<Real>;
    const Int bits = BinAxis::bitsOf(x);
    const Int limited = clamp(bits, axis.lowestKey << BinAxis::keyShift | 1,
                              axis.highestKey << BinAxis::keyShift | int{BinAxis::lowBits});
    const Int guess = gather(guesses, (limited >> BinAxis::keyShift) + (axis.firstGuess - axis.lowestKey));
    const Int sum = guess + (limited & int{BinAxis::lowBits});
    const auto tiny = bits == bitCast<int>(BinAxis::lowest);
    if (!any(tiny || guess < 0 || (sum & int{BinAxis::lowBits}) == 0)) [[likely]] {
      return sum >> BinAxis::keyShift;
    }
    Int edge = select(tiny, Int{0}, (guess & int{~crowded}) >> BinAxis::keyShift) + axis.firstEdge;
    for (auto passed = x >= gather(edges, edge); any(passed); passed = x >= gather(edges, edge)) {
      edge += oneIf<Int>(maskFor<Int>(passed));
    }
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

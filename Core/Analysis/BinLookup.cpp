#include "Core/Analysis/BinLookup.h"

#include <algorithm>
#include <limits>

namespace bt {

BinAxis BinTables::add(const std::vector<double>& axisEdges) {
  BinAxis axis{.firstEdge = static_cast<int>(edges.size()), .firstGuess = static_cast<int>(guesses.size())};
  if (const auto positive = std::ranges::upper_bound(axisEdges, 0.0); positive != axisEdges.end()) {
    axis.lowestKey = std::max(BinAxis::keyOf(*positive) - 1, BinAxis::keyOf(0.0));
    axis.highestKey = BinAxis::keyOf(axisEdges.back());
  }
  guesses.push_back(axis.firstEdge);
  for (int key = axis.lowestKey + 1; key <= axis.highestKey; ++key) {
    // Every double that rounds to this key lies above the float before it.
    const double below = bitCast<float>((key << BinAxis::keyShift) - 1);
    const auto passed = std::ranges::upper_bound(axisEdges, below) - axisEdges.begin();
    guesses.push_back(axis.firstEdge + static_cast<int>(passed));
  }
  edges.insert(edges.end(), axisEdges.begin(), axisEdges.end());
  edges.push_back(std::numeric_limits<double>::quiet_NaN());  // no value passes it
  return axis;
}

}  // namespace bt

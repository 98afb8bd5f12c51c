#include "Core/Analysis/BinLookup.h"

#include <algorithm>
#include <limits>

namespace bt {

BinAxis BinTables::add(const std::vector<double>& axisEdges) {
  BinAxis axis{.firstEdge = static_cast<int>(edges.size()), .firstGuess = static_cast<int>(guesses.size())};
  if (const auto positive = std::ranges::upper_bound(axisEdges, 0.0); positive != axisEdges.end()) {
    axis.lowestKey = BinAxis::keyOf(*positive) - 1;
    axis.highestKey = BinAxis::keyOf(axisEdges.back());
  }
  guesses.push_back(0);
  for (int key = axis.lowestKey + 1; key <= axis.highestKey; ++key) {
    const auto lowestValue = bitCast<double>(std::int64_t{key} << BinAxis::keyShift);
    guesses.push_back(
        static_cast<std::uint16_t>(std::ranges::upper_bound(axisEdges, lowestValue) - axisEdges.begin()));
  }
  edges.insert(edges.end(), axisEdges.begin(), axisEdges.end());
  edges.push_back(std::numeric_limits<double>::quiet_NaN());  // no value passes it
  return axis;
}

}  // namespace bt

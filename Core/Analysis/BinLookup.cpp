#include "Core/Analysis/BinLookup.h"

#include <algorithm>
#include <limits>

namespace bt {

BinAxis BinTables::add(const std::vector<double>& axisEdges) {
  BinAxis axis{.firstEdge = static_cast<int>(edges.size()), .firstGuess = static_cast<int>(guesses.size())};
  std::vector<int> bits(axisEdges.size());
  std::ranges::transform(axisEdges, bits.begin(), BinAxis::bitsOf<double>);
  const int tiny = BinAxis::bitsOf(0.0);
  if (const auto positive = std::ranges::upper_bound(axisEdges, 0.0); positive != axisEdges.end()) {
    axis.lowestKey =
        std::max((BinAxis::bitsOf(*positive) >> BinAxis::keyShift) - 1, tiny >> BinAxis::keyShift);
    axis.highestKey = bits.back() >> BinAxis::keyShift;
  }
  for (int key = axis.lowestKey; key <= axis.highestKey; ++key) {
    // A value that is not tiny passes every edge that is.
    const auto first = std::ranges::lower_bound(bits, std::max(key << BinAxis::keyShift, tiny + 1));
    const auto end = std::lower_bound(first, bits.end(), (key + 1) << BinAxis::keyShift);
    const int passed = static_cast<int>(first - bits.begin());
    const int toCarry = first == end ? 0 : BinAxis::lowBits + 1 - (*first & BinAxis::lowBits);
    const bool isCrowded = end - first > 1 || passed > BinLookup::mostPassed || toCarry > BinAxis::lowBits;
    const int below = std::min(passed, BinLookup::mostPassed) << BinAxis::keyShift;
    guesses.push_back(isCrowded ? below | BinLookup::crowded : below | toCarry);
  }
  edges.insert(edges.end(), axisEdges.begin(), axisEdges.end());
  edges.push_back(std::numeric_limits<double>::quiet_NaN());  // no value passes it
  return axis;
}

}  // namespace bt

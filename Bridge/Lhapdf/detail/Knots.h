#pragma once

#include <algorithm>
#include <vector>

namespace bt::detail::lhapdf {

constexpr const char* scaleKnotsRule =
    "must be two or more positive numbers that rise, or repeat at a threshold";

/// Whether these values of Q keep to that rule. Their squares must be normal doubles.
inline bool areScaleKnots(const std::vector<double>& q) {
  return q.size() >= 2 && std::ranges::is_sorted(q) && q.front() > 1e-100 && q.back() < 1e100 &&
         q.back() > q[q.size() - 2];
}

inline std::vector<double> squared(std::vector<double> numbers) {
  for (double& number : numbers) {
    number *= number;
  }
  return numbers;
}

}  // namespace bt::detail::lhapdf

#pragma once

#include <algorithm>
#include <vector>

namespace bt::detail::lhapdf {

constexpr const char* knotsRule = "must be two or more positive numbers in rising order";

/// Knots may repeat: Q's at thresholds, and CT14qed's first x. Their squares must be normal doubles.
inline bool areKnots(const std::vector<double>& knots) {
  return knots.size() >= 2 && std::ranges::is_sorted(knots) && knots.front() > 1e-100 &&
         knots.back() < 1e100 && knots.back() > knots.front();
}

inline std::vector<double> squared(std::vector<double> numbers) {
  for (double& number : numbers) {
    number *= number;
  }
  return numbers;
}

}  // namespace bt::detail::lhapdf

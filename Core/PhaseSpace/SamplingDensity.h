#pragma once

#include <vector>

namespace bt {

/// All that adapts in a PhaseSpace. Each list is a probability distribution.
struct SamplingDensity {
  using Shares = std::vector<double>;

  /// A grid's density is linear between equidistant knots from 0 to 1.
  static constexpr int intervals = 16;
  static constexpr int knots = intervals + 1;

  struct Group {
    Shares channels;
    Shares terms;
    /// The probability under each knot's hat function; Shape::grid gives the order.
    std::vector<Shares> grids;
  };

  Shares groupShares;
  std::vector<Group> groups;
};

}  // namespace bt

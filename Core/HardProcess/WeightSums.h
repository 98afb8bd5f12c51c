#pragma once

#include <cstdint>

#include "Core/Compute/Atomic.h"
#include "Core/Compute/Lane.h"

namespace bt {

/// Sums over events of the size of their weights, without the bias. They are integers, so that they add up
/// in any order.
struct WeightSums {
  static constexpr double stepsPerUnit = 0x1p16;

  std::int64_t events = 0, overweights = 0;
  std::int64_t trials = 0;                               ///< up to and with the accepted ones
  std::int64_t sum = 0, squares = 0, overweightSum = 0;  ///< in steps

  BT_KERNEL void add(double size, bool isOverweight, int ownTrials) {
    const auto steps = [](double value) {
      return static_cast<std::int64_t>(round(min(value, 0x1p36) * stepsPerUnit));
    };
    fetchAdd(events, 1);
    fetchAdd(trials, ownTrials);
    fetchAdd(sum, steps(size));
    fetchAdd(squares, steps(size * size));
    if (isOverweight) {
      fetchAdd(overweights, 1);
      fetchAdd(overweightSum, steps(size));
    }
  }

  /// The share of the cross section that overweight events carry, with their whole weights.
  double overweightShare() const {
    return static_cast<double>(overweightSum) / max(static_cast<double>(sum), 1.0);
  }
  /// Kish's effective sample size over the number of events.
  double effectiveShare() const {
    return square(static_cast<double>(sum)) /
           max(static_cast<double>(squares) * static_cast<double>(events), 1.0) / stepsPerUnit;
  }
};

}  // namespace bt

#pragma once

// Random whole numbers, on the host. Each takes a time in proportion to its result.

#include "Core/Compute/Random.h"

namespace bt::detail {

/// The arrivals within `mean`, with exponential waits.
inline int drawPoisson(double mean, RandomStream<double>& random) {
  int count = -1;
  for (double waited = 0; waited <= mean; ++count) {
    waited -= log(random.uniform());
  }
  return count;
}

/// Its variance is mean (1 + mean / shape). The chance of 0 must not underflow.
inline int drawNegativeBinomial(double mean, double shape, RandomStream<double>& random) {
  const double ratio = mean / (mean + shape);
  double chance = exp(shape * log(1 - ratio));
  double left = random.uniform() - chance;
  int count = 0;
  // Rounding can leave a remainder that the far tail never uses up.
  while (left > 0 && (count < mean || chance > 1e-17)) {
    chance *= ratio * (count + shape) / (count + 1);
    left -= chance;
    ++count;
  }
  return count;
}

}  // namespace bt::detail

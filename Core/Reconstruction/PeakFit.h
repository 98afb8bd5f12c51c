#pragma once

#include <optional>

#include "Core/Analysis/Histogram.h"

namespace bt {

struct Peak {
  double position, positionError;
  double width;
  double entries;
};

/// Fits a Gaussian on a parabola to a histogram of counts in equal bins, by least squares. It tries every
/// position, so it needs no guess. Nothing if the best peak is under five standard deviations.
std::optional<Peak> fitPeak(const Histogram& histogram);

}  // namespace bt

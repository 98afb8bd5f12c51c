#pragma once

#include <span>

namespace bt {

/// A value per unit of x, in the bin [low, high).
struct MeasuredBin {
  double low = 0, high = 0;
  double value = 0, error = 0;
};

/// Gives each empty bin the error of one entry of the usual weight. With none, a tail that a small sample has
/// not reached would swamp its chi2.
void giveEmptyBinsAnError(std::span<MeasuredBin> prediction);

/// The sum of (prediction - data)^2 / (data error^2 + prediction error^2 + (theoryError * prediction)^2) over
/// the bins. Correlations are ignored, and the data's errors must be positive.
double chiSquared(std::span<const MeasuredBin> prediction, std::span<const MeasuredBin> data,
                  double theoryError);

}  // namespace bt

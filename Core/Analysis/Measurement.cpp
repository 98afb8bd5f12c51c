#include "Core/Analysis/Measurement.h"

#include "Core/Compute/Lane.h"

namespace bt {

double chiSquared(std::span<const MeasuredBin> prediction, std::span<const MeasuredBin> data,
                  double theoryError) {
  assert(prediction.size() == data.size());
  double sum = 0;
  for (std::size_t bin = 0; bin < data.size(); ++bin) {
    const MeasuredBin& ours = prediction[bin];
    sum += square(ours.value - data[bin].value) /
           (square(data[bin].error) + square(ours.error) + square(theoryError * ours.value));
  }
  return sum;
}

}  // namespace bt

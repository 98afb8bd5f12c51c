#include "Core/Analysis/Measurement.h"

#include "Core/Compute/Lane.h"

namespace bt {

void giveEmptyBinsAnError(std::span<MeasuredBin> prediction) {
  double contents = 0;
  double variances = 0;
  for (const MeasuredBin& bin : prediction) {
    contents += abs(bin.value) * (bin.high - bin.low);
    variances += square(bin.error * (bin.high - bin.low));
  }
  for (MeasuredBin& bin : prediction) {
    if (bin.value == 0 && bin.error == 0 && contents > 0) {
      bin.error = variances / contents / (bin.high - bin.low);
    }
  }
}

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

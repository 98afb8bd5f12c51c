#include "Bridge/LhcJson/Measurements.h"

namespace bt {

LhcHistogram LhcMeasurement::histogram() const {
  LhcHistogram result{observable, title, quantity, fiducial, {bins.front()[0]}};
  for (const auto& bin : bins) {
    result.edges.push_back(bin[1]);
  }
  return result;
}

std::vector<MeasuredBin> LhcMeasurement::data() const {
  std::vector<MeasuredBin> result;
  result.reserve(bins.size());
  for (const auto& [low, high, value, error] : bins) {
    result.push_back({low, high, value, error});
  }
  return result;
}

void LhcMeasurement::check() const {
  if (bins.empty() || !path.starts_with('/')) {
    throw InputError("a measurement needs a bin, and a path that starts with '/'");
  }
  double edge = bins.front()[0];
  for (const auto& [low, high, value, error] : bins) {
    if (low != edge || high <= low || value <= 0 || error <= 0) {
      throw InputError(concat("the bin from ", low, " to ", high,
                              " must rise from the one before it, and have a positive value and error"));
    }
    edge = high;
  }
}

}  // namespace bt

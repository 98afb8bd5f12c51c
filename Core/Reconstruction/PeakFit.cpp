#include "Core/Reconstruction/PeakFit.h"

#include <numeric>

#include "Core/Compute/Math.h"

namespace bt {
namespace {

using Vector = std::vector<double>;

double productOf(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// The fit is linear in the heights, so those are projected out. Positions and widths count in bins.
class PeakModel {
public:
  struct Trial {
    double position = 0, width = 0;
    double height = 0;
    double gain = 0;  ///< by how much the peak lowers chi2; 0 for a dip
  };

  explicit PeakModel(const Vector& counts) : data_(counts.size()), perError_(counts.size()) {
    // A bin's own count as its variance would favour those that fluctuate down.
    const int last = static_cast<int>(counts.size()) - 1;
    for (int bin = 0; bin <= last; ++bin) {
      const double expected = (counts[max(bin - 1, 0)] + counts[bin] + counts[min(bin + 1, last)]) / 3;
      perError_[bin] = 1 / sqrt(expected + 1);
      data_[bin] = counts[bin] * perError_[bin];
    }
    for (int power = 0; power < 3; ++power) {
      Vector shape = beyondBackground([&](double x) { return power == 0 ? 1 : power == 1 ? x : x * x; });
      const double size = sqrt(productOf(shape, shape));
      for (double& value : shape) {
        value /= size;
      }
      background_.push_back(std::move(shape));
    }
  }

  Trial at(double position, double width) const {
    const Vector shape = beyondBackground([&](double x) { return exp(-square((x - position) / width) / 2); });
    const double overlap = max(productOf(shape, data_), 0.0);
    const double height = overlap / productOf(shape, shape);
    return {position, width, height, height * overlap};
  }

private:
  template <class Shape>
  Vector beyondBackground(const Shape& shape) const {
    Vector values(data_.size());
    for (int bin = 0; bin < std::ssize(values); ++bin) {
      values[bin] = shape(bin + 0.5) * perError_[bin];
    }
    for (const Vector& known : background_) {
      const double overlap = productOf(known, values);
      for (std::size_t bin = 0; bin < values.size(); ++bin) {
        values[bin] -= overlap * known[bin];
      }
    }
    return values;
  }

  Vector data_, perError_;
  std::vector<Vector> background_;  ///< orthonormal
};

PeakModel::Trial bestOf(const PeakModel& model, int bins) {
  const double narrowest = 0.5;
  const double widest = bins / 6.0;
  PeakModel::Trial best;
  const auto consider = [&](double position, double width) {
    const PeakModel::Trial trial = model.at(clamp(position, 0.0, bins), clamp(width, narrowest, widest));
    best = trial.gain > best.gain ? trial : best;
  };
  for (int doubling = 0; (1 << doubling) <= widest; ++doubling) {
    for (int bin = 0; bin < bins; bin += 1 << doubling) {
      consider(bin + 0.5, 1 << doubling);
    }
  }
  // The eight points around the best so far, at steps that shrink to a ten-thousandth of the width.
  double step = 0.5;
  for (int round = 0; round < 40; ++round) {
    const PeakModel::Trial centre = best;
    for (const int right : {-1, 0, 1}) {
      for (const int wider : {-1, 0, 1}) {
        consider(centre.position + right * step * centre.width, centre.width * (1 + wider * step));
      }
    }
    step *= 0.8;
  }
  return best;
}

}  // namespace

std::optional<Peak> fitPeak(const Histogram& histogram) {
  constexpr int fewestBins = 8;
  constexpr double leastGain = 25;
  Vector counts;
  for (std::size_t bin = 1; bin + 1 < histogram.bins().size(); ++bin) {
    counts.push_back(static_cast<double>(histogram.bins()[bin].entries));
  }
  const auto bins = static_cast<int>(counts.size());
  if (bins < fewestBins) {
    return std::nullopt;
  }
  const PeakModel model{counts};
  const PeakModel::Trial best = bestOf(model, bins);
  if (best.gain < leastGain) {
    return std::nullopt;
  }
  const double step = best.width / 10;
  const double rise = 2 * best.gain - model.at(best.position - step, best.width).gain -
                      model.at(best.position + step, best.width).gain;
  if (!(rise > 0)) {
    return std::nullopt;
  }
  const double pitch = (histogram.edges().back() - histogram.edges().front()) / bins;
  // Sheppard's correction takes the bins' own width out.
  return Peak{histogram.edges().front() + best.position * pitch, pitch * step * sqrt(2 / rise),
              pitch * sqrt(square(best.width) - 1.0 / 12), best.height * best.width * sqrt(2 * pi<double>)};
}

}  // namespace bt

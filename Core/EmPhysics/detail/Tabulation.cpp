#include "Core/EmPhysics/detail/Tabulation.h"

#include <algorithm>

#include "Core/Compute/Math.h"

namespace bt::em::detail {

Place<double> placeIn(std::span<const double> grid, double value) {
  const auto above = std::upper_bound(grid.begin() + 1, grid.end() - 1, value);
  return {static_cast<int>(above - grid.begin()) - 1, (value - above[-1]) / (above[0] - above[-1])};
}

Spectrum spectrumOf(const std::function<double(double)>& density) {
  constexpr int cells = 2 * spectrumCells;
  std::array<double, cells + 1> edges{};
  std::array<double, cells + 1> sums{};
  for (int i = 1; i <= cells; ++i) {
    edges[i] = square(static_cast<double>(i) / cells);
    sums[i] = sums[i - 1] + (edges[i] - edges[i - 1]) * max(density((edges[i] + edges[i - 1]) / 2), 0.0);
  }
  Spectrum spectrum{.integral = sums.back()};
  if (!(spectrum.integral > 0)) {
    sums = edges;
  }
  for (int i = 0; i < spectrumCells; ++i) {
    const auto [bin, fraction] = placeIn(sums, sums.back() * square(static_cast<double>(i) / spectrumCells));
    spectrum.quantiles[i] = static_cast<float>(between(edges[bin], edges[bin + 1], fraction));
  }
  spectrum.quantiles.back() = 1;
  return spectrum;
}

void CoarseCurve::add(double energy, double value) {
  logEnergies_.push_back(log(energy));
  values_.push_back(value);
}

double CoarseCurve::operator()(double energy) const {
  const auto [bin, fraction] = placeIn(logEnergies_, log(energy));
  return between(values_[bin], values_[bin + 1], clamp(fraction, 0.0, 1.0));
}

Node nodeOf(double a, double b, double c, double d) {
  const auto narrow = [](double x) { return abs(x) < 1e-35 ? 0.0F : static_cast<float>(min(x, 1e36)); };
  return {narrow(a), narrow(b), narrow(c), narrow(d)};
}

}  // namespace bt::em::detail

#pragma once

// Host tools for filling the tables.

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "Core/EmPhysics/detail/Layout.h"

namespace bt::em::detail {

/// The interval of a rising grid that holds `value`, or the nearest one.
Place<double> placeIn(std::span<const double> grid, double value);

struct Spectrum {
  double integral = 0;
  std::array<float, spectrumSize> quantiles{};  ///< see sampleSpectrum
};

/// Of a density from 0 to 1. One that is 0 everywhere gets the quantiles of a flat one.
Spectrum spectrumOf(const std::function<double(double)>& density);

/// A function that is known at the nodes of a coarse grid, and linear in the logarithm between them.
class CoarseCurve {
public:
  void add(double energy, double value);
  double operator()(double energy) const;

private:
  std::vector<double> logEnergies_, values_;
};

/// Subnormal floats, which are slow, become 0, and those that might overflow are capped.
Node nodeOf(double a, double b, double c = 0, double d = 0);

}  // namespace bt::em::detail

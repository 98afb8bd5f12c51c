#pragma once

// A set's alpha_s inside a kernel.

#include "Core/Pdf/detail/AxisLanes.h"

namespace bt::detail {

/// What stands for a coupling that has diverged, as in LHAPDF: the largest double.
constexpr double divergedAlphaS = 1.7976931348623157e308;

/// One range of an AlphaSSeries, with b_i from d alpha / d log Q^2 = -sum b_i alpha^(i + 2).
struct SeriesRange {
  double aboveQ2, lambda2;
  double b0;
  double c1, c2, c3;  ///< b_i / b0^(i + 1)
};

struct AlphaSView {
  int loops = 0;  ///< of the series; 0 for a table
  Span<const SeriesRange> ranges;

  AxisView q2;
  Span<const Packed<double>> values;  ///< the four knots around each interval
  double firstValue = 0;
  double firstPower = 0;  ///< d log alpha_s / d log Q^2 in the first interval
};

/// A power of Q^2 below the table, and constant above it. Values of 2 or more inside it have diverged.
template <RealLane Real>
BT_KERNEL Real tabulatedAlphaS(const AlphaSView& table, Real q2) {
  const AxisPoint<Real> point = locate(table.q2, clamp(q2, table.q2.first, table.q2.last));
  Real value = weightedSum(knotWeights(point), gatherPacked(table.values, point.interval));
  value = select(abs(value) < 2.0, value, Real{divergedAlphaS});
  const auto below = !(q2 >= table.q2.first);
  if (any(below)) [[unlikely]] {
    value = select(below, pow(q2 / table.q2.first, Real{table.firstPower}) * table.firstValue, value);
  }
  return value;
}

/// The expansion of Chetyrkin, Kniehl and Steinhauser, hep-ph/9706430.
template <RealLane Real>
BT_KERNEL Real seriesAlphaS(const SeriesRange& range, int loops, Real q2) {
  const Real logarithm = log(q2 / range.lambda2);
  const Real y = Real{1} / logarithm;
  const Real l = log(logarithm);
  const double c1 = range.c1;
  Real sum{1};
  if (loops > 1) {
    sum = sum - y * l * c1;
  }
  if (loops > 2) {
    sum = sum + y * y * ((l * l - l - 1.0) * (c1 * c1) + range.c2);
  }
  if (loops > 3) {
    const Real cubic = ((l - 2.5) * l - 2.0) * l + 0.5;
    sum = sum - y * y * y * (cubic * (c1 * c1 * c1) + l * (3 * c1 * range.c2) - 0.5 * range.c3);
  }
  return select(q2 <= range.lambda2, Real{divergedAlphaS}, y * sum / range.b0);
}

template <RealLane Real>
BT_KERNEL Real alphaSAt(const AlphaSView& coupling, Real q2) {
  if (coupling.loops == 0) {
    return tabulatedAlphaS(coupling, q2);
  }
  Real value{0};
  auto open = value == Real{0};
  for (int index = coupling.ranges.size() - 1; index >= 0; --index) {
    const SeriesRange& range = coupling.ranges[index];
    const auto inside = index == 0 ? open : open && q2 > range.aboveQ2;
    if (any(inside)) {
      value = select(inside, seriesAlphaS(range, coupling.loops, q2), value);
    }
    open = open && !inside;
  }
  return value;
}

}  // namespace bt::detail

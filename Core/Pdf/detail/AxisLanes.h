#pragma once

// Interpolation along one axis as LHAPDF 6 does it (Buckley et al., arXiv:1412.7420): a cubic Hermite
// polynomial whose slope at a knot is the mean of the slopes of the two intervals there, or that of the one
// interval at the end of a block. That is linear in the values at four knots, so their weights are found once
// for all partons, and the tables hold only the values.

#include "Core/Compute/Math.h"
#include "Core/Compute/Records.h"

namespace bt::detail {

struct AxisView {
  /// Of each interval, in the axis's coordinate: its start, its width, and half that width over the widths
  /// of the intervals before and after it. Such a ratio is 0 where no slope is taken from that side.
  Span<const Packed<double>> intervals;
  Span<const double> ends;  ///< the knot that ends each interval; infinite for the last knot
  /// Of each cell: the first interval in it, and the ends of that one and the next two.
  Span<const Packed<double>> cells;
  int firstKey = 0, cellShift = 0;
  double first = 0, last = 0;  ///< knots
  bool logarithmic = true;
};

template <class Real>
struct AxisPoint {
  IntOf<Real> interval;
  Real fraction, ratioBefore, ratioAfter;
};

/// Never falls as a positive value rises, and is near its logarithm: the search need not wait for that.
template <RealLane Real>
BT_KERNEL IntOf<Real> searchKey(Real value) {
  return bitCast<int>(convert<float>(value));
}

/// The value must lie between the first and the last knot. One on a knot belongs to the interval above.
template <RealLane Real>
BT_KERNEL AxisPoint<Real> locate(const AxisView& axis, Real value) {
  // Knots are compared as they are, since the logarithm could round a value across a threshold.
  const Quad<Real> cell = gatherPacked(axis.cells, (searchKey(value) - axis.firstKey) >> axis.cellShift);
  IntOf<Real> interval = convert<int>(cell.a + oneIf<Real>(value >= cell.b) + oneIf<Real>(value >= cell.c));
  for (auto beyond = value >= cell.d; any(beyond); beyond = value >= gather(axis.ends, interval)) {
    interval = interval + convert<int>(oneIf<Real>(beyond));
  }
  const Real place = axis.logarithmic ? logPlus(value, Real{0}) : value;
  const Quad<Real> record = gatherPacked(axis.intervals, interval);
  return {interval, (place - record.a) / record.b, record.c, record.d};
}

/// For the knot before the interval, its two ends, and the knot after it.
template <RealLane Real>
BT_KERNEL Quad<Real> knotWeights(const AxisPoint<Real>& point) {
  const Real t = point.fraction;
  const Real rest = Real{1} - t;
  const Real startSlope = t * rest * rest;
  const Real endSlope = -(t * t * rest);
  Real rise = t * t * fma(t, Real{-2}, Real{3});
  rise = fma(startSlope, select(point.ratioBefore > 0.0, Real{0.5}, Real{1}), rise);
  rise = fma(endSlope, select(point.ratioAfter > 0.0, Real{0.5}, Real{1}), rise);
  const Real before = startSlope * point.ratioBefore;
  const Real after = endSlope * point.ratioAfter;
  return {-before, Real{1} - rise + before, rise - after, after};
}

template <RealLane Real>
BT_KERNEL Real weightedSum(const Quad<Real>& weights, const Quad<Real>& values) {
  return fma(weights.d, values.d, fma(weights.c, values.c, fma(weights.b, values.b, weights.a * values.a)));
}

}  // namespace bt::detail

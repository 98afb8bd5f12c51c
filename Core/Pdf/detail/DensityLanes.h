#pragma once

// Parton densities inside a kernel. `densitiesAt` gives all partons anywhere; `stencilAt` and
// `interpolateGroup` give four of them inside the grid, before the lowest value is applied.

#include "Core/Pdf/Partons.h"
#include "Core/Pdf/detail/AxisLanes.h"

namespace bt::detail {

/// Partons are stored in groups of four rows.
constexpr int partonGroups = (partonRows + 3) / 4;

struct DensityView {
  AxisView x, q2;
  /// [(xKnot + 1) * xStride + (q2Knot + 1) * partonGroups + group], with a border of zeros for the knots
  /// before the first and after the last.
  Span<const Packed<double>> values;
  int xStride = 0;
  double lowest[partonRows] = {};
  bool continuation = true;
  double secondX = 0, secondLastQ2 = 0;
};

template <class Real>
struct Densities {
  Real rows[4 * partonGroups];

  BT_KERNEL void setGroup(int group, const Quad<Real>& values) {
    rows[4 * group] = values.a;
    rows[4 * group + 1] = values.b;
    rows[4 * group + 2] = values.c;
    rows[4 * group + 3] = values.d;
  }
};

/// The four by four knots around a point.
template <class Real>
struct Stencil {
  IntOf<Real> corner;
  Quad<Real> xWeights, q2Weights;
};

/// Where Q^2 is interpolated linearly, as in a block of two knots, x is too.
template <RealLane Real>
BT_KERNEL MaskOf<Real> isLinear(const AxisPoint<Real>& point) {
  return point.ratioBefore + point.ratioAfter == Real{0};
}

template <RealLane Real>
BT_KERNEL Quad<Real> knotWeights(AxisPoint<Real> point, MaskOf<Real> linear) {
  point.ratioBefore = select(linear, Real{0}, point.ratioBefore);
  point.ratioAfter = select(linear, Real{0}, point.ratioAfter);
  return knotWeights(point);
}

template <RealLane Real>
BT_KERNEL Stencil<Real> stencilAt(const DensityView& grid, Real x, Real q2) {
  const AxisPoint<Real> inX = locate(grid.x, x);
  const AxisPoint<Real> inQ2 = locate(grid.q2, q2);
  return {inX.interval * grid.xStride + inQ2.interval * partonGroups, knotWeights(inX, isLinear(inQ2)),
          knotWeights(inQ2)};
}

template <RealLane Real>
BT_KERNEL Quad<Real> scaled(Real weight, const Quad<Real>& values) {
  return {weight * values.a, weight * values.b, weight * values.c, weight * values.d};
}

template <RealLane Real>
BT_KERNEL Quad<Real> addScaled(const Quad<Real>& sum, Real weight, const Quad<Real>& values) {
  return {fma(weight, values.a, sum.a), fma(weight, values.b, sum.b), fma(weight, values.c, sum.c),
          fma(weight, values.d, sum.d)};
}

template <RealLane Real>
BT_KERNEL Quad<Real> fetchKnot(Span<const Packed<double>> values, IntOf<Real> index) {
#ifndef __CUDA_ARCH__
  // g++ would store gatherPacked's copy in halves and load it whole, which stalls.
  if constexpr (widthOf<Real> == 1) {
    const Packed<double>& knot = values[index];
    return {knot.a, knot.b, knot.c, knot.d};
  }
#endif
  return gatherPacked(values, index);
}

/// The weighted sum of one group at four knots in a row. The offset is apart from the lanes' index so that
/// their addresses are worked out once.
template <RealLane Real>
BT_KERNEL Quad<Real> sumKnots(Span<const Packed<double>> values, IntOf<Real> index, int offset,
                              const Quad<Real>& weights) {
  const auto from = [&](int knot) {
    const int first = offset + knot * partonGroups;
    return values.slice(first, values.size() - first);
  };
  Quad<Real> sum = scaled(weights.a, fetchKnot<Real>(from(0), index));
  sum = addScaled(sum, weights.b, fetchKnot<Real>(from(1), index));
  sum = addScaled(sum, weights.c, fetchKnot<Real>(from(2), index));
  return addScaled(sum, weights.d, fetchKnot<Real>(from(3), index));
}

template <RealLane Real>
BT_KERNEL Quad<Real> interpolateGroup(const DensityView& grid, const Stencil<Real>& stencil, int group) {
  const Real xWeights[] = {stencil.xWeights.a, stencil.xWeights.b, stencil.xWeights.c, stencil.xWeights.d};
  Quad<Real> sum = scaled(xWeights[0], sumKnots(grid.values, stencil.corner, group, stencil.q2Weights));
  for (int knot = 1; knot < 4; ++knot) {
    const int offset = knot * grid.xStride + group;
    sum = addScaled(sum, xWeights[knot], sumKnots(grid.values, stencil.corner, offset, stencil.q2Weights));
  }
  return sum;
}

template <RealLane Real>
BT_KERNEL void interpolate(const DensityView& grid, Real x, Real q2, Densities<Real>& xf) {
  const Stencil<Real> stencil = stencilAt(grid, x, q2);
  for (int group = 0; group < partonGroups; ++group) {
    xf.setGroup(group, interpolateGroup(grid, stencil, group));
  }
}

/// Goes `steps` of the way from `edge` to `inner`: as a power if both are clearly positive, else linearly.
template <RealLane Real>
BT_KERNEL Real continued(Real edge, Real inner, Real steps) {
  const Real power = edge * exp(steps * log(inner / edge));
  return select(edge > 1e-3 && inner > 1e-3, power, fma(steps, inner - edge, edge));
}

constexpr double lowScaleStep = 0.01;

/// Below the first Q^2, the power of Q^2 goes from that at the edge to 1, so that densities vanish at 0.
template <RealLane Real>
BT_KERNEL Real belowFirstScale(Real edge, Real oneStepUp, Real scaleRatio) {
  const Real slope = max((oneStepUp - edge) / edge / lowScaleStep, Real{-2.5});
  const Real power = select(abs(edge) >= 1e-5, slope, Real{1});
  return edge * exp(fma(power - 1.0, scaleRatio, Real{1}) * log(scaleRatio));
}

/// Turns the densities at the nearest point of the grid into those at (x, q2), by LHAPDF's "continuation",
/// which is the scheme of the MSTW code. Lanes inside the grid keep their values.
template <RealLane Real>
BT_KERNEL void continueBeyond(const DensityView& grid, Real x, Real q2, Densities<Real>& xf) {
  const auto smallX = x < grid.x.first;
  const auto lowScale = q2 < grid.q2.first;
  const auto highScale = q2 > grid.q2.last;
  const Real edgeX = clamp(x, grid.x.first, grid.x.last);
  const Real edgeQ2 = clamp(q2, grid.q2.first, grid.q2.last);
  const Real innerQ2 =
      select(lowScale, Real{min((1 + lowScaleStep) * grid.q2.first, grid.q2.last)}, Real{grid.secondLastQ2});
  Densities<Real> inner[3];  // in x, in Q^2, and in both
  for (int corner = 0; corner < 3; ++corner) {
    interpolate(grid, corner == 1 ? edgeX : Real{grid.secondX}, corner == 0 ? edgeQ2 : innerQ2,
                inner[corner]);
  }
  const Real xSteps = log(x / grid.x.first) / log(grid.secondX / grid.x.first);
  const Real q2Steps = log(q2 / grid.q2.last) / log(grid.secondLastQ2 / grid.q2.last);
  for (int row = 0; row < partonRows; ++row) {
    Real value = xf.rows[row];
    Real atInnerX = inner[0].rows[row];
    Real atInnerQ2 = inner[1].rows[row];
    if (any(highScale)) {
      value = select(highScale, continued(value, atInnerQ2, q2Steps), value);
      atInnerX = select(highScale, continued(atInnerX, inner[2].rows[row], q2Steps), atInnerX);
    }
    if (any(smallX)) {
      value = select(smallX, continued(value, atInnerX, xSteps), value);
      atInnerQ2 = select(smallX, continued(atInnerQ2, inner[2].rows[row], xSteps), atInnerQ2);
    }
    if (any(lowScale)) {
      value = select(lowScale, belowFirstScale(value, atInnerQ2, q2 / grid.q2.first), value);
    }
    xf.rows[row] = value;
  }
}

/// Where densities are other than 0 by definition.
template <RealLane Real>
BT_KERNEL MaskOf<Real> isDefined(const DensityView& grid, Real x, Real q2) {
  return x > 0.0 && x <= (grid.continuation ? min(grid.x.last, 1.0) : 1.0) && q2 >= 0.0 && isFinite(q2);
}

/// Raises the values to the grid's lowest, and clears the lanes that are not defined.
template <RealLane Real>
BT_KERNEL void applyLimits(const DensityView& grid, MaskOf<Real> defined, Densities<Real>& xf) {
  BT_UNROLL
  for (int row = 0; row < partonRows; ++row) {
    xf.rows[row] = select(defined, max(xf.rows[row], Real{grid.lowest[row]}), Real{0});
  }
}

/// x f(x, Q) by partonRow, for any arguments.
template <RealLane Real>
BT_KERNEL Densities<Real> densitiesAt(const DensityView& grid, Real x, Real q2) {
  const Real nearestX = clamp(x, grid.x.first, grid.x.last);
  const Real nearestQ2 = clamp(q2, grid.q2.first, grid.q2.last);
  const auto defined = isDefined(grid, x, q2);
  Densities<Real> xf;
  interpolate(grid, nearestX, nearestQ2, xf);
  if (grid.continuation && any(defined && (x != nearestX || q2 != nearestQ2))) [[unlikely]] {
    continueBeyond(grid, x, q2, xf);
  }
  applyLimits(grid, defined, xf);
  return xf;
}

/// A grid whose sum over the knots of Q^2 has been done, for the nearest scale in it.
struct ScaleView {
  DensityView grid;
  Span<const Packed<double>> values;  ///< [(xKnot + 1) * partonGroups + group]
  double q2 = 0;
  bool linear = false;
};

/// The same sums in the same order as the whole grid's.
template <RealLane Real>
BT_KERNEL Densities<Real> densitiesAt(const ScaleView& scale, Real x) {
  const DensityView& grid = scale.grid;
  const Real nearestX = clamp(x, grid.x.first, grid.x.last);
  const auto defined = isDefined(grid, x, Real{scale.q2});
  const AxisPoint<Real> point = locate(grid.x, nearestX);
  const Quad<Real> weights = knotWeights(point, Real{scale.linear ? 1.0 : 0.0} > 0.0);
  Densities<Real> xf;
  BT_UNROLL
  for (int group = 0; group < partonGroups; ++group) {
    xf.setGroup(group, sumKnots(scale.values, point.interval * partonGroups, group, weights));
  }
  const bool scaleOutside = scale.q2 < grid.q2.first || scale.q2 > grid.q2.last;
  if (grid.continuation && (scaleOutside || any(defined && x != nearestX))) [[unlikely]] {
    continueBeyond(grid, x, Real{scale.q2}, xf);
  }
  applyLimits(grid, defined, xf);
  return xf;
}

}  // namespace bt::detail

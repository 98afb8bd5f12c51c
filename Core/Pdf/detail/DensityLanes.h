#pragma once

// Parton densities inside a kernel: see densitiesAt.

#include "Core/Compute/Items.h"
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

BT_KERNEL Packed<double> weightedSum(const Quad<double>& weights, const Packed<double>& a,
                                     const Packed<double>& b, const Packed<double>& c,
                                     const Packed<double>& d) {
  return {weightedSum(weights, {a.a, b.a, c.a, d.a}), weightedSum(weights, {a.b, b.b, c.b, d.b}),
          weightedSum(weights, {a.c, b.c, c.c, d.c}), weightedSum(weights, {a.d, b.d, c.d, d.d})};
}

/// The weighted sum of one group at four knots in a row.
BT_KERNEL Packed<double> sumKnots(Span<const Packed<double>> values, int first, const Quad<double>& weights) {
  const Span<const Packed<double>> knots = values.slice(first, 3 * partonGroups + 1);
  return weightedSum(weights, knots[0], knots[partonGroups], knots[2 * partonGroups],
                     knots[3 * partonGroups]);
}

/// Lanes that are put in memory, to be read one by one.
template <class L>
struct Spilled {
  ElementOf<L> values[widthOf<L>];

  BT_KERNEL explicit Spilled(L lanes) {
    if constexpr (widthOf<L> == 1) {
      values[0] = lanes;
    } else {
      lanes.store(values);
    }
  }
};

template <RealLane Real>
struct SpilledWeights {
  Spilled<Real> a, b, c, d;

  BT_KERNEL explicit SpilledWeights(const Quad<Real>& weights)
      : a{weights.a}, b{weights.b}, c{weights.c}, d{weights.d} {}
  BT_KERNEL Quad<double> operator[](int lane) const {
    return {a.values[lane], b.values[lane], c.values[lane], d.values[lane]};
  }
};

/// Fills `xf` from groupAt(lane, group). A group's four partons share their weights and lie together, so the
/// compiler makes one vector of them; only the sums are turned into lanes, which spares gathering every knot.
template <RealLane Real, class GroupAt>
BT_KERNEL void collectGroups(Densities<Real>& xf, const GroupAt& groupAt) {
  constexpr int lanes = widthOf<Real>;
  Packed<double> sums[partonGroups][lanes];
  for (int lane = 0; lane < lanes; ++lane) {
    BT_UNROLL
    for (int group = 0; group < partonGroups; ++group) {
      sums[group][lane] = groupAt(lane, group);
    }
  }
  BT_UNROLL
  for (int group = 0; group < partonGroups; ++group) {
    xf.setGroup(group,
                gatherPacked(Span<const Packed<double>>{sums[group], lanes}, Items<lanes>{0, lanes}.index()));
  }
}

/// For points inside the grid, before the lowest value is applied.
template <RealLane Real>
BT_KERNEL void interpolate(const DensityView& grid, Real x, Real q2, Densities<Real>& xf) {
  const AxisPoint<Real> inX = locate(grid.x, x);
  const AxisPoint<Real> inQ2 = locate(grid.q2, q2);
  const Spilled corner{inX.interval * grid.xStride + inQ2.interval * partonGroups};
  const SpilledWeights xWeights{knotWeights(inX, isLinear(inQ2))};
  const SpilledWeights q2Weights{knotWeights(inQ2)};
  collectGroups(xf, [&](int lane, int group) {
    const auto atXKnot = [&](int knot) {
      return sumKnots(grid.values, corner.values[lane] + knot * grid.xStride + group, q2Weights[lane]);
    };
    return weightedSum(xWeights[lane], atXKnot(0), atXKnot(1), atXKnot(2), atXKnot(3));
  });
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
  // The loop over rows takes a copy, so that on a GPU points inside the grid never touch local memory.
  Densities<Real> own = xf;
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
    Real value = own.rows[row];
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
    own.rows[row] = value;
  }
  xf = own;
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
  const Spilled first{point.interval * partonGroups};
  const SpilledWeights weights{knotWeights(point, Real{scale.linear ? 1.0 : 0.0} > 0.0)};
  Densities<Real> xf;
  collectGroups(xf, [&](int lane, int group) {
    return sumKnots(scale.values, first.values[lane] + group, weights[lane]);
  });
  const bool scaleOutside = scale.q2 < grid.q2.first || scale.q2 > grid.q2.last;
  if (grid.continuation && (scaleOutside || any(defined && x != nearestX))) [[unlikely]] {
    continueBeyond(grid, x, Real{scale.q2}, xf);
  }
  applyLimits(grid, defined, xf);
  return xf;
}

}  // namespace bt::detail

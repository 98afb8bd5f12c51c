#pragma once

// Where a candidate meets a layer.

#include "Core/Tracking/detail/Kalman.h"

namespace bt::detail {

/// The covariance of u and z near a point, to second order in the path from it.
template <class Real>
struct Spread {
  SymMatrix<Real, 2> here, linear, quadratic;

  BT_KERNEL explicit Spread(const SymMatrix<Real, 5>& full)
      : here{{full(0, 0), full(1, 0), full(1, 1)}},
        linear{{2.0F * full(2, 0), full(3, 0) + full(2, 1), 2.0F * full(3, 1)}},
        quadratic{{full(2, 2), full(3, 2), full(3, 3)}} {}

  BT_KERNEL SymMatrix<Real, 2> after(Real path) const {
    SymMatrix<Real, 2> grown;
    BT_UNROLL
    for (int i = 0; i < 3; ++i) {
      grown.elements[i] = fma(fma(quadratic.elements[i], path, linear.elements[i]), path, here.elements[i]);
    }
    return grown;
  }

  /// By how much the variance of u (0) or z (1) may grow within that path either way; at most fourfold.
  BT_KERNEL Real growthWithin(Real path, int i) const {
    return clamp(fma(fma(quadratic(i, i), path, abs(linear(i, i))), path / here(i, i), 1.0F), 1.0F, 4.0F);
  }
};

/// A candidate in a layer: on its middle surface, or at one of its hits.
template <class Real>
struct Crossing {
  HelixPoint<Real> point;
  Spread<Real> spread;
  Real curvature;
  MaskOf<Real> barrel;
  Real path{0};
  MaskOf<Real> reached{true};  ///< on the helix's way out from the beam
};

/// A step of this length, in the field half way if that is a map, and else in the field at the start.
template <class Real>
BT_KERNEL Step<Real> stepOf(const HelixPoint<Real>& point, Real path, const FieldView& field) {
  if (!field.mapped()) {
    return {bendingAt(point, field), path};
  }
  const Real half = 0.5F * path;
  Step<Real> step = stepIn(field, fma(half, point.cosPhi, point.x), fma(half, point.sinPhi, point.y),
                           fma(half, point.cotTheta, point.z), point.cosPhi, point.sinPhi, point.cotTheta);
  step.path = path;
  return step;
}

/// To the cylinder or disc at `position`. The path is NaN if the track does not get there.
template <class Real>
BT_KERNEL Step<Real> stepToLayer(const HelixPoint<Real>& point, MaskOf<Real> barrel, Real position,
                                 const FieldView& field) {
  Real path{0};
  if (field.mapped()) {
    path = position - sqrt(point.radiusSquared());  // near enough to look the field up
  }
  if (!all(barrel)) {
    path = select(barrel, path, pathToDisc(point, position));
  }
  Step<Real> step = stepOf(point, path, field);
  if (any(barrel)) {
    step.path = select(barrel, pathToCylinder(point, step.bending * point.qOverPt, position), path);
  }
  return step;
}

/// Whether some of the layer's depth is still to come. `sense` is 1 along the flight and -1 against it.
template <class Real>
BT_KERNEL MaskOf<Real> liesAhead(const HelixPoint<Real>& point, MaskOf<Real> barrel,
                                 const LayerShape<Real>& shape, float sense) {
  const Real farSide = fma(shape.halfThickness, sense, shape.position);
  const Real toMiddle = shape.position - point.z;
  return (barrel && sense * (square(farSide) - point.radiusSquared()) > 0.0F) ||
         (!barrel && (abs(toMiddle) < shape.halfThickness || sense * toMiddle * point.cotTheta > 0.0F));
}

/// Inside a thick layer the middle may lie behind the track, with hits still ahead.
template <class Real>
BT_KERNEL Crossing<Real> crossingOf(const TrackState<Real>& state, MaskOf<Real> barrel,
                                    const LayerShape<Real>& shape, const FieldView& field, float sense) {
  HelixPoint<Real> point = state.point;
  const Step<Real> step = stepToLayer(point, barrel, shape.position, field);
  const Real curvature = step.bending * point.qOverPt;
  const auto ahead = liesAhead(point, barrel, shape, sense) && abs(curvature * step.path) < largestTurn;
  const auto carried = advance(point, step.bending, step.path) * state.covariance.unitLower();
  if (field.mapped()) {
    lift(point, step);
  }
  return {point,     Spread<Real>{weightedSquare(carried, state.covariance.weights())},
          curvature, barrel,
          step.path, ahead && point.along(point.x, point.y) > 0.0F};
}

/// A candidate at the depth of a hit.
template <class Real>
struct Encounter {
  HelixPoint<Real> point;
  Real path;
  Residual<Real> residual;
  SymMatrix<Real, 2> covariance;  ///< the track's

  BT_KERNEL Real chi2() const { return chi2Of(residual, covariance); }
  /// Of the covariance of both together.
  BT_KERNEL Real determinant() const {
    const auto sum = [&](int i, int j) { return residual.covariance(i, j) + covariance(i, j); };
    return dot(sum(0, 0), sum(1, 1), -sum(1, 0), sum(1, 0));
  }
};

template <class Real>
struct Arrival {
  HelixPoint<Real> point;
  Real path;
};

/// Goes on to the cylinder or disc through (x, y, z), to second order.
template <class Real>
BT_KERNEL Arrival<Real> atDepthOf(const Crossing<Real>& crossing, Real x, Real y, Real z) {
  HelixPoint<Real> point = crossing.point;
  const Real depth = select(crossing.barrel, dot(x, x - point.x, y, y - point.y), z - point.z);
  const Real path = depth / select(crossing.barrel, point.along(x, y), point.cotTheta);
  const Real turn = crossing.curvature * path;
  const Real halfTurn = 0.5F * turn;
  point.x = fma(path, fma(-halfTurn, point.sinPhi, point.cosPhi), point.x);
  point.y = fma(path, fma(halfTurn, point.cosPhi, point.sinPhi), point.y);
  point.z = fma(path, point.cotTheta, point.z);
  point.turn(fma(-turn, halfTurn, 1.0F), turn);
  return {point, path};
}

/// In a thin layer the covariance stays that of the crossing.
template <class Real>
BT_KERNEL Encounter<Real> encounterOf(const Crossing<Real>& crossing, const Hit<Real>& hit, bool thick) {
  const auto [point, path] = atDepthOf(crossing, hit.x, hit.y, hit.z);
  return {point, path, residualOf(point, hit), thick ? crossing.spread.after(path) : crossing.spread.here};
}

}  // namespace bt::detail

#pragma once

// The Kalman filter, with its covariance kept as L D L^T throughout. No step subtracts variances, so single
// precision stays positive definite even from a very wide start.

#include "Core/Compute/Ldl.h"
#include "Core/Tracking/Material.h"
#include "Core/Tracking/detail/DetectorView.h"
#include "Core/Tracking/detail/Helix.h"

namespace bt::detail {

template <class Real>
struct TrackState {
  HelixPoint<Real> point;
  Ldl<Real, 5> covariance;
};

inline constexpr int stateFields = 22;

/// Calls visit(index, field) for the 22 numbers of a state.
template <class Visit, class State>
BT_KERNEL void forEachField(Visit visit, State& state) {
  visit(0, state.point.x);
  visit(1, state.point.y);
  visit(2, state.point.z);
  visit(3, state.point.cosPhi);
  visit(4, state.point.sinPhi);
  visit(5, state.point.cotTheta);
  visit(6, state.point.qOverPt);
  BT_UNROLL
  for (int i = 0; i < 15; ++i) {
    visit(7 + i, state.covariance.packed.elements[i]);
  }
}

template <class Real>
BT_KERNEL Real momentumOf(const HelixPoint<Real>& point) {
  return sqrt(fma(point.cotTheta, point.cotTheta, 1.0F)) / max(abs(point.qOverPt), 1e-5F);
}

/// A path to go, and the field on the way.
template <class Real>
struct Step {
  Real bending, path;
  Real lift{0};  ///< what `bending` is to phi, for the dip angle
};

/// A step of no length yet, in the field at (x, y, z) for a track that goes along (dx, dy) there. A radial
/// field adds to the bending of a track that dips, and lifts one that goes round the beam.
template <class Real>
BT_KERNEL Step<Real> stepIn(const FieldView& field, Real x, Real y, Real z, Real dx, Real dy, Real cotTheta) {
  if (field.mapped()) {
    x = x - field.axisX;
    y = y - field.axisY;
  }
  const Real radiusSquared = dot(x, x, y, y);
  const FieldValue<Real> value = field.vectorAt(radiusSquared, z);
  if (!field.mapped()) {
    return {bendingIn(value.z), Real{0}};
  }
  const Real radial = value.r / sqrt(fma(radiusSquared, dot(dx, dx, dy, dy), 1e-12F));
  return {bendingIn(fma(-cotTheta * radial, dot(x, dx, y, dy), value.z)), Real{0},
          bendingIn(radial * dot(x, dy, -y, dx))};
}

template <class Real>
BT_KERNEL Step<Real> eitherStep(MaskOf<Real> mask, const Step<Real>& a, const Step<Real>& b) {
  return {select(mask, a.bending, b.bending), select(mask, a.path, b.path), select(mask, a.lift, b.lift)};
}

template <class Real>
BT_KERNEL Real bendingAt(const HelixPoint<Real>& point, const FieldView& field) {
  return stepIn(field, point.x, point.y, point.z, point.cosPhi, point.sinPhi, point.cotTheta).bending;
}

/// A step of no length yet, in the field half way to (x, y, z).
template <class Real>
BT_KERNEL Step<Real> stepTowards(const HelixPoint<Real>& point, Real x, Real y, Real z,
                                 const FieldView& field) {
  // The chord has the direction of the middle of the arc, unless it is so short that a miss turns it.
  const Real ahead = select(point.along(x - point.x, y - point.y) < 0.0F, Real{-1}, Real{1});
  constexpr float shortChord = 10;
  return stepIn(field, 0.5F * (point.x + x), 0.5F * (point.y + y), 0.5F * (point.z + z),
                fma(ahead, x - point.x, shortChord * point.cosPhi),
                fma(ahead, y - point.y, shortChord * point.sinPhi), point.cotTheta);
}

/// The surface's normal times the track's direction, whose transverse part has length 1.
template <class Real>
BT_KERNEL Real approachTo(const Surface<Real>& plane, const HelixPoint<Real>& point) {
  return fma(plane.normalZ, point.cotTheta, point.along(plane.normalX, plane.normalY));
}

/// To the hit, in the field half way there. In an endcap that is the hit's own z, since a strip may be long
/// in r. In a barrel it is the nearest point, which unlike the crossing is well defined for a grazing track.
/// From there, one step of Newton's method reaches the plane of a tilted module.
template <class Real>
BT_KERNEL Step<Real> stepToHit(const HelixPoint<Real>& point, const Hit<Real>& hit,
                               const Surface<Real>& surface, const FieldView& field) {
  Step<Real> step = stepTowards(point, hit.x, hit.y, hit.z, field);
  if (any(surface.barrel)) {
    step.path = pathToNearest(point, step.bending * point.qOverPt, hit.x, hit.y);
  }
  if (!all(surface.barrel)) {
    step.path = select(surface.barrel, step.path, pathToDisc(point, hit.z));
  }
  if (any(surface.tilted)) {
    constexpr float grazing = 0.1F;
    HelixPoint<Real> near = point;
    advance(near, step.bending, step.path);
    const Real depth = dot(surface.normalX, hit.x - near.x, surface.normalY, hit.y - near.y, surface.normalZ,
                           hit.z - near.z);
    const Real approach = approachTo(surface, near);
    step.path = select(surface.tilted && abs(approach) > grazing, step.path + depth / approach, step.path);
  }
  return step;
}

template <class Real>
struct MaterialEffect {
  Real angleVariance{0};
  Real momentumRatio{1};  ///< before over after
};

/// For a pion, with the mean loss and no straggling. `sense` is 1 along the flight and -1 against it.
template <class Real>
BT_KERNEL MaterialEffect<Real> effectOf(const Surface<Real>& layer, const HelixPoint<Real>& point,
                                        Real momentum, float sense) {
  const MaskOf<Real> present = !layer.bare && layer.radiationLengths + layer.xi > 0.0F;
  if (!any(present)) {
    return {};
  }
  constexpr auto mass = static_cast<float>(constants::pionMass);
  constexpr float longestCrossing = 20;  // in thicknesses: a sensor is not endless
  const Real toLayer = select(layer.barrel, point.along(point.x, point.y), point.cotTheta);
  const Real normal = select(layer.planar, approachTo(layer, point), toLayer);
  const Real normalNorm = select(layer.barrel && !layer.planar, point.radiusSquared(), 1.0F);
  const Real crossing =
      min(sqrt(fma(point.cotTheta, point.cotTheta, 1.0F) * normalNorm) / abs(normal), longestCrossing);
  const Real momentumSquared = square(momentum);
  const Real inverseSquared = 1.0F / momentumSquared;
  const Real energy = sqrt(momentumSquared + mass * mass);
  const Real variance = scatteringVariance(inverseSquared, fma(inverseSquared, mass * mass, 1.0F),
                                           layer.radiationLengths * crossing);
  const Real gain = -sense * meanEnergyLoss(momentum, mass, layer.xi * crossing);
  const Real after = max(fma(gain, fma(energy, 2.0F, gain), momentumSquared), 0.25F * momentumSquared);
  return {select(present, variance, 0.0F), select(present, sqrt(momentumSquared / after), 1.0F)};
}

/// What the field across the track has done to its dip, to first order, at the end of a step. It keeps p.
template <class Real>
BT_KERNEL void lift(HelixPoint<Real>& point, const Step<Real>& step) {
  const auto lifted = step.lift != 0.0F;
  const Real angle = step.lift * point.qOverPt * step.path;
  const Real change = angle * fma(point.cotTheta, point.cotTheta, 1.0F);
  point.z = select(lifted, fma(0.5F * change, step.path, point.z), point.z);
  point.qOverPt = select(lifted, fma(angle * point.cotTheta, point.qOverPt, point.qOverPt), point.qOverPt);
  point.cotTheta = select(lifted, point.cotTheta + change, point.cotTheta);
}

/// Takes a step, then crosses the surface there. Scattering turns the track without moving it, so it makes no
/// difference that its measurement comes afterwards. `momentum` sets the effects and is kept current.
template <class Real>
BT_KERNEL void predict(TrackState<Real>& state, const Step<Real>& step, Surface<Real> surface,
                       const MaterialMapView& map, Real& momentum, float sense) {
  HelixPoint<Real>& point = state.point;
  const auto carried = advance(point, step.bending, step.path) * state.covariance.unitLower();
  if (any(step.lift != 0.0F)) {
    lift(point, step);
  }
  map.apply(surface, point.radiusSquared(), point.z);
  const MaterialEffect<Real> effect = effectOf(surface, point, momentum, sense);
  point.qOverPt *= effect.momentumRatio;
  momentum = momentum / effect.momentumRatio;

  // Two independent kicks: sideways, and in the dip angle, which changes pT but not p.
  const Real secantSquared = fma(point.cotTheta, point.cotTheta, 1.0F);
  Matrix<Real, 5, 2, patternOf(".. .. x. .x .x")> kicks{};
  kicks(2, 0) = 1.0F;
  kicks(3, 1) = secantSquared;
  kicks(4, 1) = point.qOverPt * point.cotTheta;
  const Ldl<Real, 5>& old = state.covariance;
  const Vector<Real, 7> weights{{old.diagonal(0), old.diagonal(1), old.diagonal(2), old.diagonal(3),
                                 old.diagonal(4), effect.angleVariance * secantSquared,
                                 effect.angleVariance}};
  state.covariance = factorise(sideBySide(carried, kicks), weights);
}

/// A hit as a measurement of the first two parameters, u and z.
template <class Real>
struct Residual {
  Vector<Real, 2> value;
  SymMatrix<Real, 2> covariance;
};

/// Projects the hit along the track, which must have been taken to it. That is a linear map of the sensor's
/// plane, so the update equals one in the sensor's own frame.
template <class Real>
BT_KERNEL Residual<Real> residualOf(const HelixPoint<Real>& point, const Hit<Real>& hit) {
  const Matrix<Real, 2, 3, patternOf("xx. xxx")> projection{{-point.sinPhi, point.cosPhi, Real{0},
                                                             -point.cotTheta * point.cosPhi,
                                                             -point.cotTheta * point.sinPhi, Real{1}}};
  return {projection * Vector<Real, 3>{{hit.x - point.x, hit.y - point.y, hit.z - point.z}},
          similarity(projection, hit.covariance)};
}

/// Changes how z goes with u, but not how the other three parameters go with those two.
template <class Real>
BT_KERNEL void changeSlope(Ldl<Real, 5>& factors, Real change) {
  factors.lower(1, 0) += change;
  BT_UNROLL
  for (int i = 2; i < 5; ++i) {
    factors.lower(i, 0) = fma(factors.lower(i, 1), change, factors.lower(i, 0));
  }
}

/// Adds a measurement and returns its chi2. The other three parameters, given the measured two, are not
/// changed by it, so only the first two elements of D and the first column of L are.
template <class Real>
BT_KERNEL Real update(TrackState<Real>& state, const Residual<Real>& residual) {
  Ldl<Real, 5>& factors = state.covariance;
  constexpr float finestVariance = 1e-8F;  // (0.1 um)^2, about the rounding of a position
  const SymMatrix<Real, 2>& errors = residual.covariance;
  const Real v0 = max(Real{finestVariance}, errors(0, 0));
  const Real hitSlope = errors(1, 0) / v0;
  const Real v1 = max(fma(errors(1, 1), 1e-7F, finestVariance), fma(-hitSlope, errors(1, 0), errors(1, 1)));

  // In the factors' independent variables (a, b), the hit measures a, and coupling * a + b.
  const Real d0 = factors.diagonal(0);
  const Real d1 = factors.diagonal(1);
  const Real coupling = factors.lower(1, 0) - hitSlope;
  const Real r0 = residual.value[0];
  const Real r1 = fma(-hitSlope, r0, residual.value[1]);
  const Real s1 = d1 + v1;
  const Real coupled = v0 * coupling;
  const Real inverseDeterminant = 1.0F / dot(d0 + v0, s1, d0 * coupling, coupled);
  const Real gain = d1 / s1;
  const Real a = d0 * dot(s1, r0, coupled, r1) * inverseDeterminant;
  const Real b = gain * fma(-coupling, a, r1);
  const Real chi2 =
      dot(s1, square(r0), v0, square(r1), d0, square(fma(-coupling, r0, r1))) * inverseDeterminant;

  Vector<Real, 5> shift{{a, fma(factors.lower(1, 0), a, b)}};
  BT_UNROLL
  for (int i = 2; i < 5; ++i) {
    shift[i] = dot(factors.lower(i, 0), a, factors.lower(i, 1), b);
  }
  changeSlope(factors, -coupling * gain);
  factors.diagonal(0) = d0 * v0 * s1 * inverseDeterminant;
  factors.diagonal(1) = gain * v1;

  HelixPoint<Real>& point = state.point;
  point.x = fma(-point.sinPhi, a, point.x);
  point.y = fma(point.cosPhi, a, point.y);
  point.z += shift[1];
  // A rotation in its half-angle tangent keeps the direction a unit vector, for any shift.
  const Real tangent = shift[2] * fma(square(shift[2]), 1.0F / 24, 0.5F);
  const Real scale = 2.0F / fma(tangent, tangent, 1.0F);
  point.turn(fma(-square(tangent), scale, 1.0F), tangent * scale);
  point.cotTheta += shift[3];
  point.qOverPt += shift[4];
  return chi2;
}

/// Takes the track to the hit's plane and through its material, and returns what the hit says there: all of
/// a filter's step but the update. See Surface for `bare`.
template <class Real>
BT_KERNEL Residual<Real> predictAtHit(TrackState<Real>& state, const Hit<Real>& hit,
                                      const DetectorView& detector, Real& momentum, float sense,
                                      MaskOf<Real> bare = MaskOf<Real>{false}) {
  Surface<Real> surface = detector.surfaceOf(hit.layer, hit.module);
  surface.bare = bare;
  predict(state, stepToHit(state.point, hit, surface, detector.field), surface, detector.materialMap,
          momentum, sense);
  return residualOf(state.point, hit);
}

/// The chi2 that `update` would return, for a track whose u and z have this covariance.
template <class Real>
BT_KERNEL Real chi2Of(const Residual<Real>& residual, const SymMatrix<Real, 2>& track) {
  const Real uu = residual.covariance(0, 0) + track(0, 0);
  const Real uz = residual.covariance(1, 0) + track(1, 0);
  const Real zz = residual.covariance(1, 1) + track(1, 1);
  const Real u = residual.value[0];
  const Real z = residual.value[1];
  return dot(u, dot(zz, u, -2.0F * uz, z), uu * z, z) / dot(uu, zz, -uz, uz);
}

/// Whether every number is finite and the covariance positive definite.
template <class Real>
BT_KERNEL MaskOf<Real> isSound(const TrackState<Real>& state) {
  Real sum{0};
  forEachField([&](int, const Real& field) { sum += field; }, state);
  MaskOf<Real> sound = isFinite(sum);
  BT_UNROLL
  for (int i = 0; i < 5; ++i) {
    sound = sound && state.covariance.diagonal(i) > 0.0F;
  }
  return sound;
}

}  // namespace bt::detail

#pragma once

// The two-filter smoother (Fraser and Potter, IEEE Trans. Automat. Contr. 14, 387).

#include "Core/Tracking/detail/Kalman.h"

namespace bt::detail::selection {

/// A filter's estimate as five small offsets from a reference track.
template <class Real>
struct Deviation {
  Vector<Real, 5> value;
  Ldl<Real, 5> covariance;

  /// What is left of a residual from the reference.
  BT_KERNEL Residual<Real> unexplained(const Residual<Real>& residual) const {
    return {{{residual.value[0] - value[0], residual.value[1] - value[1]}}, residual.covariance};
  }

  BT_KERNEL void adoptWhere(MaskOf<Real> mask, const Deviation& other) {
    BT_UNROLL
    for (int i = 0; i < 5; ++i) {
      value[i] = select(mask, other.value[i], value[i]);
    }
    BT_UNROLL
    for (int i = 0; i < covariance.count; ++i) {
      covariance.packed.elements[i] =
          select(mask, other.covariance.packed.elements[i], covariance.packed.elements[i]);
    }
  }

  /// Adds a hit, by its residual from the reference, and returns its chi2.
  BT_KERNEL Real measureWhere(MaskOf<Real> mask, const Residual<Real>& residual) {
    // A track along x from the origin shows its shift in u and z as y and z; the other three follow those.
    const Real zero{0};
    TrackState<Real> probe{{zero, zero, zero, Real{1}, zero, zero, zero}, covariance};
    const Real chi2 = update(probe, unexplained(residual));
    const Real second = fma(-covariance.lower(1, 0), probe.point.y, probe.point.z);
    const Real turn = dot(covariance.lower(2, 0), probe.point.y, covariance.lower(2, 1), second);
    adoptWhere(mask, {{{value[0] + probe.point.y, value[1] + probe.point.z, value[2] + turn,
                        value[3] + probe.point.cotTheta, value[4] + probe.point.qOverPt}},
                      probe.covariance});
    return select(mask, chi2, 0.0F);
  }
};

template <class Real>
BT_KERNEL void shift(HelixPoint<Real>& point, const Vector<Real, 5>& by) {
  point.x = fma(-point.sinPhi, by[0], point.x);
  point.y = fma(point.cosPhi, by[0], point.y);
  point.z += by[1];
  const SinCos<Real> turn = sinCos(by[2]);
  point.turn(turn.cos, turn.sin);
  point.cotTheta += by[3];
  point.qOverPt += by[4];
}

/// The chi2 of a hit against all other hits of its track, with two degrees of freedom. `own` and `other` are
/// the predictions from either side; the second is the reference, so only its covariance is needed.
///
/// The errors of both are sums of ten independent variables. Gram-Schmidt over their five differences, and
/// then over u and z of `own`, conditions those two on the differences without subtracting a variance.
template <class Real>
BT_KERNEL Real smoothedChi2(const Deviation<Real>& own, const Ldl<Real, 5>& other, Residual<Real> residual) {
  constexpr int rows = 7;
  residual = own.unexplained(residual);
  const auto ownLower = own.covariance.unitLower();
  const auto otherLower = other.unitLower();
  Real ofOwn[rows][5], ofOther[rows][5], unexplained[rows];
  BT_UNROLL
  for (int i = 0; i < rows; ++i) {
    unexplained[i] = i < 5 ? -own.value[i] : residual.value[i - 5];
    BT_UNROLL
    for (int k = 0; k < 5; ++k) {
      ofOwn[i][k] = ownLower(i % 5, k);
      ofOther[i][k] = i < 5 ? otherLower(i, k) : Real{0};
    }
  }

  TrackState<Real> smoothed{};
  BT_UNROLL
  for (int j = 0; j < rows; ++j) {
    const auto overlapWith = [&](int i) {
      ProductSum<Real> sum;
      BT_UNROLL
      for (int k = 0; k < 5; ++k) {
        if (k <= j) {
          sum.add(ofOwn[i][k], ofOwn[j][k] * own.covariance.diagonal(k));
          sum.add(ofOther[i][k], ofOther[j][k] * other.diagonal(k));
        }
      }
      return sum.value();
    };
    const Real variance = overlapWith(j);
    const Real inverse = 1.0F / variance;
    if (j >= 5) {
      smoothed.covariance.diagonal(j - 5) = variance;
    }
    BT_UNROLL
    for (int i = j + 1; i < rows; ++i) {
      const Real factor = overlapWith(i) * inverse;
      if (j < 5) {
        unexplained[i] = fma(-factor, unexplained[j], unexplained[i]);
      } else {
        smoothed.covariance.lower(1, 0) = factor;
      }
      BT_UNROLL
      for (int k = 0; k < 5; ++k) {
        if (k <= j) {
          ofOwn[i][k] = fma(-factor, ofOwn[j][k], ofOwn[i][k]);
          ofOther[i][k] = fma(-factor, ofOther[j][k], ofOther[i][k]);
        }
      }
    }
  }
  residual.value = {{unexplained[5], unexplained[6]}};
  return update(smoothed, residual);
}

}  // namespace bt::detail::selection

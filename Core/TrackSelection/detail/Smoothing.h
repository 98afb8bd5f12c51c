#pragma once

// The two-filter smoother (Fraser and Potter, IEEE Trans. Automat. Contr. 14, 387).

#include "Core/Tracking/detail/Kalman.h"

namespace bt::detail::selection {

/// `other` in the five parameters of `own`, to first order.
template <class Real>
BT_KERNEL Vector<Real, 5> offsetOf(const HelixPoint<Real>& other, const HelixPoint<Real>& own, Real bending) {
  const Real along = own.along(other.x - own.x, other.y - own.y);
  return {{own.across(other.x - own.x, other.y - own.y), fma(-own.cotTheta, along, other.z - own.z),
           fma(-bending * own.qOverPt, along, own.across(other.cosPhi, other.sinPhi)),
           other.cotTheta - own.cotTheta, other.qOverPt - own.qOverPt}};
}

/// The chi2 of a hit against all other hits of its track, with two degrees of freedom. The two states are the
/// predictions from either side, and `residual` is the hit's from `own`.
///
/// The errors of both are sums of ten independent variables. Gram-Schmidt over their five differences, and
/// then over u and z of `own`, conditions those two on the differences without subtracting a variance.
template <class Real>
BT_KERNEL Real smoothedChi2(const TrackState<Real>& own, const TrackState<Real>& other, Real bending,
                            Residual<Real> residual) {
  constexpr int rows = 7;
  const Vector<Real, 5> offset = offsetOf(other.point, own.point, bending);
  const auto ownLower = own.covariance.unitLower();
  const auto otherLower = other.covariance.unitLower();
  Real ofOwn[rows][5], ofOther[rows][5], unexplained[rows];
  BT_UNROLL
  for (int i = 0; i < rows; ++i) {
    unexplained[i] = i < 5 ? offset[i] : residual.value[i - 5];
    BT_UNROLL
    for (int k = 0; k < 5; ++k) {
      ofOwn[i][k] = ownLower(i % 5, k);
      ofOther[i][k] = i < 5 ? otherLower(i, k) : Real{0};
    }
  }

  TrackState<Real> smoothed{own.point, {}};
  BT_UNROLL
  for (int j = 0; j < rows; ++j) {
    const auto overlapWith = [&](int i) {
      ProductSum<Real> sum;
      BT_UNROLL
      for (int k = 0; k < 5; ++k) {
        if (k <= j) {
          sum.add(ofOwn[i][k], ofOwn[j][k] * own.covariance.diagonal(k));
          sum.add(ofOther[i][k], ofOther[j][k] * other.covariance.diagonal(k));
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

#pragma once

// A search with one candidate cannot undo a wrong choice. So where other hits are nearly as good as the best,
// the state takes the mean and the spread of all their updates, weighted by likelihood, and the next layers
// can still bring it back: probabilistic data association (Bar-Shalom and Tse, Automatica 11, 451).

#include "Core/Tracking/detail/Kalman.h"

namespace bt::detail {

template <class Real>
class AmbiguousHit {
public:
  BT_KERNEL explicit AmbiguousHit(const Residual<Real>& best) : best_{best} {}

  /// Another hit, whose chi2 is higher than the best one's by `excess`.
  BT_KERNEL void add(MaskOf<Real> exists, const Residual<Real>& rival, Real excess) {
    const Real weight = select(exists, exp(-0.5F * excess), 0.0F);
    const Real u = select(exists, rival.value[0] - best_.value[0], 0.0F);
    const Real z = select(exists, rival.value[1] - best_.value[1], 0.0F);
    weights_ += weight;
    u_ = fma(weight, u, u_);
    z_ = fma(weight, z, z_);
    uu_ = fma(weight * u, u, uu_);
    uz_ = fma(weight * u, z, uz_);
    zz_ = fma(weight * z, z, zz_);
  }

  BT_KERNEL void applyTo(TrackState<Real>& state) const {
    const Real scale = 1.0F / weights_;
    const Real u = u_ * scale;
    const Real z = z_ * scale;
    const SymMatrix<Real, 2> spread{{dot(uu_, scale, -u, u), dot(uz_, scale, -u, z), dot(zz_, scale, -z, z)}};
    const SymMatrix<Real, 2> extra = similarity(gainOf(state.covariance), spread);
    update(state, Residual<Real>{{{best_.value[0] + u, best_.value[1] + z}}, best_.covariance});
    widen(state.covariance, extra);
  }

private:
  /// How u and z follow the residual.
  BT_KERNEL Matrix<Real, 2, 2> gainOf(const Ldl<Real, 5>& factors) const {
    const SymMatrix<Real, 5> c = expand(factors);
    const Real uu = c(0, 0) + best_.covariance(0, 0);
    const Real uz = c(1, 0) + best_.covariance(1, 0);
    const Real zz = c(1, 1) + best_.covariance(1, 1);
    const Real scale = 1.0F / dot(uu, zz, -uz, uz);
    return Matrix<Real, 2, 2>{{c(0, 0), c(0, 1), c(1, 0), c(1, 1)}} *
           SymMatrix<Real, 2>{{zz * scale, -uz * scale, uu * scale}};
  }

  /// Adds to the covariance of u and z; the other parameters follow them as before.
  BT_KERNEL static void widen(Ldl<Real, 5>& factors, const SymMatrix<Real, 2>& extra) {
    const Real slope = factors.lower(1, 0);
    const Real cross = fma(-slope, extra(0, 0), extra(1, 0));
    factors.diagonal(0) += max(extra(0, 0), 0.0F);
    const Real slopeChange = cross / factors.diagonal(0);
    factors.diagonal(1) += max(extra(1, 1) - dot(slope, extra(1, 0) + cross, slopeChange, cross), 0.0F);
    changeSlope(factors, slopeChange);
  }

  Residual<Real> best_;
  Real weights_{1};
  Real u_{0}, z_{0}, uu_{0}, uz_{0}, zz_{0};
};

}  // namespace bt::detail

#pragma once

#include "Core/TrackSelection/detail/SiteKernels.h"
#include "Core/TrackSelection/detail/Smoothing.h"
#include "Core/Tracking/detail/OutputKernels.h"

namespace bt::detail::selection {

/// A covariance without correlations, from variances that are multiplied by `factors`.
template <class Real>
BT_KERNEL Ldl<Real, 5> widened(const Vector<Real, 5>& variances, const Vector<float, 5>& factors) {
  const Vector<float, 5> narrowest{{1, 1, 1e-4F, 1e-4F, 1e-3F}};
  Ldl<Real, 5> wide{};
  BT_UNROLL
  for (int i = 0; i < 5; ++i) {
    wide.diagonal(i) = fma(max(variances[i], 0.0F), factors[i], narrowest[i]);
  }
  return wide;
}

/// Multiple scattering as two more columns of a covariance's factors: sideways, and in the dip angle.
template <class Real>
struct Kicks {
  BT_KERNEL Kicks(const HelixPoint<Real>& point, Real angleVariance, const Ldl<Real, 5>& before)
      : weights{{before.diagonal(0), before.diagonal(1), before.diagonal(2), before.diagonal(3),
                 before.diagonal(4), angleVariance * fma(point.cotTheta, point.cotTheta, 1.0F),
                 angleVariance}} {
    columns(2, 0) = 1.0F;
    columns(3, 1) = fma(point.cotTheta, point.cotTheta, 1.0F);
    columns(4, 1) = point.qOverPt * point.cotTheta;
  }

  Matrix<Real, 5, 2, patternOf(".. .. x. .x .x")> columns{};
  Vector<Real, 7> weights;  ///< of the five old columns and these
};

/// One round of the fit: a filter outwards, then one inwards that ends at the perigee. Where they meet, each
/// hit is compared with all others. The worst is rejected if it is an outlier, and the track goes round
/// again.
///
/// The second filter is linear about the track of the first. It starts among long strips, whose middles would
/// draw an extended filter too far off.
struct FitToPerigee {
  static constexpr KernelInfo info{"track_selection", "FitToPerigee", Lanes::floats, 256};
  Span<const int> tracks, event;
  SiteView sites;
  FitColumns<const float> start;
  BeamView beam;
  DetectorView detector;
  float outlierChi2;
  int minHits;  ///< that a rejection must leave
  FitColumns<float> result;
  Span<int> keep, again;

  template <class Real>
  struct Site {
    Hit<Real> hit;
    IntOf<Real> entry;
    MaskOf<Real> exists, measures;
    Surface<Real> surface{};
  };

  /// What the outward filter met at a site. The reference there is its prediction, before the material.
  template <class Real>
  struct Visit {
    Real bending, path;  ///< of the step to it
    Real cotTheta, qOverPt;
    Ldl<Real, 5> covariance;
    Residual<Real> residual;
    Vector<Real, 5> shift;  ///< that the hit gave
    Real angleVariance;
    IntOf<Real> entry;  ///< -1 without a hit
  };

  template <class Real>
  struct OutwardResult {
    HelixPoint<Real> first;     ///< the reference at the first site
    Vector<Real, 5> variances;  ///< at the last
    Real scatteringScale;       ///< from the momentum that was assumed to the one that was found
    MaskOf<Real> onCourse;
    int longest;
  };

  template <class Int>
  BT_KERNEL auto siteOf(Int track, Int count, int k) const {
    using Real = LaneLike<float, Int>;
    const Int code = gather(sites.sites, track * mostSites + min(count - 1, k));
    const Int entry = max(code, 0);
    const auto exists = count > k;
    Site<Real> site{gatherHit(Span<const HitRecord>{sites.records}, entry), entry, exists,
                    exists && code >= 0 && gather(sites.rejected, entry) == 0};
    if (any(code < 0)) {
      const Quad<Real> crossing = gatherQuad(sites.crossings, max(-1 - code, 0), 0);
      site.hit.x = select(code < 0, crossing.a, site.hit.x);
      site.hit.y = select(code < 0, crossing.b, site.hit.y);
      site.hit.z = select(code < 0, crossing.c, site.hit.z);
      site.hit.layer = select(code < 0, bitCast<int>(crossing.d), site.hit.layer);
      site.hit.module = select(code < 0, Int{-1}, site.hit.module);
    }
    site.surface = detector.surfaceOf(site.hit.layer, site.hit.module);
    site.surface.bare = code >= 0 && gather(sites.repeatsLayer, entry) != 0;
    return site;
  }

  /// Scatters where the track is, and then takes the step.
  template <class Real>
  BT_KERNEL static void move(TrackState<Real>& state, Real angleVariance, const Step<Real>& step) {
    const Kicks<Real> kicks{state.point, angleVariance, state.covariance};
    const auto jacobian = advance(state.point, step.bending, step.path);
    state.covariance =
        factorise(jacobian * sideBySide(state.covariance.unitLower(), kicks.columns), kicks.weights);
    if (any(step.lift != 0.0F)) {
      lift(state.point, step);
    }
  }

  /// Lanes that have passed their last site go on in vain.
  template <class Real>
  BT_KERNEL OutwardResult<Real> filterOutwards(IntOf<Real> track, IntOf<Real> count,
                                               Visit<Real>* visits) const {
    OutwardResult<Real> out{start.pointAt(track), {}, Real{1}, MaskOf<Real>{true}, 0};
    BT_UNROLL
    for (int i = 0; i < 5; ++i) {
      out.variances[i] = gather(start.variance(i), track);
    }
    // Narrow enough for a track that starts on strips. It reaches the result only through the outlier test.
    TrackState<Real> state{out.first, widened(out.variances, {{100, 10, 100, 10, 100}})};
    // The first few hits say little about the momentum, so the material goes by the starting value.
    Real momentum = momentumOf(state.point);
    Real angleVariance{0};
    for (int k = 0; any(count > k); out.longest = ++k) {
      Site<Real> site = siteOf(track, count, k);
      const Step<Real> step = stepToHit(state.point, site.hit, site.surface, detector.field);
      const Real turn = step.bending * state.point.qOverPt * step.path;
      out.onCourse = out.onCourse && (!site.exists || abs(turn) < largestTurn);
      move(state, angleVariance, step);
      if (k == 0) {
        out.first = state.point;
      }

      detector.materialMap.apply(site.surface, state.point.radiusSquared(), state.point.z);
      const MaterialEffect<Real> effect = effectOf(site.surface, state.point, momentum, 1.0F);
      const Residual<Real> residual = residualOf(state.point, site.hit);
      Deviation<Real> updated{{}, state.covariance};
      updated.measureWhere(site.measures, residual);
      visits[k] = {step.bending,
                   step.path,
                   state.point.cotTheta,
                   state.point.qOverPt,
                   state.covariance,
                   residual,
                   updated.value,
                   effect.angleVariance,
                   select(site.measures, site.entry, -1)};

      state.covariance = updated.covariance;
      state.point.qOverPt *= effect.momentumRatio;
      shift(state.point, updated.value);
      momentum = momentum / effect.momentumRatio;
      angleVariance = effect.angleVariance;
      if (const auto last = count == k + 1; any(last)) {
        const SymMatrix<Real, 5> covariance = expand(state.covariance);
        BT_UNROLL
        for (int i = 0; i < 5; ++i) {
          out.variances[i] = select(last, covariance(i, i), out.variances[i]);
        }
        out.scatteringScale = select(last, square(momentum / momentumOf(state.point)), out.scatteringScale);
      }
    }
    return out;
  }

  /// From the reference at one site, back along its step and through the material of the site before.
  template <class Real>
  BT_KERNEL static void moveBack(Deviation<Real>& estimate, const Visit<Real>& from, Real angleVariance) {
    const Real zero{0};
    HelixPoint<Real> point{zero, zero, zero, Real{1}, zero, from.cotTheta, from.qOverPt};
    const auto jacobian = advance(point, from.bending, -from.path);
    const Kicks<Real> kicks{point, angleVariance, estimate.covariance};
    estimate = {
        jacobian * estimate.value,
        factorise(sideBySide(jacobian * estimate.covariance.unitLower(), kicks.columns), kicks.weights)};
  }

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    using Int = Ints<N>;
    const Int track = items.load(tracks);
    const Int count = gather(sites.counts, track);
    Visit<Real> visits[mostSites];
    const OutwardResult<Real> outward = filterOutwards(track, count, visits);

    // The hits are used again, so what they said before must weigh next to nothing.
    const Deviation<Real> ignorance{{}, widened(outward.variances, {{1e4F, 1e4F, 1e4F, 1e4F, 1e4F}})};
    Deviation<Real> estimate = ignorance;
    Real chi2{0};
    Real worstChi2{outlierChi2};
    Int worst{-1};
    Int hits{0};
    for (int k = outward.longest - 1; k >= 0; --k) {
      const Visit<Real>& visit = visits[k];
      if (k + 1 < outward.longest) {
        moveBack(estimate, visits[k + 1], visit.angleVariance * outward.scatteringScale);
        estimate.adoptWhere(count <= k + 1, ignorance);
      }
      BT_UNROLL
      for (int i = 0; i < 5; ++i) {
        estimate.value[i] += visit.shift[i];
      }
      const auto measures = visit.entry >= 0;
      const Real disagreement = smoothedChi2(estimate, visit.covariance, visit.residual);
      const auto worse = measures && disagreement > worstChi2;
      worstChi2 = select(worse, disagreement, worstChi2);
      worst = select(worse, visit.entry, worst);
      hits += oneIf<Int>(measures);
      chi2 += estimate.measureWhere(measures, visit.residual);
    }

    TrackState<Real> state{outward.first, estimate.covariance};
    shift(state.point, estimate.value);
    move(state, Real{0}, stepToPerigee(state.point, beam.lineOf(gather(event, track)), detector.field));
    const auto fitted = outward.onCourse && hits >= 3 && isSound(state) && isFinite(chi2);
    const auto rejects = fitted && worst >= 0 && hits > minHits;
    store(items, track, state, chi2);
    items.scatter(keep, track, oneIf<Int>(fitted));
    items.scatter(again, track, select(rejects, worst + 1, 0));
  }

  template <int N>
  BT_KERNEL void store(Items<N> items, Ints<N> track, const TrackState<Floats<N>>& state,
                       Floats<N> chi2) const {
    items.scatter(result.x, track, state.point.x);
    items.scatter(result.y, track, state.point.y);
    items.scatter(result.z, track, state.point.z);
    items.scatter(result.phi, track, atan2(state.point.sinPhi, state.point.cosPhi));
    items.scatter(result.cotTheta, track, state.point.cotTheta);
    items.scatter(result.qOverPt, track, state.point.qOverPt);
    items.scatter(result.chi2, track, chi2);
    const auto covariance = expandForStorage(state.covariance);
    BT_UNROLL
    for (int i = 0; i < covariance.count; ++i) {
      items.scatter(result.covariance[i], track, covariance.elements[i]);
    }
  }
};

/// Between rounds, so that no lane reads what another writes. `again` is 1 + the entry of an outlier, or 0.
struct RejectOutliers {
  static constexpr KernelInfo info{"track_selection", "RejectOutliers", Lanes::one};
  Span<const int> again;
  Span<int> rejected;

  BT_KERNEL void operator()(int track) const {
    if (again[track] != 0) {
      rejected[again[track] - 1] = 1;
    }
  }
};

}  // namespace bt::detail::selection

#pragma once

#include "Core/TrackSelection/detail/SiteKernels.h"
#include "Core/TrackSelection/detail/Smoothing.h"
#include "Core/Tracking/detail/OutputKernels.h"

namespace bt::detail::selection {

/// state = mask ? changed : state.
template <class Real>
BT_KERNEL void adoptWhere(MaskOf<Real> mask, TrackState<Real>& state, const TrackState<Real>& changed) {
  Real fields[stateFields];
  forEachField([&](int index, const Real& field) { fields[index] = field; }, changed);
  forEachField([&](int index, Real& field) { field = select(mask, fields[index], field); }, state);
}

/// A covariance that weighs next to nothing beside the hits that gave these variances.
template <class Real, class Variance>
BT_KERNEL Ldl<Real, 5> widened(Variance varianceOf) {
  constexpr float widening = 1000;
  const Vector<float, 5> narrowest{{1, 1, 1e-4F, 1e-4F, 1e-3F}};
  Ldl<Real, 5> wide{};
  BT_UNROLL
  for (int i = 0; i < 5; ++i) {
    wide.diagonal(i) = fma(max(varianceOf(i), 0.0F), widening, narrowest[i]);
  }
  return wide;
}

/// One round of the fit: a filter outwards, then one inwards that ends at the perigee. Where they meet, each
/// hit is compared with all others. The worst is rejected if it is an outlier, and the track goes round
/// again.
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

  /// One filter on its way. Lanes without a site stay as they are.
  template <class Real>
  struct Filter {
    TrackState<Real> state;
    /// The first few hits say little about the momentum, so the material goes by this starting value.
    Real momentum;
    MaskOf<Real> onCourse{true};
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

  template <class Real>
  BT_KERNEL static void move(TrackState<Real>& state, const Step<Real>& step) {
    Real momentum{1};
    predict(state, step, Surface<Real>{MaskOf<Real>{false}, Real{0}, Real{0}}, {}, momentum, 1.0F);
  }

  template <class Real>
  BT_KERNEL static MaskOf<Real> withinHalfTurn(const Step<Real>& step, const HelixPoint<Real>& point) {
    return abs(step.bending * point.qOverPt * step.path) < largestTurn;
  }

  /// Notes the prediction on arrival at each site, before its material.
  template <class Real>
  BT_KERNEL int filterOutwards(Filter<Real>& filter, IntOf<Real> track, IntOf<Real> count,
                               TrackState<Real>* arrivals) const {
    int k = 0;
    for (; any(count > k); ++k) {
      const Site<Real> site = siteOf(track, count, k);
      TrackState<Real> state = filter.state;
      const Step<Real> step = stepToHit(state.point, site.hit, site.surface, detector.field);
      filter.onCourse = filter.onCourse && (!site.exists || withinHalfTurn(step, state.point));
      move(state, step);
      arrivals[k] = state;
      Real momentum = filter.momentum;
      predict(state, Step<Real>{step.bending, Real{0}}, site.surface, detector.materialMap, momentum, 1.0F);
      measure(filter, site, state, momentum, residualOf(state.point, site.hit));
    }
    return k;
  }

  /// Moves the filter on to `predicted`, with the hit if there is one. Returns the chi2 that it adds.
  template <class Real>
  BT_KERNEL static Real measure(Filter<Real>& filter, const Site<Real>& site, TrackState<Real> predicted,
                                Real momentum, const Residual<Real>& residual) {
    adoptWhere<Real>(site.exists, filter.state, predicted);
    filter.momentum = select(site.exists, momentum, filter.momentum);
    const Real chi2 = update(predicted, residual);
    adoptWhere<Real>(site.measures, filter.state, predicted);
    return select(site.measures, chi2, 0.0F);
  }

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    using Int = Ints<N>;
    const Int track = items.load(tracks);
    const Int count = gather(sites.counts, track);
    const HelixPoint<Real> guess = start.pointAt(track);
    Filter<Real> filter{{guess, widened<Real>([&](int i) { return gather(start.variance(i), track); })},
                        momentumOf(guess)};
    TrackState<Real> arrivals[mostSites];
    const int longest = filterOutwards(filter, track, count, arrivals);

    const SymMatrix<Real, 5> outermost = expand(filter.state.covariance);
    filter.state.covariance = widened<Real>([&](int i) { return outermost(i, i); });
    filter.momentum = momentumOf(filter.state.point);
    Real chi2{0};
    Real worstChi2{outlierChi2};
    Int worst{-1};
    Int hits{0};
    for (int k = longest - 1; k >= 0; --k) {
      const Site<Real> site = siteOf(track, count, k);
      TrackState<Real> state = filter.state;
      const Step<Real> step = stepToHit(state.point, site.hit, site.surface, detector.field);
      filter.onCourse = filter.onCourse && (!site.exists || withinHalfTurn(step, state.point));
      Real momentum = filter.momentum;
      predict(state, step, site.surface, detector.materialMap, momentum, -1.0F);

      const Residual<Real> residual = residualOf(state.point, site.hit);
      const Real disagreement = smoothedChi2(state, arrivals[k], step.bending, residual);
      const auto worse = site.measures && disagreement > worstChi2;
      worstChi2 = select(worse, disagreement, worstChi2);
      worst = select(worse, site.entry, worst);
      hits += oneIf<Int>(site.measures);
      chi2 += measure(filter, site, state, momentum, residual);
    }
    move(filter.state, stepToPerigee(filter.state.point, beam.lineOf(gather(event, track)), detector.field));

    const auto fitted = filter.onCourse && hits >= 3 && isSound(filter.state) && isFinite(chi2);
    const auto rejects = fitted && worst >= 0 && hits > minHits;
    store(items, track, filter.state, chi2);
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

#pragma once

// Where modules overlap, a track leaves two hits on one layer. The second is chosen after the update with the
// first, which pins the track down, and among the hits that the layer's search has found already.

#include "Core/Tracking/detail/Candidates.h"
#include "Core/Tracking/detail/Window.h"

namespace bt::detail {

template <class Real>
struct Overlap {
  IntOf<Real> record{-1};
  Real chi2;
  Real path{0};
  /// The pair has a better hit than the one taken, and so belongs to that hit's candidate.
  MaskOf<Real> repeated{false};
};

/// The hit of lowest chi2, below `chi2Cut`, on another module than `taken`. `parent` is a row of `findings`.
template <class Real>
BT_KERNEL Overlap<Real> findOverlap(const TrackState<Real>& state, const Hit<Real>& taken,
                                    MaskOf<Real> wanted, const FindingsView& findings, IntOf<Real> parent,
                                    Span<const HitRecord> records, const DetectorView& detector,
                                    float chi2Cut) {
  using Int = IntOf<Real>;
  Overlap<Real> best{Int{-1}, Real{chi2Cut}};
  const Int count = select(wanted && taken.module >= 0, gather(findings.hitCount, parent), 0);
  if (!any(count > 1)) {
    return best;
  }
  const Quad<Real> layer = gatherQuad(detector.layers, taken.layer, 0);
  const Crossing<Real> crossing{state.point, Spread<Real>{expand(state.covariance)},
                                bendingAt(state.point, detector.field) * state.point.qOverPt, layer.a > 0.0F};
  MaskOf<Real> better{true};
  for (int k = 0; any(count > k); ++k) {
    const Int record =
        select(count > k, gather(findings.record, select(count > k, parent + k * findings.stride, 0)), 0);
    const Hit<Real> hit = gatherHit(records, record);
    better = better && hit.row != taken.row;
    const auto other = count > k && hit.module >= 0 && hit.module != taken.module;
    if (any(other)) {
      const Encounter<Real> encounter = encounterOf(crossing, hit, true);
      const Real chi2 = encounter.chi2();
      const auto chosen =
          other && chi2 < best.chi2 && chi2 >= 0.0F && (layer.d == 0.0F || touchesStrip(encounter));
      best.record = select(chosen, record, best.record);
      best.chi2 = select(chosen, chi2, best.chi2);
      best.path = select(chosen, encounter.path, best.path);
      best.repeated = (chosen && better) || (!chosen && best.repeated);
    }
  }
  return best;
}

}  // namespace bt::detail

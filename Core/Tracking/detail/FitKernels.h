#pragma once

#include "Core/Tracking/detail/TrackTable.h"

namespace bt::detail {

/// A first state for a list of hits: the helix through its first, middle and last, at the first.
/// With only two hits, the beam line stands in for the third.
struct GuessFromHits {
  static constexpr KernelInfo info{"tracking", "GuessFromHits", Lanes::floats, 2048};
  TrackView table;
  Span<const HitRecord> records;
  FieldView field;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    using Int = Ints<N>;
    const Int count = items.load(table.hitCount);
    const auto positionOf = [&](Int k) {
      const Int entry = select(count > 0, items.load(table.hitBegin) + k, 0);
      return gatherQuad(records, select(count > 0, gather(table.hits, entry), 0), 0);
    };
    const Quad<Real> first = positionOf(0);
    const Quad<Real> middle = positionOf(count >> 1);
    const Quad<Real> last = positionOf(count - 1);
    const Real chordX = last.a - first.a;
    const Real chordY = last.b - first.b;
    const Real thirdX = select(count > 2, middle.a, 0.0F) - first.a;
    const Real thirdY = select(count > 2, middle.b, 0.0F) - first.b;
    const Real chord = sqrt(dot(chordX, chordX, chordY, chordY));
    const Real sides = chord * sqrt(dot(thirdX, thirdX, thirdY, thirdY) *
                                    (square(chordX - thirdX) + square(chordY - thirdY)));
    const Real curvature =
        select(count > 2, Real{2}, Real{-2}) * dot(thirdX, chordY, -thirdY, chordX) / sides;

    // The track leaves the first hit half its turn away from the chord.
    const Real sine = clamp(0.5F * curvature * chord, -0.9999F, 0.9999F);
    const Real cosine = sqrt(fma(-sine, sine, 1.0F));
    const Real bending = bendingIn(field.at(dot(middle.a, middle.a, middle.b, middle.b), middle.c));
    TrackState<Real> state{{first.a, first.b, first.c, chordX / chord, chordY / chord,
                            (last.c - first.c) / pathFromTangent(chord / cosine, curvature),
                            select(bending != 0.0F, curvature / bending, 1.0F)}};
    state.point.turn(cosine, -sine);

    // Wide enough to carry no weight beside the hits.
    const Real secantSquared = fma(state.point.cotTheta, state.point.cotTheta, 1.0F);
    state.covariance.diagonal(0) = 1e4F;
    state.covariance.diagonal(1) = 1e6F;
    state.covariance.diagonal(2) = 1.0F;
    state.covariance.diagonal(3) = square(secantSquared);
    state.covariance.diagonal(4) = select(count > 2, Real{100}, Real{1}) + square(state.point.qOverPt);
    table.states.store(items, state);
  }
};

/// The Kalman filter over each row's hits, from the row's state. A row whose fit fails is dropped and
/// counted.
struct FitHits {
  static constexpr KernelInfo info{"tracking", "FitHits", Lanes::floats, 512};
  enum class Direction { outwards, inwards };

  TrackView table;
  Span<const HitRecord> records;
  DetectorView detector;
  Direction direction;  ///< a fit inwards starts from the result of one outwards
  Span<int> failedCount;

  /// The hits are about to be used again, so what they said before must weigh next to nothing.
  template <class Real>
  BT_KERNEL static Ldl<Real, 5> forget(const Ldl<Real, 5>& known) {
    constexpr float widening = 1000;
    const Vector<float, 5> narrowest{{1, 1, 1e-4F, 1e-4F, 1e-3F}};
    const SymMatrix<Real, 5> covariance = expand(known);
    Ldl<Real, 5> wide{};
    BT_UNROLL
    for (int i = 0; i < 5; ++i) {
      wide.diagonal(i) = fma(covariance(i, i), widening, narrowest[i]);
    }
    return wide;
  }

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    using Int = Ints<N>;
    const bool inwards = direction == Direction::inwards;
    const auto wanted = items.load(table.keep) != 0;
    const Int count = select(wanted, items.load(table.hitCount), 0);
    const Int start = items.load(table.hitBegin) + (inwards ? count - 1 : Int{0});
    const auto recordAt = [&](int k) {
      const Int entry = select(count > k, inwards ? start - k : start + k, 0);
      return select(count > k, gather(table.hits, entry), 0);
    };

    TrackState<Real> state = table.states.load(items);
    if (inwards) {
      state.covariance = forget(state.covariance);
    }
    // The first few hits say little about the momentum, so the material goes by the starting value.
    Real momentum = momentumOf(state.point);
    Real chi2{0};
    MaskOf<Real> onCourse{true};
    Hit<Real> nextHit = gatherHit(records, recordAt(0));
    Surface<Real> nextSurface = detector.surfaceOf(nextHit.layer, nextHit.module);
    Int record = recordAt(1);
    Int lastLayer{-1};
    for (int k = 0; any(count > k); ++k) {
      const auto exists = count > k;
      const Hit<Real> hit = nextHit;
      Surface<Real> surface = nextSurface;
      const Step<Real> step = stepToHit(state.point, hit, surface, detector.field);
      // The path is a long chain of dependent operations; fetching the next hit here fills its gaps.
      nextHit = gatherHit(records, record);
      nextSurface = detector.surfaceOf(nextHit.layer, nextHit.module);
      surface.bare = hit.layer == (inwards ? select(count > k + 1, nextHit.layer, -1) : lastLayer);
      lastLayer = hit.layer;
      record = recordAt(k + 2);
      prefetch(records, record);
      onCourse = onCourse && (!exists || abs(step.bending * state.point.qOverPt * step.path) < largestTurn);
      predict(state, step, surface, detector.materialMap, momentum, inwards ? -1.0F : 1.0F);
      chi2 += select(exists, update(state, residualOf(state.point, hit)), 0.0F);
      table.states.storeWhere(count == k + 1, items, state);  // those lanes idle from here on
    }

    const auto fitted = onCourse && isSound(table.states.load(items)) && isFinite(chi2);
    items.store(table.chi2, chi2);
    items.store(table.keep, oneIf<Int>(wanted && fitted));
    items.count(failedCount[0], wanted && !fitted);
  }
};

}  // namespace bt::detail

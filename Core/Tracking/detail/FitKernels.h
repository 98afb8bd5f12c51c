#pragma once

#include "Core/Tracking/Landmark.h"
#include "Core/Tracking/detail/Crossing.h"
#include "Core/Tracking/detail/TrackTable.h"

namespace bt::detail {

/// A first state for a list of hits: the helix through its first, its last and the one between that says
/// most about the curvature, at the first.
/// With only two hits, the beam line stands in for the third.
struct GuessFromHits {
  static constexpr KernelInfo info{"tracking", "GuessFromHits", Lanes::floats, 2048};
  TrackView table;
  Span<const HitRecord> records;
  FieldView field;
  Span<const Landmark> landmarks;  ///< empty, or three for each row, which stand in for those hits

  template <class Real>
  BT_KERNEL static Real varianceRPhi(const Hit<Real>& hit) {
    const SymMatrix<Real, 3>& errors = hit.covariance;
    return dot(hit.y, dot(hit.y, errors(0, 0), -2.0F * hit.x, errors(1, 0)), square(hit.x), errors(1, 1)) /
           dot(hit.x, hit.x, hit.y, hit.y);
  }

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    using Int = Ints<N>;
    const Int count = items.load(table.hitCount);
    const auto hitAt = [&](Int k) {
      const Int entry = select(count > 0, items.load(table.hitBegin) + k, 0);
      return gatherHit(records, select(count > 0, gather(table.hits, entry), 0));
    };
    Hit<Real> first = hitAt(0);
    // The middle of a stereo strip is far off in r phi, so its mono partner serves better.
    const auto stereo =
        count > 3 && varianceRPhi(hitAt(count - 1)) > 1.0F + varianceRPhi(hitAt(max(count - 2, 0)));
    const Int end = select(stereo, count - 2, count - 1);
    Hit<Real> last = hitAt(end);
    Int between = count >> 1;
    Real leverage{0};
    for (int k = 1; any(end > k); ++k) {
      const Hit<Real> hit = hitAt(min(end, k));
      const auto distanceSquared = [&](const Hit<Real>& to) {
        return square(hit.x - to.x) + square(hit.y - to.y);
      };
      const Real own = distanceSquared(first) * distanceSquared(last) / (varianceRPhi(hit) + 0.25F);
      between = select(end > k && own > leverage, Int{k}, between);
      leverage = select(own > leverage, own, leverage);
    }
    Hit<Real> middle = hitAt(between);
    MaskOf<Real> marked{false};
    if (!landmarks.empty()) {
      const auto replace = [&](Hit<Real>& hit, int k) {
        const Quad<Real> mark = gatherQuad(landmarks, items.index() * 3 + k, 0);
        marked = bitCast<int>(mark.d) != 0;
        hit.x = select(marked, mark.a, hit.x);
        hit.y = select(marked, mark.b, hit.y);
        hit.z = select(marked, mark.c, hit.z);
      };
      replace(first, 0);
      replace(middle, 1);
      replace(last, 2);
    }
    const Real chordX = last.x - first.x;
    const Real chordY = last.y - first.y;
    const Real thirdX = select(count > 2, middle.x, 0.0F) - first.x;
    const Real thirdY = select(count > 2, middle.y, 0.0F) - first.y;
    const Real chord = sqrt(dot(chordX, chordX, chordY, chordY));
    const Real sides = chord * sqrt(dot(thirdX, thirdX, thirdY, thirdY) *
                                    (square(chordX - thirdX) + square(chordY - thirdY)));
    const Real curvature =
        select(count > 2, Real{2}, Real{-2}) * dot(thirdX, chordY, -thirdY, chordX) / sides;

    // The track leaves the first hit half its turn away from the chord.
    const Real sine = clamp(0.5F * curvature * chord, -0.9999F, 0.9999F);
    const Real cosine = sqrt(fma(-sine, sine, 1.0F));
    const Real bending = bendingIn(field.at(dot(middle.x, middle.x, middle.y, middle.y), middle.z));
    TrackState<Real> state{{first.x, first.y, first.z, chordX / chord, chordY / chord,
                            (last.z - first.z) / pathFromTangent(chord / cosine, curvature),
                            select(bending != 0.0F, curvature / bending, 1.0F)}};
    state.point.turn(cosine, -sine);

    // Wide enough to carry no weight beside the hits. From landmarks it is narrow enough, too, that a strip
    // cannot draw the track to its middle before its partner has spoken.
    const Real secantSquared = fma(state.point.cotTheta, state.point.cotTheta, 1.0F);
    state.covariance.diagonal(0) = select(marked, Real{100}, Real{1e4F});
    state.covariance.diagonal(1) = select(marked, Real{400}, Real{1e6F});
    state.covariance.diagonal(2) = select(marked, Real{0.01F}, Real{1});
    state.covariance.diagonal(3) = select(marked, 0.005F * secantSquared, square(secantSquared));
    state.covariance.diagonal(4) =
        select(count > 2 && !marked, Real{100}, Real{1}) + square(state.point.qOverPt);
    table.states.store(items, state);
  }
};

/// The Kalman filter over each row's stops, or else its hits, from the row's state. A row whose fit fails is
/// dropped and counted.
struct FitHits {
  static constexpr KernelInfo info{"tracking", "FitHits", Lanes::floats, 512};
  enum class Direction { outwards, inwards };

  TrackView table;
  Span<const HitRecord> records;
  DetectorView detector;
  Direction direction;  ///< a fit inwards starts from the result of one outwards
  Span<int> failedCount;
  /// If not empty, an inward fit carries on from the state and chi2 so far, over so many first stops.
  Span<const int> newStops{};

  /// The hits are about to be used again, so what they said before must weigh next to nothing. On long strips
  /// it has to weigh a little: the first would else draw the track to their middles, too far for a linear
  /// filter.
  template <class Real>
  BT_KERNEL static Ldl<Real, 5> forget(const Ldl<Real, 5>& known, MaskOf<Real> strips) {
    constexpr float widening = 1000;
    constexpr float wideningOnStrips = 20;
    const Vector<float, 5> narrowest{{1, 1, 1e-4F, 1e-4F, 1e-3F}};
    const SymMatrix<Real, 5> covariance = expand(known);
    Ldl<Real, 5> wide;
    BT_UNROLL
    for (int i = 0; i < 5; ++i) {
      wide.diagonal(i) =
          select(strips, known.diagonal(i) * wideningOnStrips, fma(covariance(i, i), widening, narrowest[i]));
      BT_UNROLL
      for (int j = 0; j < i; ++j) {
        wide.lower(i, j) = select(strips, known.lower(i, j), 0.0F);
      }
    }
    return wide;
  }

  /// Where there is no hit, one that is too wide to say anything.
  template <class Real>
  BT_KERNEL static Residual<Real> unlessMissing(MaskOf<Real> measured, const Residual<Real>& hit) {
    constexpr float wide = 1e10F;
    return {{{select(measured, hit.value[0], 0.0F), select(measured, hit.value[1], 0.0F)}},
            {{select(measured, hit.covariance(0, 0), wide), select(measured, hit.covariance(1, 0), 0.0F),
              select(measured, hit.covariance(1, 1), wide)}}};
  }

  /// To where a layer's material is crossed without a hit: its middle, unless the track is in it already or
  /// does not get there.
  template <class Real>
  BT_KERNEL Step<Real> stepThrough(const HelixPoint<Real>& point, IntOf<Real> layer,
                                   MaskOf<Real> barrel) const {
    const Quad<Real> box = gatherQuad(detector.layers, layer, 1);
    Step<Real> step = stepToLayer(point, barrel, box.a, detector.field);
    const Real depth = select(barrel, sqrt(point.radiusSquared()), point.z) - box.a;
    const auto goes = abs(depth) > box.b && abs(step.bending * point.qOverPt * step.path) < largestTurn;
    step.path = select(goes, step.path, 0.0F);
    return step;
  }

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    using Int = Ints<N>;
    const bool inwards = direction == Direction::inwards;
    const bool afresh = newStops.empty();
    const Span<const int> stops = table.stops.empty() ? table.hits : table.stops;
    const Span<const int> counts = table.stops.empty() ? table.hitCount : table.stopCount;
    const auto wanted = items.load(table.keep) != 0;
    const Int count = select(wanted, items.load(afresh ? counts : newStops), 0);
    const Int start = items.load(table.hitBegin) + (inwards ? count - 1 : Int{0});
    const auto stopAt = [&](int k) {
      const Int entry = select(count > k, inwards ? start - k : start + k, 0);
      return select(count > k, gather(stops, entry), 0);
    };
    const auto hitAt = [&](Int stop) {
      Hit<Real> hit = gatherHit(records, max(stop, 0));
      hit.layer = select(stop >= 0, hit.layer, Stop::layerOf(stop));
      hit.module = select(stop >= 0, hit.module, -1);
      hit.row = select(stop >= 0, hit.row, -1);
      return hit;
    };

    TrackState<Real> state = table.states.load(items);
    // The first few hits say little about the momentum, so the material goes by the starting value.
    Real momentum = momentumOf(state.point);
    Real chi2 = afresh ? Real{0} : items.load(table.chi2);
    MaskOf<Real> onCourse{true};
    Hit<Real> nextHit = hitAt(stopAt(0));
    Surface<Real> nextSurface = detector.surfaceOf(nextHit.layer, nextHit.module);
    if (inwards && afresh) {
      state.covariance = forget(state.covariance, gatherQuad(detector.layers, nextHit.layer, 0).d > 0.0F);
    }
    Int stop = stopAt(1);
    Int lastLayer{-1};
    for (int k = 0; any(count > k); ++k) {
      const auto exists = count > k;
      const Hit<Real> hit = nextHit;
      const auto measured = hit.row >= 0;
      Surface<Real> surface = nextSurface;
      Step<Real> step = stepToHit(state.point, hit, surface, detector.field);
      if (!all(measured)) {
        step = eitherStep(measured, step, stepThrough(state.point, hit.layer, surface.barrel));
      }
      // The path is a long chain of dependent operations; fetching the next hit here fills its gaps.
      nextHit = hitAt(stop);
      nextSurface = detector.surfaceOf(nextHit.layer, nextHit.module);
      surface.bare = hit.layer == (inwards ? select(count > k + 1, nextHit.layer, -1) : lastLayer);
      lastLayer = hit.layer;
      stop = stopAt(k + 2);
      prefetch(records, max(stop, 0));
      onCourse = onCourse && (!exists || abs(step.bending * state.point.qOverPt * step.path) < largestTurn);
      predict(state, step, surface, detector.materialMap, momentum, inwards ? -1.0F : 1.0F);
      Residual<Real> residual = residualOf(state.point, hit);
      if (!table.stops.empty()) {
        residual = unlessMissing(measured, residual);
      }
      chi2 += select(exists, update(state, residual), 0.0F);
      table.states.storeWhere(count == k + 1, items, state);  // those lanes idle from here on
    }

    const auto fitted = onCourse && isSound(table.states.load(items)) && isFinite(chi2);
    items.store(table.chi2, chi2);
    items.store(table.keep, oneIf<Int>(wanted && fitted));
    items.count(failedCount[0], wanted && !fitted);
  }
};

}  // namespace bt::detail

#pragma once

#include "Core/Tracking/detail/BestHits.h"
#include "Core/Tracking/detail/HitScan.h"
#include "Core/Tracking/detail/RouteKernels.h"

namespace bt::detail {

/// Takes each candidate to the next layer of its route, and notes the hits there and what missing them means.
struct SearchLayer {
  static constexpr KernelInfo info{"tracking", "SearchLayer"};
  enum Flag { someCrossed, someGoOn, endedCount, flagCount };

  CandidateView candidates;
  Span<const int> event, seed;  ///< by row of the track table
  RouteView routes;
  int step;
  float sense;
  DetectorView detector;
  Span<const WindowRecord> windows;
  HitIndexView index;
  SearchLimits limits;
  SearchFeatures features;
  int hitsKept;
  bool weighsChance;
  FindingsView findings;
  Span<int> flags;
  Span<int> cappedCount, crowdedCount;

  template <class Real>
  struct Visit {
    MaskOf<Real> passes{false};  ///< through the layer's material, for sure
    MaskOf<Real> excused{false};
    Real penalty{0};  ///< for the chi2 of each hit
  };

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    using Int = Ints<N>;
    const Int track = items.load(candidates.track);
    const Int tally = items.load(candidates.tally);
    const Int position = gather(routes.begin, track) + step;
    const Int end = gather(routes.end, track);
    const auto running = position < end && tally < Tally::stopped;
    const Int layer = select(running, gather(routes.layers, select(running, position, 0)), 0);

    BestHits<N> best{items, findings, index.records, hitsKept};
    Visit<Real> visit;
    if (any(running)) {
      visit = search(items, running, track, layer, best);
      if (any(running && position + 1 < end)) {
        setFlag(flags[someGoOn]);
      }
    }
    items.count(flags[endedCount], !running);

    best.finish(visit.penalty);
    const auto hole = visit.passes && !visit.excused;
    const auto stops =
        hole && !(Tally::holes(tally) < limits.holes && Tally::tailHoles(tally) < limits.consecutiveHoles);
    const Int miss = select(stops, Int{Tally::stopped}, Int{Tally::hole + Tally::tailHole});
    items.store(findings.tallyWithoutHit, select(hole, tally + miss, tally));
    items.store(findings.stopWithoutHit,
                select(visit.passes && !stops, Stop::passing(layer, hole), Stop::none));
    items.store(findings.optionCount, limits.bestHit ? Int{1} : min(best.count(), limits.candidates) + 1);
    items.store(findings.layer, select(running, layer, -1));
  }

  template <int N>
  BT_KERNEL Visit<Floats<N>> search(Items<N> items, MaskOf<Floats<N>> running, Ints<N> track, Ints<N> layer,
                                    BestHits<N>& best) const {
    using Real = Floats<N>;
    using Int = Ints<N>;
    const Quad<Real> kind = gatherQuad(detector.layers, layer, 0);
    const auto strips = kind.d > 0.0F;
    const LayerShape<Real> shape = gatherShape(detector.layers, layer);
    const Crossing<Real> crossing =
        crossingOf(candidates.states.load(items), kind.a > 0.0F, shape, detector.field, sense);
    items.store(findings.path, crossing.path);

    const Int place = gather(event, track) * detector.layers.size() + layer;
    const Footprint<Real> footprint = footprintOf(crossing, shape);
    const HitBounds<Real> bounds = boundsOf(windows, layer, crossing.point, limits.chi2, features.windowFits);
    const Window<Real> window = windowOf(crossing, footprint, shape, index.coarsestOn(place, shape),
                                         features.thick ? index.coarsestInDepth(place, shape) : Real{0},
                                         bounds, strips, features.thick);
    const Real insideBy = footprint.insideBy(shape.qMin, shape.qMax);
    const auto crosses = running && crossing.reached && insideBy > -window.halfQ;
    if (!any(crosses)) {
      return {};
    }
    setFlag(flags[someCrossed]);
    items.count(cappedCount[0], crosses && window.capped);

    Visit<Real> visit{crosses && insideBy > footprint.reachQ()};  // near an edge, finding none is no hole
    if (features.blindSpots) {
      const BlindSpots<Real> blind = blindSpotsAt(detector, layer, window.phi, footprint, visit.passes);
      visit = {visit.passes && !blind.gap, blind.dead};
    }

    const LayerGrid<Real> grid{index.grids, place};
    WindowRuns<Int> runs = runsOf(grid, shape, window, crosses, limits.maxWindowHits);
    const bool anyStrips = any(strips);
    const bool anyCapped = any(crosses && window.capped);
    Real determinant{1};  // the best hit's
    scanHits(index, crossing, window, runs, [&](MaskOf<Real> exists, Int record) {
      const Hit<Real> hit = gatherHit(index.records, record);
      const Encounter<Real> encounter = encounterOf(crossing, hit, features.thick);
      const Real chi2 = encounter.chi2();
      auto accepted = exists && chi2 < bounds.chi2 && chi2 >= 0.0F;
      if (anyStrips) {
        accepted = accepted && (!strips || touchesStrip(encounter));
      }
      if (anyCapped && any(accepted && window.capped)) {
        accepted = accepted && (!window.capped || isWithin(bounds, encounter.point, hit, crossing.barrel));
      }
      if (!index.users.empty()) {
        const Int user = gather(index.users, record);
        accepted = accepted && (user == 0 || user == gather(seed, track) + 1);
      }
      if (features.clusterCuts) {
        const Quad<Real> sensors = gatherQuad(detector.layers, layer, 4);
        accepted = accepted && (bitCast<int>(sensors.d) == 0 ||
                                hasCharge(hit, encounter.point, footprint.perDepth, limits.minCharge));
        // A cluster so wide has merged several particles: it explains the miss, but its place is unsure.
        const auto wide = bitCast<int>(sensors.c) == 0 && (hit.cluster >> 8) + 1 >= limits.maxClusterSize;
        visit.excused = visit.excused || (accepted && wide);
        accepted = accepted && !wide;
      }
      determinant = select(best.offer(accepted, chi2, record), encounter.determinant(), determinant);
    });
    items.count(crowdedCount[0], runs.crowded != 0);
    if (weighsChance) {
      visit.penalty = chancePenalty(
          determinant, densityAt(index, grid, shape, window, footprint.inverseRadius) * footprint.perDepth);
    }
    return visit;
  }
};

}  // namespace bt::detail

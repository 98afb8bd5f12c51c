#pragma once

#include "Core/Tracking/detail/Candidates.h"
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

    BestHits<Real> best{hitsKept};
    Visit<Real> visit;
    if (any(running)) {
      // Constant features let the compiler drop what thin, flawless layers do not need.
      visit = features.plain() ? search(items, SearchFeatures{}, running, track, layer, best)
                               : search(items, features, running, track, layer, best);
      if (any(running && position + 1 < end)) {
        setFlag(flags[someGoOn]);
      }
    }
    items.count(flags[endedCount], !running);

    for (int k = 0; k < best.depth; ++k) {
      items.store(findings.record, best.record[k], k * findings.stride);
      items.store(findings.chi2, best.chi2[k], k * findings.stride);
    }
    const auto hole = visit.passes && !visit.excused;
    const auto stops =
        hole && !(Tally::holes(tally) < limits.holes && Tally::tailHoles(tally) < limits.consecutiveHoles);
    const Int miss = select(stops, Int{Tally::stopped}, Int{Tally::hole + Tally::tailHole});
    items.store(findings.tallyWithoutHit, select(hole, tally + miss, tally));
    items.store(findings.stopWithoutHit,
                select(visit.passes && !stops, Stop::passing(layer, hole), Stop::none));
    items.store(findings.hitCount, best.count);
    items.store(findings.optionCount, limits.bestHit ? Int{1} : min(best.count, limits.candidates) + 1);
    items.store(findings.layer, select(running, layer, -1));
  }

  template <int N>
  BT_KERNEL Visit<Floats<N>> search(Items<N> items, const SearchFeatures& with, MaskOf<Floats<N>> running,
                                    Ints<N> track, Ints<N> layer, BestHits<Floats<N>>& best) const {
    using Real = Floats<N>;
    using Int = Ints<N>;
    const Quad<Real> kind = gatherQuad(detector.layers, layer, 0);
    const auto strips = with.strips ? kind.d > 0.0F : MaskOf<Real>{false};
    const LayerShape<Real> shape = gatherShape(detector.layers, layer);
    const Crossing<Real> crossing =
        crossingOf(candidates.states.load(items), kind.a > 0.0F, shape, detector.field, sense);
    items.store(findings.path, crossing.path);

    const Int ownEvent = gather(event, track);
    const Footprint<Real> footprint = footprintOf(crossing, shape);
    const HitBounds<Real> bounds = boundsOf(windows, layer, crossing.point, limits.chi2, with.windowFits);
    const Window<Real> window =
        windowOf(crossing.point, footprint, shape,
                 index.coarsestOn(ownEvent * detector.layers.size() + layer, shape), bounds, strips);
    const Real insideBy = footprint.insideBy(shape.qMin, shape.qMax);
    const auto crosses = running && crossing.reached && insideBy > -window.halfQ;
    if (!any(crosses)) {
      return {};
    }
    setFlag(flags[someCrossed]);
    items.count(cappedCount[0], crosses && window.capped);

    Visit<Real> visit{crosses && insideBy > footprint.reachQ()};  // near an edge, finding none is no hole
    if (with.blindSpots) {
      const BlindSpots<Real> blind = blindSpotsAt(detector, layer, window.phi, footprint, visit.passes);
      visit = {visit.passes && !blind.gap, blind.dead};
    }

    const LayerGrid<Real> grid{index.grids, ownEvent, layer};
    const WindowRuns<Real> runs{grid, shape, window, crosses};
    const auto crowded = scanHits(index, runs, limits.maxWindowHits, [&](MaskOf<Real> exists, Int record) {
      const Hit<Real> hit = gatherHit(index.records, record);
      const Encounter<Real> encounter = encounterOf(crossing, hit, with.thick);
      const Real chi2 = encounter.chi2();
      auto accepted = exists && chi2 < bounds.chi2 && chi2 >= 0.0F;
      if (!any(accepted)) {
        return;
      }
      if (with.strips) {
        accepted = accepted && (!strips || touchesStrip(encounter));
      }
      if (any(accepted && window.capped)) {
        accepted = accepted && (!window.capped || isWithin(bounds, encounter.point, hit, crossing.barrel));
      }
      if (!index.users.empty()) {
        const Int user = gather(index.users, record);
        accepted = accepted && (user == 0 || user == gather(seed, track) + 1);
      }
      if (with.clusterCuts) {
        const Quad<Real> sensors = gatherQuad(detector.layers, layer, 4);
        accepted = accepted && (bitCast<int>(sensors.d) == 0 ||
                                hasCharge(hit, encounter.point, footprint.perDepth, limits.minCharge));
        // A cluster so wide has merged several particles: it explains the miss, but its place is unsure.
        const auto wide = bitCast<int>(sensors.c) == 0 && (hit.cluster >> 8) + 1 >= limits.maxClusterSize;
        visit.excused = visit.excused || (accepted && wide);
        accepted = accepted && !wide;
      }
      best.offer(accepted, chi2, hit.row, record);
    });
    items.count(crowdedCount[0], crowded);
    if (weighsChance && best.depth > 0) {
      const Hit<Real> hit = gatherHit(index.records, select(best.count > 0, best.record[0], 0));
      const Real density = densityAt(index, grid, shape, footprint) * footprint.perDepth;
      const Real penalty = chancePenalty(encounterOf(crossing, hit, with.thick), density);
      for (int k = 0; k < best.depth; ++k) {
        best.chi2[k] += penalty;
      }
    }
    return visit;
  }
};

}  // namespace bt::detail

#pragma once

// One layer of the search. Candidates of all seeds lie side by side, seed by seed, so lanes stay full however
// many each seed has. Each candidate lists its options: compatible hits, and going on without one. The best
// options of each seed become its next candidates.

#include "Core/Tracking/detail/Ambiguity.h"
#include "Core/Tracking/detail/TrackTable.h"
#include "Core/Tracking/detail/Window.h"

namespace bt::detail {

/// A candidate's counts, a byte each in one word.
struct Tally {
  static constexpr int hit = 1;
  static constexpr int hole = 1 << 8;
  static constexpr int tailHole = 1 << 16;
  static constexpr int stopped = 1 << 24;

  template <class Int>
  BT_KERNEL static Int hits(Int tally) {
    return tally & 0xFF;
  }
  template <class Int>
  BT_KERNEL static Int holes(Int tally) {
    return tally >> 8 & 0xFF;
  }
  template <class Int>
  BT_KERNEL static Int tailHoles(Int tally) {
    return tally >> 16 & 0xFF;
  }
};

struct CandidateView {
  StateView states;
  Span<float> chi2, score;
  Span<int> track;  ///< row of the output that the candidate's seed has
  Span<int> tally;
  Span<int> node;  ///< its last hit in the history; -1 if that is the seed's
};

/// Every hit that a candidate ever took, linked to the one before.
struct HistoryView {
  Span<int> record, previous;
};

/// What each candidate found on its layer. Its k-th hit is at k * stride + candidate.
struct FindingsView {
  Span<int> record;
  Span<float> chi2;
  int stride;
  Span<int> hitCount, optionCount;
  Span<int> tallyWithoutHit;
  Span<int> layer;
  Span<float> path;
};

struct OptionView {
  Span<int> parent;
  Span<int> record;  ///< -1 without a hit
  Span<int> tally, hits, holes, tailHoles, overlaps;
  Span<float> chi2, qOverPt;
  Span<int> track;
  Span<float> score;
};

/// By row of the output: where each seed comes from and starts.
struct SeedPlacesView {
  Span<const int> source;     ///< row of the seed table
  Span<const int> firstStep;  ///< position in its region's plan
  Span<const int> event;
  Span<const float> qOverPt;
};

struct StartCandidates {
  static constexpr KernelInfo info{"tracking", "StartCandidates"};
  TrackView seeds;
  Span<const int> source;
  int firstTrack;
  CandidateView candidates;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Ints<N> seed = items.load(source, firstTrack);
    candidates.states.store(items, seeds.states.at(seed));
    items.store(candidates.chi2, 0.0F);
    items.store(candidates.track, items.index() + firstTrack);
    items.store(candidates.tally, gather(seeds.hitCount, seed));
    items.store(candidates.node, -1);
  }
};

struct SearchLayer {
  static constexpr KernelInfo info{"tracking", "SearchLayer"};
  enum Flag { someCrossed, someGoOn, flagCount };

  CandidateView candidates;
  SeedPlacesView seeds;
  Span<const int> plan;
  int step;
  DetectorView detector;
  Span<const WindowRecord> windows;
  HitIndexView index;
  SearchLimits limits;
  FindingsView findings;
  Span<int> flags;
  Span<int> cappedCount;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    using Int = Ints<N>;
    const Int track = items.load(candidates.track);
    const Int tally = items.load(candidates.tally);
    const Int position = gather(seeds.firstStep, track) + step;
    const Int layer = gather(plan, min(position, plan.size() - 1));
    const auto running = position < plan.size() && tally < Tally::stopped;

    BestHits<Real> best{limits.candidates};
    MaskOf<Real> expectsHit{false};
    if (any(running)) {
      const LayerShape<Real> shape = gatherShape(detector.layers, layer);
      const Crossing<Real> crossing = crossingOf(
          candidates.states.load(items), gatherSurface(detector.layers, layer).barrel, shape, detector.field);
      const Window<Real> window = windowOf(crossing, shape, gatherQuad(windows, layer, 0), limits.chi2);
      const Real insideBy = min(window.q - shape.qMin, shape.qMax - window.q);
      const auto crosses = running && crossing.reached && insideBy > -window.halfQ;
      expectsHit = crosses && insideBy > window.reachQ;  // near an edge, finding none is no hole
      if (any(crosses)) {
        const LayerGrid<Real> grid{index.grids, gather(seeds.event, track), layer};
        collectHits(index, WindowRuns<Real>{grid, shape, window, crosses}, crossing, limits.chi2,
                    gather(seeds.source, track), best);
        setFlag(flags[someCrossed]);
        items.count(cappedCount[0], crosses && window.capped);
      }
      if (any(running && position + 1 < plan.size())) {
        setFlag(flags[someGoOn]);
      }
      items.store(findings.path, crossing.path);
    }

    for (int k = 0; k < best.depth; ++k) {
      items.store(findings.record, best.record[k], k * findings.stride);
      items.store(findings.chi2, best.chi2[k], k * findings.stride);
    }
    const auto mayMiss =
        Tally::holes(tally) < limits.holes && Tally::tailHoles(tally) < limits.consecutiveHoles;
    const Int miss = select(mayMiss, Int{Tally::hole + Tally::tailHole}, Int{Tally::stopped});
    items.store(findings.tallyWithoutHit, select(expectsHit, tally + miss, tally));
    items.store(findings.hitCount, best.count);
    items.store(findings.optionCount, limits.bestHit ? Int{1} : best.count + 1);
    items.store(findings.layer, layer);
  }
};

struct ListOptions {
  static constexpr KernelInfo info{"tracking", "ListOptions"};
  CandidateView candidates;
  FindingsView findings;
  Span<const int> optionOffsets;
  Span<const float> seedQOverPt;
  OptionView options;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Int = Ints<N>;
    const Int parent = items.load(options.parent);
    const Int k = items.index() - gather(optionOffsets, parent);
    const auto hasHit = k < gather(findings.hitCount, parent);
    const Int finding = select(hasHit, k * findings.stride + parent, 0);
    const Int withHit = (gather(candidates.tally, parent) + Tally::hit) & (Tally::tailHole - 1);
    const Int tally = select(hasHit, withHit, gather(findings.tallyWithoutHit, parent));
    const Int track = gather(candidates.track, parent);
    items.store(options.record, select(hasHit, gather(findings.record, finding), -1));
    items.store(options.chi2,
                gather(candidates.chi2, parent) + select(hasHit, gather(findings.chi2, finding), 0.0F));
    items.store(options.tally, tally);
    items.store(options.hits, Tally::hits(tally));
    items.store(options.holes, Tally::holes(tally));
    items.store(options.tailHoles, Tally::tailHoles(tally));
    items.store(options.overlaps, 0);
    items.store(options.track, track);
    items.store(options.qOverPt, gather(seedQOverPt, track));
  }
};

/// Keeps the best rows of each track; ties go to the earlier one. Rivals are neighbours, so they are read by
/// shifted loads: both columns have `margin` spare elements at each end.
struct RankRivals {
  static constexpr KernelInfo info{"tracking", "RankRivals"};
  Span<const int> track;
  Span<const float> score;
  int margin;
  int size;
  int places;
  float scoreWindow;
  Span<int> keep;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    using Int = Ints<N>;
    const auto scoreAt = [&](int shift) { return max(items.load(score, margin + shift), -3e38F); };  // no NaN
    const Int row = items.index();
    const Int own = items.load(track, margin);
    const Real ownScore = scoreAt(0);
    Real best = ownScore;
    Int rank{0};
    for (int shift = 1;; ++shift) {
      const auto before = row >= shift && items.load(track, margin - shift) == own;
      const auto after = row < size - shift && items.load(track, margin + shift) == own;
      if (!any(before || after)) {
        break;
      }
      const Real earlier = scoreAt(-shift);
      const Real later = scoreAt(shift);
      rank += oneIf<Int>(before && earlier >= ownScore) + oneIf<Int>(after && later > ownScore);
      best = max(max(select(before, earlier, best), select(after, later, best)), best);
    }
    items.store(keep, oneIf<Int>(rank < places && !(ownScore < best - scoreWindow)));
  }
};

/// Makes the chosen options the next candidates: only they pay for a full Kalman step.
struct TakeOptions {
  static constexpr KernelInfo info{"tracking", "TakeOptions"};
  Span<const int> chosen;  ///< empty if all are
  OptionView options;
  CandidateView parents;
  FindingsView findings;
  DetectorView detector;
  Span<const HitRecord> records;
  SearchLimits limits;
  HistoryView history;
  int firstNode;
  CandidateView next;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    using Int = Ints<N>;
    const Int option = chosen.empty() ? items.index() : items.load(chosen);
    const Int parent = gather(options.parent, option);
    const Int record = gather(options.record, option);
    const Int tally = gather(options.tally, option);
    const auto hasHit = record >= 0;
    const auto moves = hasHit || Tally::holes(tally) > Tally::holes(gather(parents.tally, parent));

    // Each lane's state is stored at the point where its kind of option ends.
    TrackState<Real> state = parents.states.at(parent);
    if (!all(moves)) {
      next.states.store(items, state);
    }
    if (any(moves)) {
      const Hit<Real> hit = gatherHit(records, max(record, 0));
      const Surface<Real> surface =
          detector.surfaceOf(gather(findings.layer, parent), select(hasHit, hit.module, -1));
      Step<Real> step = stepToHit(state.point, hit, surface, detector.field);
      if (!all(hasHit)) {
        step.bending = select(hasHit, step.bending, bendingAt(state.point, detector.field));
        step.lift = select(hasHit, step.lift, 0.0F);
        step.path = select(hasHit, step.path, gather(findings.path, parent));
      }
      Real momentum = momentumOf(state.point);
      predict(state, step, surface, detector.materialMap, momentum, 1.0F);
      if (any(moves && !hasHit)) {
        next.states.storeWhere(moves, items, state);
      }
      if (limits.bestHit) {
        updateWithRivals(items, state, hit);
      } else {
        update(state, residualOf(state.point, hit));
      }
      next.states.storeWhere(hasHit, items, state);
    }

    const Int previous = gather(parents.node, parent);
    items.store(history.record, record, firstNode);
    items.store(history.previous, previous, firstNode);
    items.store(next.node, select(hasHit, items.index() + firstNode, previous));
    const auto tooSoft = hasHit && abs(state.point.qOverPt) * limits.minPt > 1.0F;
    items.store(next.tally, select(tooSoft, tally | Tally::stopped, tally));
    items.store(next.track, gather(options.track, option));
    items.store(next.chi2, gather(options.chi2, option));
    items.store(next.score, gather(options.score, option));
  }

  /// For best-hit searches, where each item is its own parent.
  template <int N>
  BT_KERNEL void updateWithRivals(Items<N> items, TrackState<Floats<N>>& state,
                                  const Hit<Floats<N>>& best) const {
    const Ints<N> count = items.load(findings.hitCount);
    AmbiguousHit<Floats<N>> hits{residualOf(state.point, best)};
    for (int k = 1; any(count > k); ++k) {
      const Ints<N> record = select(count > k, items.load(findings.record, k * findings.stride), 0);
      hits.add(count > k, residualOf(state.point, gatherHit(records, record)),
               items.load(findings.chi2, k * findings.stride) - items.load(findings.chi2));
    }
    hits.applyTo(state);
  }
};

/// Copies each seed's winning candidate to the track table.
struct TakeWinners {
  static constexpr KernelInfo info{"tracking", "TakeWinners"};
  Span<const int> winners;
  CandidateView candidates;
  int firstTrack;
  TrackView tracks;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Ints<N> winner = items.load(winners);
    const Ints<N> tally = gather(candidates.tally, winner);
    tracks.states.store(items, candidates.states.at(winner), firstTrack);
    items.store(tracks.chi2, gather(candidates.chi2, winner), firstTrack);
    items.store(tracks.score, gather(candidates.score, winner), firstTrack);
    items.store(tracks.holes, Tally::holes(tally) - Tally::tailHoles(tally), firstTrack);
    items.store(tracks.hitCount, Tally::hits(tally), firstTrack);
  }
};

/// Writes each winner's hits: the seed's, then those of its history.
struct TraceHits {
  static constexpr KernelInfo info{"tracking", "TraceHits", Lanes::one};
  Span<const int> winners;
  Span<const int> lastNode;
  HistoryView history;
  TrackView seeds;
  Span<const int> source;
  int firstTrack;
  TrackView tracks;

  BT_KERNEL void operator()(int item) const {
    const int track = firstTrack + item;
    const int seed = source[track];
    const Span<int> hits = tracks.hits.slice(tracks.hitBegin[track], tracks.hitCount[track]);
    const Span<int> seedHits = seeds.hits.slice(seeds.hitBegin[seed], seeds.hitCount[seed]);
    int node = lastNode[winners[item]];
    for (int k = hits.size() - 1; k >= seedHits.size(); --k) {
      hits[k] = history.record[node];
      node = history.previous[node];
    }
    for (int k = 0; k < seedHits.size(); ++k) {
      hits[k] = seedHits[k];
    }
  }
};

}  // namespace bt::detail

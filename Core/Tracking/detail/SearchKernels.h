#pragma once

// From one layer to the next. Each candidate lists its options: compatible hits, and going on without one.
// The best options of each seed become its next candidates.

#include "Core/Tracking/detail/Ambiguity.h"
#include "Core/Tracking/detail/Overlap.h"
#include "Core/Tracking/detail/RouteKernels.h"

namespace bt::detail {

struct StartCandidates {
  static constexpr KernelInfo info{"tracking", "StartCandidates"};
  StartView starts;
  Span<const int> chosen;  ///< items of the piece; empty for all
  CandidateView candidates;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Ints<N> track = (chosen.empty() ? items.index() : items.load(chosen)) + starts.firstTrack;
    const Ints<N> row = starts.rowOf(track);
    candidates.states.store(items, starts.table.states.at(row));
    items.store(candidates.chi2, 0.0F);
    items.store(candidates.track, track);
    items.store(candidates.tally, min(gather(starts.table.hitCount, row), Tally::mostAtStart));
    items.store(candidates.node, -1);
    items.store(candidates.lastHit, -1);
  }
};

struct ListOptions {
  static constexpr KernelInfo info{"tracking", "ListOptions"};
  CandidateView candidates;
  FindingsView findings;
  Span<const int> optionOffsets;
  int mostHits;
  Span<const float> seedQOverPt;
  OptionView options;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Int = Ints<N>;
    const Int parent = items.load(options.parent);
    withNearRows(parent, findings.stride, [&](auto pick) {
      const Int k = items.index() - pick(optionOffsets);
      const auto hasHit = k < min(pick(findings.hitCount), mostHits);
      const auto pickFinding = pickerOf(select(hasHit, k * findings.stride + parent, 0));
      const Int tally =
          select(hasHit, Tally::withHit(pick(candidates.tally)), pick(findings.tallyWithoutHit));
      const Int track = pick(candidates.track);
      items.store(options.stop, select(hasHit, pickFinding(findings.record), Stop::none));
      items.store(options.tally, tally);
      items.store(options.track, track);
      items.store(options.lastHit, pick(candidates.lastHit));
      options.rated.store(items, tally,
                          pick(candidates.chi2) + select(hasHit, pickFinding(findings.chi2), 0.0F),
                          gather(seedQOverPt, track));
    });
  }
};

/// For scoring candidates again, once they may have taken an overlap.
struct ListCandidates {
  static constexpr KernelInfo info{"tracking", "ListCandidates"};
  CandidateView candidates;
  Span<const float> seedQOverPt;
  ScoreView rated;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    rated.store(items, items.load(candidates.tally), items.load(candidates.chi2),
                gather(seedQOverPt, items.load(candidates.track)));
  }
};

/// Keeps the best rows of each track; ties go to the earlier one. Rivals are neighbours, so they are read by
/// shifted loads: the columns have `margin` spare elements at each end.
///
/// Rivals that take the same hit go on alike, so the one that trails will hardly catch up, as in Viterbi's
/// algorithm. Their score window is narrower, and more so if they took the same hit before, too.
struct RankRivals {
  static constexpr KernelInfo info{"tracking", "RankRivals"};
  Span<const int> track, stop, lastHit;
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
    const Int ownStop = items.load(stop, margin);
    const Int ownHit = select(ownStop >= 0, ownStop, Stop::none - 1);  // then no rival's
    const Int ownLastHit = items.load(lastHit, margin);
    MaskOf<Real> outrun{false};
    Int rank{0};
    const auto compare = [&](MaskOf<Real> isRival, int shift) {
      const Real rival = scoreAt(shift);
      const Real merged = select(items.load(lastHit, margin + shift) == ownLastHit, Real{scoreWindow / 16},
                                 Real{scoreWindow / 4});
      const Real window = select(items.load(stop, margin + shift) == ownHit, merged, scoreWindow);
      outrun = outrun || (isRival && ownScore < rival - window);
      rank += oneIf<Int>(isRival && (shift < 0 ? rival >= ownScore : rival > ownScore));
    };
    for (int shift = 1;; ++shift) {
      const auto before = row >= shift && items.load(track, margin - shift) == own;
      const auto after = row < size - shift && items.load(track, margin + shift) == own;
      if (!any(before || after)) {
        break;
      }
      compare(before, -shift);
      compare(after, shift);
    }
    items.store(keep, oneIf<Int>(rank < places && !outrun));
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
  float sense;
  HistoryView history;
  int firstNode;
  int firstOverlapNode;  ///< -1 to take no overlaps
  CandidateView next;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    using Int = Ints<N>;
    const auto pickOption = pickerOf(chosen.empty() ? items.index() : items.load(chosen));
    const Int parent = pickOption(options.parent);
    Int stop = pickOption(options.stop);
    Int tally = pickOption(options.tally);
    Real chi2 = pickOption(options.rated.chi2);
    items.store(next.track, pickOption(options.track));
    items.store(next.score, pickOption(options.score));
    const auto hasHit = stop >= 0;
    items.store(next.lastHit, select(hasHit, stop, pickOption(options.lastHit)));

    TrackState<Real> state;
    Int previous;
    Real pathWithoutHit;
    withNearRows(parent, parents.states.stride, [&](auto pick) {
      forEachField([&](int field, Real& value) { value = pick(parents.states.column(field)); }, state);
      previous = pick(parents.node);
      pathWithoutHit = pick(findings.path);
      stop = select(hasHit, stop, pick(findings.stopWithoutHit));
    });
    const auto moves = stop != Stop::none;

    // Each lane's state is stored at the point where its kind of option ends.
    if (!all(moves)) {
      next.states.store(items, state);
    }
    Overlap<Real> overlap{Int{-1}, Real{0}};
    if (any(moves)) {
      const Hit<Real> hit = gatherHit(records, max(stop, 0));
      const Surface<Real> surface = detector.surfaceOf(select(hasHit, hit.layer, max(Stop::layerOf(stop), 0)),
                                                       select(hasHit, hit.module, -1));
      Step<Real> step = stepToHit(state.point, hit, surface, detector.field);
      if (!all(hasHit)) {
        step = eitherStep(hasHit, step, stepOf(state.point, pathWithoutHit, detector.field));
      }
      Real momentum = momentumOf(state.point);
      predict(state, step, surface, detector.materialMap, momentum, sense);
      if (any(moves && !hasHit)) {
        next.states.storeWhere(moves, items, state);
      }
      if (limits.bestHit) {
        updateWithRivals(items, state, hit);
      } else {
        update(state, residualOf(state.point, hit));
      }
      next.states.storeWhere(hasHit, items, state);
      if (firstOverlapNode >= 0) {
        const auto wanted = hasHit && abs(state.point.qOverPt) * limits.overlapMinPt < 1.0F &&
                            Tally::overlaps(tally) < Tally::mostOverlaps;
        overlap = findOverlap(state, hit, wanted, findings, parent, records, detector, limits.overlapChi2);
      }
    }

    const auto ends = hasHit && (overlap.repeated || abs(state.point.qOverPt) * limits.minPt > 1.0F);
    Int node = select(moves, items.index() + firstNode, previous);
    if (const auto paired = overlap.record >= 0 && !overlap.repeated; any(paired)) {
      Real momentum{1};
      const Hit<Real> second = gatherHit(records, max(overlap.record, 0));
      update(state, predictAtHit(state, second, detector, momentum, sense, MaskOf<Real>{true}));
      next.states.storeWhere(paired, items, state);
      const auto behind = paired && sense * overlap.path < 0.0F;
      items.store(history.stop, select(behind, stop, overlap.record), firstOverlapNode);
      items.store(history.previous, node, firstOverlapNode);
      stop = select(behind, overlap.record, stop);
      node = select(paired, items.index() + firstOverlapNode, node);
      tally = select(paired, tally + Tally::overlap, tally);
      chi2 = select(paired, chi2 + overlap.chi2, chi2);
    }
    items.store(history.stop, stop, firstNode);
    items.store(history.previous, previous, firstNode);
    items.store(next.node, node);
    items.store(next.tally, select(ends, tally | Tally::stopped, tally));
    items.store(next.chi2, chi2);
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

}  // namespace bt::detail

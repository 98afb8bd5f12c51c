#pragma once

// The working columns of a search. Candidates of all seeds lie side by side, seed by seed, so lanes stay full
// however many each seed has.

#include "Core/Tracking/detail/TrackTable.h"

namespace bt::detail {

/// A candidate's counts in one word.
struct Tally {
  static constexpr int hit = 1;
  static constexpr int hole = 1 << 8;
  static constexpr int tailHole = 1 << 16;
  static constexpr int overlap = 1 << 24;
  static constexpr int stopped = 1 << 30;
  static constexpr int mostOverlaps = 63;
  /// The hits that a candidate starts with count up to here, which leaves room for the longest plan.
  static constexpr int mostAtStart = 255 - maxLayersPerPlan;

  /// Without overlaps.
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
  template <class Int>
  BT_KERNEL static Int overlaps(Int tally) {
    return tally >> 24 & mostOverlaps;
  }
  template <class Int>
  BT_KERNEL static Int withHit(Int tally) {
    return (tally + hit) & ~(0xFF * tailHole);
  }
};

/// Its columns are as long as those of the states, and so are those of FindingsView.
struct CandidateView {
  StateView states;
  Span<float> chi2, score;
  Span<int> track;  ///< row of the output that the candidate's seed has
  Span<int> tally;
  Span<int> node;     ///< its last stop in the history; -1 for none yet
  Span<int> lastHit;  ///< the record that it took last; -1 for none yet
};

/// Every stop that a candidate ever made, linked to the one before.
struct HistoryView {
  Span<int> stop, previous;
};

/// What each candidate found on its layer. Its k-th hit is at k * stride + candidate.
struct FindingsView {
  Span<int> record;
  Span<float> chi2;
  int stride;
  Span<int> hitCount, optionCount;
  Span<int> tallyWithoutHit, stopWithoutHit;
  Span<int> layer;  ///< -1 for a candidate that has ended
  Span<float> path;
};

/// The columns of ScoreColumns, writable.
struct ScoreView {
  Span<int> hits, holes, tailHoles, overlaps;
  Span<float> chi2, qOverPt;

  template <int N>
  BT_KERNEL void store(Items<N> items, Ints<N> tally, Floats<N> chi2Sum, Floats<N> seedQOverPt) const {
    items.store(hits, Tally::hits(tally) + Tally::overlaps(tally));
    items.store(holes, Tally::holes(tally));
    items.store(tailHoles, Tally::tailHoles(tally));
    items.store(overlaps, Tally::overlaps(tally));
    items.store(chi2, chi2Sum);
    items.store(qOverPt, seedQOverPt);
  }

  ScoreColumns first(int size) const {
    return {size,
            hits.first(size),
            holes.first(size),
            tailHoles.first(size),
            chi2.first(size),
            qOverPt.first(size),
            overlaps.first(size)};
  }
};

/// The ways in which candidates could go on: with one of their hits, or without any.
struct OptionView {
  Span<int> parent, tally;
  ScoreView rated;
  Span<int> track, stop;
  Span<int> lastHit;  ///< the parent's
  Span<float> score;
};

}  // namespace bt::detail

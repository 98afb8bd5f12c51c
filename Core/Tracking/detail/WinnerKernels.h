#pragma once

// From the best candidate of a seed to its row of the track table.

#include "Core/Tracking/detail/Candidates.h"
#include "Core/Tracking/detail/RouteKernels.h"

namespace bt::detail {

/// Turns candidates into rows of a table.
struct TrailWriter {
  CandidateView candidates;
  HistoryView history;
  StartView starts;
  TrackView tracks;
  bool backward;

  /// The stops of a candidate. A forward one keeps those after its last hit, as the fit starts from there.
  struct Trail {
    int lastNode, hits, stops;
  };

  BT_KERNEL Span<int> givenHits(int candidate) const {
    const int start = starts.rowOf(candidates.track[candidate]);
    return starts.table.hits.slice(starts.table.hitBegin[start], starts.table.hitCount[start]);
  }

  BT_KERNEL int newHits(int candidate) const {
    const int tally = candidates.tally[candidate];
    return Tally::hits(tally) + Tally::overlaps(tally) -
           min(givenHits(candidate).size(), int{Tally::mostAtStart});
  }

  BT_KERNEL Trail trailOf(int candidate) const {
    Trail trail{candidates.node[candidate], newHits(candidate), 0};
    while (backward && trail.lastNode >= 0 && history.stop[trail.lastNode] < 0) {
      trail.lastNode = history.previous[trail.lastNode];
    }
    for (int node = trail.lastNode; !tracks.stops.empty() && node >= 0; node = history.previous[node]) {
      ++trail.stops;
    }
    return trail;
  }

  /// Writes from the trail's last stop on, to these entries and those after (1) or before (-1) them.
  BT_KERNEL void copy(const Trail& trail, int hit, int stop, int direction) const {
    for (int node = trail.lastNode; node >= 0; node = history.previous[node]) {
      if (!tracks.stops.empty()) {
        tracks.stops[stop] = history.stop[node];
        stop += direction;
      }
      if (history.stop[node] >= 0) {
        tracks.hits[hit] = history.stop[node];
        hit += direction;
      }
    }
  }

  BT_KERNEL void copyGivenHits(int candidate, int row) const {
    const Span<int> given = givenHits(candidate);
    const int begin = tracks.hitBegin[row];
    for (int k = 0; k < given.size(); ++k) {
      tracks.hits[begin + k] = given[k];
      if (!tracks.stops.empty()) {
        tracks.stops[begin + k] = given[k];
      }
    }
    tracks.hitCount[row] = tracks.stopCount[row] = given.size();
  }

  BT_KERNEL void append(int candidate, int row) const {
    copyGivenHits(candidate, row);
    const int end = tracks.hitBegin[row] + tracks.hitCount[row];
    const Trail trail = trailOf(candidate);
    copy(trail, end + trail.hits - 1, end + trail.stops - 1, -1);
    tracks.hitCount[row] += trail.hits;
    tracks.stopCount[row] += trail.stops;

    const int tally = candidates.tally[candidate];
    tracks.states.store(Items<1>{row, 1}, candidates.states.at(candidate));
    tracks.chi2[row] = candidates.chi2[candidate];
    tracks.score[row] = candidates.score[candidate];
    tracks.holes[row] = Tally::holes(tally) - Tally::tailHoles(tally);
    tracks.tailHoles[row] = Tally::tailHoles(tally);
    tracks.overlaps[row] = Tally::overlaps(tally);
  }

  /// Returns the number of new stops. The state and chi2 are left for the fit to carry on.
  BT_KERNEL int prepend(int candidate, int row) const {
    const int begin = tracks.hitBegin[row];
    const Trail trail = trailOf(candidate);
    const auto makeRoom = [&](Span<int> list, int& count, int more) {
      for (int k = begin + count - 1; more > 0 && k >= begin; --k) {
        list[k + more] = list[k];
      }
      count += more;
    };
    makeRoom(tracks.hits, tracks.hitCount[row], trail.hits);
    makeRoom(tracks.stops, tracks.stopCount[row], trail.stops);
    copy(trail, begin, begin, 1);

    const int tally = candidates.tally[candidate];
    tracks.holes[row] += Tally::holes(tally) - Tally::tailHoles(tally);
    tracks.overlaps[row] += Tally::overlaps(tally);
    return trail.stops;
  }
};

/// Tells which seeds have ended.
struct EndView {
  Span<const int> track;  ///< by candidate, and no longer than they are many
  Span<const int> layer;  ///< of FindingsView; empty if all have ended

  /// The number of a seed's candidates, if this is the first and all have ended; else 0.
  BT_KERNEL int endedFrom(int first) const {
    if (first > 0 && track[first - 1] == track[first]) {
      return 0;
    }
    int end = first;
    for (; end < track.size() && track[end] == track[first]; ++end) {
      if (!layer.empty() && layer[end] >= 0) {
        return 0;
      }
    }
    return end - first;
  }
};

/// Flags the candidates between which an ended seed has to choose. Both columns start as zeros.
struct FlagFinalists {
  static constexpr KernelInfo info{"tracking", "FlagFinalists", Lanes::one};
  EndView ends;
  TrailWriter writer;
  Span<int> flags, hitCount;

  BT_KERNEL void operator()(int first) const {
    const int count = ends.endedFrom(first);
    for (int candidate = first; count > 1 && candidate < first + count; ++candidate) {
      flags[candidate] = 1;
      hitCount[candidate] = writer.givenHits(candidate).size() + writer.newHits(candidate);
    }
  }
};

/// Writes each finalist as the track that it would become, for a filter to see.
struct DraftFinalists {
  static constexpr KernelInfo info{"tracking", "DraftFinalists", Lanes::one};
  TrailWriter writer;  ///< to the drafts
  TrackView tracks;
  Span<const int> draftOffsets, hitOffsets;
  Span<const float> merit;

  BT_KERNEL void operator()(int candidate) const {
    const int row = draftOffsets[candidate];
    if (draftOffsets[candidate + 1] == row) {
      return;
    }
    const TrackView& drafts = writer.tracks;
    const int track = writer.candidates.track[candidate];
    drafts.event[row] = tracks.event[track];
    drafts.seed[row] = tracks.seed[track];
    drafts.seedHits[row] = tracks.seedHits[track];
    drafts.seedQOverPt[row] = tracks.seedQOverPt[track];
    drafts.seedCotTheta[row] = tracks.seedCotTheta[track];
    drafts.hitBegin[row] = hitOffsets[candidate];
    drafts.keep[row] = 1;
    if (writer.backward) {
      drafts.states.store(Items<1>{row, 1}, writer.candidates.states.at(candidate));
      drafts.chi2[row] = tracks.chi2[track] + writer.candidates.chi2[candidate];
      drafts.holes[row] = tracks.holes[track];
      drafts.tailHoles[row] = tracks.tailHoles[track];
      drafts.overlaps[row] = tracks.overlaps[track];
      writer.copyGivenHits(candidate, row);
      writer.prepend(candidate, row);
    } else {
      writer.append(candidate, row);
    }
    drafts.score[row] = merit[candidate];
  }
};

/// Writes out the seeds whose candidates have all ended, and leaves those candidates no options.
struct RetireSeeds {
  static constexpr KernelInfo info{"tracking", "RetireSeeds", Lanes::one};
  EndView ends;
  TrailWriter writer;
  Span<const float> merit;
  float scoreWindow;
  Span<const int> draftOffsets, passed;  ///< a filter's verdicts on the drafts; empty without one
  Span<int> optionCount;
  Span<int> newStops;  ///< by row, for a backward search

  BT_KERNEL void operator()(int first) const {
    const int count = ends.endedFrom(first);
    if (count == 0) {
      return;
    }
    for (int candidate = first; candidate < first + count; ++candidate) {
      optionCount[candidate] = 0;
    }
    const int winner = count == 1 ? first : winnerAmong(first, first + count);
    const int track = ends.track[first];
    if (writer.backward) {
      newStops[track] = writer.prepend(winner, track);
    } else {
      writer.append(winner, track);
    }
  }

  /// The best that passes, or else the best. Those outside the score window would be gone had the seed left a
  /// step later, so they never count.
  BT_KERNEL int winnerAmong(int first, int end) const {
    constexpr float lowest = -3e38F;  // stands in for NaN
    const auto scoreOf = [&](int candidate) { return max(writer.candidates.score[candidate], lowest); };
    const auto passes = [&](int candidate) { return passed.empty() || passed[draftOffsets[candidate]] != 0; };
    const auto beats = [&](int one, int other) {
      return passes(one) != passes(other) ? passes(one) : max(merit[one], lowest) > max(merit[other], lowest);
    };
    float best = lowest;
    for (int candidate = first; candidate < end; ++candidate) {
      best = max(scoreOf(candidate), best);
    }
    int winner = -1;
    for (int candidate = first; candidate < end; ++candidate) {
      if (!(scoreOf(candidate) < best - scoreWindow) && (winner < 0 || beats(candidate, winner))) {
        winner = candidate;
      }
    }
    return winner;
  }
};

}  // namespace bt::detail

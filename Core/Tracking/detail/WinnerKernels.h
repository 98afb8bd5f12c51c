#pragma once

// From the best candidate of a seed to its row of the track table.

#include "Core/Tracking/detail/Candidates.h"
#include "Core/Tracking/detail/RouteKernels.h"

namespace bt::detail {

/// Writes out the seeds whose candidates have all ended, and leaves those candidates no options.
struct RetireSeeds {
  static constexpr KernelInfo info{"tracking", "RetireSeeds", Lanes::one};
  CandidateView candidates;
  int size;
  Span<const int> layer;  ///< of FindingsView; empty if all have ended
  Span<int> optionCount;
  HistoryView history;
  StartView starts;
  TrackView tracks;
  Span<int> newStops;  ///< by row, for a backward search; else empty

  BT_KERNEL void operator()(int first) const {
    const int track = candidates.track[first];
    if (first > 0 && candidates.track[first - 1] == track) {
      return;
    }
    const auto scoreOf = [&](int candidate) { return max(candidates.score[candidate], -3e38F); };  // no NaN
    int winner = first;
    int end = first;
    for (; end < size && candidates.track[end] == track; ++end) {
      if (!layer.empty() && layer[end] >= 0) {
        return;
      }
      winner = scoreOf(end) > scoreOf(winner) ? end : winner;
    }
    for (int candidate = first; candidate < end; ++candidate) {
      optionCount[candidate] = 0;
    }
    if (newStops.empty()) {
      append(winner, track);
    } else {
      prepend(winner, track);
    }
  }

  /// The stops of a candidate. A forward one keeps those after its last hit, as the fit starts from there.
  struct Trail {
    int lastNode, hits, stops;
  };

  BT_KERNEL Trail trailOf(int winner, int hitsAtStart) const {
    const int tally = candidates.tally[winner];
    Trail trail{candidates.node[winner],
                Tally::hits(tally) + Tally::overlaps(tally) - min(hitsAtStart, int{Tally::mostAtStart}), 0};
    while (!newStops.empty() && trail.lastNode >= 0 && history.stop[trail.lastNode] < 0) {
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

  BT_KERNEL void append(int winner, int track) const {
    const int seed = starts.rowOf(track);
    const Span<int> given = starts.table.hits.slice(starts.table.hitBegin[seed], starts.table.hitCount[seed]);
    const int begin = tracks.hitBegin[track];
    for (int k = 0; k < given.size(); ++k) {
      tracks.hits[begin + k] = given[k];
      if (!tracks.stops.empty()) {
        tracks.stops[begin + k] = given[k];
      }
    }
    const Trail trail = trailOf(winner, given.size());
    copy(trail, begin + given.size() + trail.hits - 1, begin + given.size() + trail.stops - 1, -1);
    tracks.hitCount[track] = given.size() + trail.hits;
    tracks.stopCount[track] = given.size() + trail.stops;

    const int tally = candidates.tally[winner];
    tracks.states.store(Items<1>{track, 1}, candidates.states.at(winner));
    tracks.chi2[track] = candidates.chi2[winner];
    tracks.score[track] = candidates.score[winner];
    tracks.holes[track] = Tally::holes(tally) - Tally::tailHoles(tally);
    tracks.tailHoles[track] = Tally::tailHoles(tally);
    tracks.overlaps[track] = Tally::overlaps(tally);
  }

  /// The state and chi2 are left for the fit to carry on.
  BT_KERNEL void prepend(int winner, int track) const {
    const int begin = tracks.hitBegin[track];
    const Trail trail = trailOf(winner, tracks.hitCount[track]);
    const auto makeRoom = [&](Span<int> list, int& count, int more) {
      for (int k = begin + count - 1; k >= begin; --k) {
        list[k + more] = list[k];
      }
      count += more;
    };
    makeRoom(tracks.hits, tracks.hitCount[track], trail.hits);
    makeRoom(tracks.stops, tracks.stopCount[track], trail.stops);
    copy(trail, begin, begin, 1);
    newStops[track] = trail.stops;

    const int tally = candidates.tally[winner];
    tracks.holes[track] += Tally::holes(tally) - Tally::tailHoles(tally);
    tracks.overlaps[track] += Tally::overlaps(tally);
  }
};

}  // namespace bt::detail

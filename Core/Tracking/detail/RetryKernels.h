#pragma once

// Seeds are followed independently, so two tracks may take the same hits although one of them had a nearly
// equal way of its own. Such tracks search again among the hits that no other search took, and whichever
// loses least by it gives way.

#include "Core/Tracking/detail/StandardKernels.h"
#include "Core/Tracking/detail/TrackTable.h"

namespace bt::detail {

/// A hit's user is 0 for none, the track's seed + 1 for one, and this for more.
inline constexpr int severalUsers = -1;

/// The hits that the search added to a track.
BT_KERNEL Span<int> newHitsOf(const TrackView& tracks, int row, Span<const int> seedHitCount) {
  const int given = seedHitCount[tracks.seed[row]];
  return tracks.hits.slice(tracks.hitBegin[row] + given, tracks.hitCount[row] - given);
}

struct MarkUsers {
  static constexpr KernelInfo info{"tracking", "MarkUsers", Lanes::one, 2048};
  TrackView tracks;
  Span<const int> seedHitCount;
  Span<int> users;
  Round round;

  BT_KERNEL void operator()(int row) const {
    const int user = tracks.seed[row] + 1;
    const Span<int> hits = newHitsOf(tracks, row, seedHitCount);
    for (int k = 0; k < hits.size(); ++k) {
      if (round == Round::mark) {
        storeShared(users[hits[k]], user);
      } else if (loadShared(users[hits[k]]) != user) {
        storeShared(users[hits[k]], severalUsers);
      }
    }
  }
};

/// Keeps the seeds whose tracks share enough new hits.
struct KeepContestedSeeds {
  static constexpr KernelInfo info{"tracking", "KeepContestedSeeds", Lanes::one, 2048};
  TrackView tracks;
  Span<const int> seedHitCount, users;
  int fewestShared;
  Span<int> keepSeed;

  BT_KERNEL void operator()(int row) const {
    const Span<int> hits = newHitsOf(tracks, row, seedHitCount);
    int shared = 0;
    for (int k = 0; k < hits.size(); ++k) {
      shared += users[hits[k]] == severalUsers ? 1 : 0;
    }
    keepSeed[tracks.seed[row]] = shared >= fewestShared ? 1 : 0;
  }
};

/// A retry beside the track that it may replace.
struct RetryView {
  TrackView retries, tracks;
  Span<const int> rowOfSeed;  ///< in `tracks`
  Span<const int> seedHitCount;

  BT_KERNEL int trackOf(int retry) const { return rowOfSeed[retries.seed[retry]]; }
  BT_KERNEL float gain(int retry) const { return retries.score[retry] - tracks.score[trackOf(retry)]; }
  BT_KERNEL std::uint64_t offer(int retry) const { return claimOf(gain(retry), retries.seed[retry]); }
  BT_KERNEL Span<int> oldHits(int retry) const { return newHitsOf(tracks, trackOf(retry), seedHitCount); }
};

/// Notes at each hit the best offer to give it up.
struct OfferToYield {
  static constexpr KernelInfo info{"tracking", "OfferToYield", Lanes::one, 2048};
  RetryView view;
  Span<std::uint64_t> offers;
  Round round;

  BT_KERNEL void operator()(int retry) const {
    const Span<int> hits = view.oldHits(retry);
    for (int k = 0; k < hits.size(); ++k) {
      claim(round, offers[hits[k]], view.offer(retry));
    }
  }
};

/// A retry replaces its track if it is better, or if it loses little and less than every rival would.
struct AdoptRetries {
  static constexpr KernelInfo info{"tracking", "AdoptRetries", Lanes::one, 2048};
  RetryView view;
  Span<const std::uint64_t> offers;
  float largestLoss;
  Span<int> adoptedCount;

  BT_KERNEL void operator()(int retry) const {
    const Span<int> oldHits = view.oldHits(retry);
    bool yields = view.gain(retry) > -largestLoss;
    for (int k = 0; k < oldHits.size(); ++k) {
      yields = yields && offers[oldHits[k]] == view.offer(retry);
    }
    if (!yields && !(view.gain(retry) > 0)) {
      return;
    }
    const TrackView& from = view.retries;
    const TrackView& to = view.tracks;
    const int row = view.trackOf(retry);
    to.states.store(Items<1>{row, 1}, from.states.at(retry));
    to.chi2[row] = from.chi2[retry];
    to.score[row] = from.score[retry];
    to.holes[row] = from.holes[retry];
    to.hitCount[row] = from.hitCount[retry];
    for (int k = 0; k < from.hitCount[retry]; ++k) {
      to.hits[to.hitBegin[row] + k] = from.hits[from.hitBegin[retry] + k];
    }
    to.tailHoles[row] = from.tailHoles[retry];
    to.overlaps[row] = from.overlaps[retry];
    to.stopCount[row] = from.stopCount[retry];
    for (int k = 0; !to.stops.empty() && k < from.stopCount[retry]; ++k) {
      to.stops[to.hitBegin[row] + k] = from.stops[from.hitBegin[retry] + k];
    }
    fetchAdd(adoptedCount[0], 1);
  }
};

}  // namespace bt::detail

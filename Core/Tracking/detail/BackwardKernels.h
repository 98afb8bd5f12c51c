#pragma once

// Between the forward search and the backward one.

#include "Core/Tracking/detail/RouteKernels.h"

namespace bt::detail {

/// Takes off the inner hits that the backward search is to look for again, for the rows of one region.
struct TrimTracks {
  static constexpr KernelInfo info{"tracking", "TrimTracks", Lanes::one, 2048};
  static constexpr int fewestToFit = 3;
  TrackView tracks;
  int firstTrack;
  Span<const HitRecord> records;
  Span<const int> unfitted;  ///< the layers before m_bkw_fit_last
  bool dropSeedHits;
  int fewestKept;

  BT_KERNEL bool isUnfitted(int record) const {
    bool found = false;
    for (int k = 0; k < unfitted.size(); ++k) {
      found = found || unfitted[k] == records[record].layer;
    }
    return found;
  }

  BT_KERNEL static void dropFirst(Span<int> list, int count) {
    for (int k = count; k < list.size(); ++k) {
      list[k - count] = list[k];
    }
  }

  BT_KERNEL void operator()(int item) const {
    const int track = firstTrack + item;
    const Span<int> hits = tracks.hits.slice(tracks.hitBegin[track], tracks.hitCount[track]);
    const Span<int> stops = tracks.stops.slice(tracks.hitBegin[track], tracks.stopCount[track]);
    const int given = tracks.seedHits[track];
    int dropped = dropSeedHits ? clamp(hits.size() - max(fewestKept, int{fewestToFit}), 0, given) : 0;
    for (; dropped < hits.size() - fewestToFit && isUnfitted(hits[dropped]); ++dropped) {
      const bool paired =
          dropped >= given && records[hits[dropped]].layer == records[hits[dropped + 1]].layer;
      tracks.overlaps[track] -= paired ? 1 : 0;
    }
    if (dropped == 0) {
      return;
    }
    int droppedStops = 0;
    for (int passed = 0; passed < dropped || stops[droppedStops] < 0; ++droppedStops) {
      passed += stops[droppedStops] >= 0 ? 1 : 0;
      tracks.holes[track] -= Stop::isHole(stops[droppedStops]) ? 1 : 0;
    }
    dropFirst(hits, dropped);
    dropFirst(stops, droppedStops);
    tracks.hitCount[track] -= dropped;
    tracks.stopCount[track] -= droppedStops;
    tracks.seedHits[track] = max(given - dropped, 0);
  }
};

/// Offers the plans from `first` up to `pickup` to the tracks that are still wanted.
struct OpenBackwardRoutes {
  static constexpr KernelInfo info{"tracking", "OpenBackwardRoutes"};
  Span<const int> keep;
  int first, pickup;
  Span<int> begin, end;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    items.store(begin, first);
    items.store(end, select(items.load(keep) != 0, Ints<N>{pickup}, first));
  }
};

/// For ScoreColumns, which has all holes in one column.
struct AddHoles {
  static constexpr KernelInfo info{"tracking", "AddHoles"};
  Span<const int> inner, tail;
  Span<int> holes;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    items.store(holes, items.load(inner) + items.load(tail));
  }
};

}  // namespace bt::detail

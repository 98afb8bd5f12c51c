#pragma once

// Tracks as kernels see them, and the copying of some of them to a new product.

#include "Core/Compute/Items.h"
#include "Core/Tracking/detail/Helix.h"

namespace bt::detail::selection {

/// The columns of Tracks that a fit gives.
template <class T>
struct FitColumns {
  Span<T> x, y, z, phi, cotTheta, qOverPt, chi2;
  Span<T> covariance[15];

  template <class Int>
  BT_KERNEL auto pointAt(Int row) const {
    const auto direction = sinCos(gather(phi, row));
    return HelixPoint<LaneLike<float, Int>>{gather(x, row),      gather(y, row), gather(z, row),
                                            direction.cos,       direction.sin,  gather(cotTheta, row),
                                            gather(qOverPt, row)};
  }

  BT_KERNEL Span<T> variance(int parameter) const { return covariance[parameter * (parameter + 3) / 2]; }

  BT_KERNEL FitColumns<const float> readOnly() const {
    FitColumns<const float> view{x, y, z, phi, cotTheta, qOverPt, chi2, {}};
    for (int i = 0; i < 15; ++i) {
      view.covariance[i] = covariance[i];
    }
    return view;
  }
};

template <class Real, class Int>
struct TrackSpans {
  FitColumns<Real> fit;
  Span<Real> score;
  Span<Int> holes, seed, seedHits, algorithm;
  Span<Int> hitOffsets, hit;
};

using TrackReader = TrackSpans<const float, const int>;
using TrackWriter = TrackSpans<float, int>;

/// The hits of each track, as rows of the whole batch's Hits. A place in these lists is an entry.
struct ListView {
  Span<const int> offsets, rows, event;

  BT_KERNEL int sizeOf(int track) const { return offsets[track + 1] - offsets[track]; }
  BT_KERNEL Span<const int> of(int track) const { return rows.slice(offsets[track], sizeOf(track)); }
};

struct LinkLists {
  static constexpr KernelInfo info{"track_selection", "LinkLists", Lanes::one, 4096};
  Span<const int> listOffsets, hit, event, hitOffsets;
  Span<int> rows, strays;

  BT_KERNEL void operator()(int track) const {
    const int first = hitOffsets[event[track]];
    const int count = hitOffsets[event[track] + 1] - first;
    for (int entry = listOffsets[track]; entry < listOffsets[track + 1]; ++entry) {
      const bool exists = hit[entry] >= 0 && hit[entry] < count;
      rows[entry] = exists ? first + hit[entry] : 0;
      if (!exists) {
        setFlag(strays[0]);
      }
    }
  }
};

struct CountKeptHits {
  static constexpr KernelInfo info{"track_selection", "CountKeptHits", Lanes::one, 4096};
  Span<const int> listOffsets, keep;
  Span<const int> rejected;  ///< by entry; empty if none is
  Span<int> counts;

  BT_KERNEL void operator()(int track) const {
    int count = listOffsets[track + 1] - listOffsets[track];
    for (int entry = listOffsets[track]; entry < listOffsets[track + 1] && !rejected.empty(); ++entry) {
      count -= rejected[entry];
    }
    counts[track] = keep[track] != 0 ? count : 0;
  }
};

/// Where the tracks of one of several products go when those are joined event by event.
struct PlaceTracks {
  static constexpr KernelInfo info{"track_selection", "PlaceTracks", Lanes::one};
  Span<const int> offsets, listOffsets;
  Span<const int> shiftOfEvent;
  Span<int> places, hitCountAtPlace;

  BT_KERNEL void operator()(int track) const {
    places[track] = track + shiftOfEvent[rowOf(offsets, track)];
    hitCountAtPlace[places[track]] = listOffsets[track + 1] - listOffsets[track];
  }
};

struct PlaceListEnds {
  static constexpr KernelInfo info{"track_selection", "PlaceListEnds", Lanes::one};
  Span<const int> keep, places, hitSums;
  Span<int> listOffsets;

  BT_KERNEL void operator()(int track) const {
    if (keep[track] != 0) {
      listOffsets[places[track] + 1] = hitSums[track + 1];
    }
  }
};

/// The hit offsets of `to` must be there already.
struct CopyTracks {
  static constexpr KernelInfo info{"track_selection", "CopyTracks", Lanes::one, 2048};
  TrackReader from;
  Span<const int> keep, rejected;  ///< each empty for all and none
  Span<const int> places;
  TrackWriter to;

  BT_KERNEL void operator()(int track) const {
    if (!keep.empty() && keep[track] == 0) {
      return;
    }
    const int place = places[track];
    to.fit.x[place] = from.fit.x[track];
    to.fit.y[place] = from.fit.y[track];
    to.fit.z[place] = from.fit.z[track];
    to.fit.phi[place] = from.fit.phi[track];
    to.fit.cotTheta[place] = from.fit.cotTheta[track];
    to.fit.qOverPt[place] = from.fit.qOverPt[track];
    to.fit.chi2[place] = from.fit.chi2[track];
    for (int i = 0; i < 15; ++i) {
      to.fit.covariance[i][place] = from.fit.covariance[i][track];
    }
    to.score[place] = from.score[track];
    to.holes[place] = from.holes[track];
    to.seed[place] = from.seed[track];
    to.seedHits[place] = from.seedHits[track];
    to.algorithm[place] = from.algorithm[track];

    int next = to.hitOffsets[place];
    for (int entry = from.hitOffsets[track]; entry < from.hitOffsets[track + 1]; ++entry) {
      if (rejected.empty() || rejected[entry] == 0) {
        to.hit[next++] = from.hit[entry];
      }
    }
  }
};

}  // namespace bt::detail::selection

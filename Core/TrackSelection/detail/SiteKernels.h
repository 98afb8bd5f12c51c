#pragma once

// A site is a place where a fit stops: a hit, or a layer that the track crosses without one.

#include "Core/TrackSelection/detail/Course.h"
#include "Core/TrackSelection/detail/Start.h"

namespace bt::detail::selection {

inline constexpr int mostSites = 64;
inline constexpr int mostCrossings = 32;

/// One record for each entry. A hit that cannot be used has x = NaN, on layer 0.
struct PackListedHits {
  static constexpr KernelInfo info{"track_selection", "PackListedHits"};
  Span<const int> rows, layer, module;
  Span<const float> x, y, z, covariance[6];
  DetectorView detector;
  Span<HitRecord> records;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Ints<N> row = items.load(rows);
    Hit<Floats<N>> hit{gather(x, row), gather(y, row), gather(z, row), gather(layer, row), {}, row};
    Floats<N> sum = hit.x + hit.y + hit.z;
    BT_UNROLL
    for (int i = 0; i < 6; ++i) {
      hit.covariance.elements[i] = gather(covariance[i], row);
      sum += hit.covariance.elements[i];
    }
    const auto usable = isFinite(sum) && hit.layer >= 0 && hit.layer < detector.layers.size();
    hit.x = select(usable, hit.x, bitCast<float>(0x7FC00000));
    hit.layer = select(usable, hit.layer, 0);
    hit.module = detector.moduleOf(hit, gather(module, row));
    scatterHit(records, items.index(), hit);
  }
};

/// The sites of each track, from the inside out.
struct SiteView {
  Span<HitRecord> records;     ///< by entry
  Span<int> rejected;          ///< by entry
  Span<int> repeatsLayer;      ///< by entry: an overlap's second hit brings no material
  Span<LayerPoint> crossings;  ///< mostCrossings for each track
  Span<int> sites;             ///< mostSites for each track: an entry, or -1 - the place of a crossing
  Span<int> counts;
};

/// Also chooses the state to start from.
struct ListSites {
  static constexpr KernelInfo info{"track_selection", "ListSites", Lanes::one, 1024};
  ListView lists;
  FitColumns<const float> given;
  BeamView beam;
  DetectorView detector;
  SiteView out;
  FitColumns<float> starts;
  Span<int> cappedCount;

  BT_KERNEL void operator()(int track) const {
    const int first = lists.offsets[track];
    const int hits = min(lists.sizeOf(track), mostSites);
    bool capped = hits < lists.sizeOf(track);
    LayerSet layers;
    for (int entry = first; entry < lists.offsets[track + 1]; ++entry) {
      out.rejected[entry] = entry < first + hits ? 0 : 1;
      out.repeatsLayer[entry] = layers.has(out.records[entry].layer) ? 1 : 0;
      layers.add(out.records[entry].layer);
    }
    out.counts[track] = 0;
    if (hits == 0) {
      return;
    }

    // A search's own fit may have gone astray although its hits are right.
    constexpr float soundChi2PerHit = 6;
    const Start start = given.chi2[track] < soundChi2PerHit * static_cast<float>(hits)
                            ? Start::of(given, track)
                            : Start::from(out.records.slice(first, hits), out.repeatsLayer.slice(first, hits),
                                          detector.field);
    start.store(starts, track);
    const Course course{start.point, beam.lineOf(lists.event[track]), detector};
    const Span<LayerPoint> crossings = out.crossings.slice(track * mostCrossings, mostCrossings);
    const int room = min(mostSites - hits, mostCrossings);
    const LayerPoint lastHit = placeOf(first + hits - 1);
    float paths[mostCrossings]{};
    int found = 0;
    course.forEachCrossing(layers, [&](const LayerPoint& crossing, float path) {
      if (!course.comesBefore(crossing, lastHit)) {
        return;
      }
      if (found == room) {
        capped = true;
        return;
      }
      int place = found++;
      for (; place > 0 && paths[place - 1] > path; --place) {
        paths[place] = paths[place - 1];
        crossings[place] = crossings[place - 1];
      }
      paths[place] = path;
      crossings[place] = crossing;
    });

    const Span<int> sites = out.sites.slice(track * mostSites, mostSites);
    int taken = 0;
    for (int k = 0; k < hits; ++k) {
      for (; taken < found && course.comesBefore(crossings[taken], placeOf(first + k)); ++taken) {
        sites[k + taken] = -1 - (track * mostCrossings + taken);
      }
      sites[k + taken] = first + k;
    }
    out.counts[track] = hits + taken;
    if (capped) {
      fetchAdd(cappedCount[0], 1);
    }
  }

  BT_KERNEL LayerPoint placeOf(int entry) const {
    const HitRecord& hit = out.records[entry];
    return {hit.x, hit.y, hit.z, hit.layer};
  }
};

/// Keys that put tracks with equally many sites side by side. Those with nothing to do get 0.
struct KeyBySites {
  static constexpr KernelInfo info{"track_selection", "KeyBySites"};
  Span<const int> counts, wanted;
  Span<int> keys;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    items.store(keys, select(items.load(wanted) != 0, items.load(counts), 0));
  }
};

}  // namespace bt::detail::selection

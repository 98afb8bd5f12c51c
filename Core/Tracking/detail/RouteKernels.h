#pragma once

// A plan serves a whole region, and each seed meets only some of its layers. A seed's route lists those, so
// that no step of the search is spent on the others.

#include "Core/Tracking/detail/TrackTable.h"
#include "Core/Tracking/detail/Window.h"

namespace bt::detail {

/// Row i of the track table visits the layers from begin[i] up to end[i].
struct RouteView {
  Span<const int> layers;
  Span<int> begin, end;
};

/// The plans of all regions lie end to end. This is the part that a piece of the track table uses.
struct PlanRange {
  int begin, end;
  int longest;  ///< the most layers in one plan
};

/// The rows that a search starts from, for one piece of the track table.
struct StartView {
  TrackView table;
  Span<const int> source;  ///< by row of the track table; empty if that is `table` itself
  int firstTrack;

  template <class Int>
  BT_KERNEL Int rowOf(Int track) const {
    return source.empty() ? track : gather(source, track);
  }
};

/// The path from each start to each layer of the plan, or NaN where it cannot come near. On entry the
/// routes are ranges of the plan.
struct MeasurePlan {
  static constexpr KernelInfo info{"tracking", "MeasurePlan"};
  StartView starts;
  RouteView plan;
  PlanRange range;
  DetectorView detector;
  float sense;
  Span<float> paths;  ///< by position in the range, then item
  int stride;

  /// Where a start meets a layer's surface, and how far in q it may stray from there.
  template <class Real>
  struct Reach {
    Real path{0}, q{0}, margin{0};
  };

  /// As the two sides of a stereo layer do.
  BT_KERNEL static bool shareSurface(const LayerRecord& a, const LayerRecord& b) {
    return a.barrel == b.barrel && a.position == b.position && a.halfThickness == b.halfThickness &&
           a.normalMargin == b.normalMargin;
  }

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    using Int = Ints<N>;
    const Int begin = items.load(plan.begin, starts.firstTrack);
    const Int end = items.load(plan.end, starts.firstTrack);
    TrackState<Real> state = starts.table.states.at(starts.rowOf(items.index() + starts.firstTrack));
    // The stiffest helix that the start allows gets furthest.
    const Real softness = abs(state.point.qOverPt);
    const Real doubt = 2.0F * sqrt(expand(state.covariance)(4, 4));
    state.point.qOverPt -= clamp(state.point.qOverPt, -doubt, doubt);
    const Real secant = sqrt(fma(state.point.cotTheta, state.point.cotTheta, 1.0F));
    // Three times the scattering in a radiation length or so, for each mm of path.
    const Real scattering = 0.03F * softness * secant;

    Reach<Real> reach;
    int reachedLayer = -1;
    for (int position = range.begin; any(end > position); ++position) {
      const int index = plan.layers[position];
      const LayerRecord& layer = detector.layers[index];
      const LayerShape<Real> shape{layer.position,     layer.halfThickness, layer.qMin,
                                   layer.qMax,         layer.varianceRPhi,  layer.varianceQ,
                                   layer.normalMargin, layer.inverseLength};
      const MaskOf<Real> barrel{layer.barrel > 0};
      const auto wanted = begin <= position && end > position && liesAhead(state.point, barrel, shape, sense);
      Real path{bitCast<float>(0x7FC00000)};
      if (any(wanted)) {
        if (reachedLayer < 0 || !shareSurface(layer, detector.layers[reachedLayer])) {
          const Crossing<Real> crossing = crossingOf(state, barrel, shape, detector.field, sense);
          const Footprint<Real> footprint = footprintOf(crossing, shape);
          reach = {select(crossing.reached, sense * crossing.path, path), footprint.q,
                   fma(sqrt(footprint.varianceQ), 5.0F, footprint.depthQ + 5.0F) +
                       scattering * abs(crossing.path) * footprint.perDepth};
          reachedLayer = index;
        }
        const auto near = min(reach.q - shape.qMin, shape.qMax - reach.q) > -reach.margin;
        path = select(wanted && near, reach.path, path);
      }
      items.store(paths, path, (position - range.begin) * stride);
    }
  }
};

/// Lists the layers that have a path, but for those where the start has a hit.
struct ListRoutes {
  static constexpr KernelInfo info{"tracking", "ListRoutes", Lanes::one};
  StartView starts;
  RouteView plan;
  PlanRange range;
  Span<const HitRecord> records;
  Span<float> paths;
  int stride;
  bool backward, byPath;
  Span<int> layers;  ///< room for a whole plan for each item
  Span<int> hasRoute;

  BT_KERNEL bool hasHitOn(Span<const int> hits, int layer) const {
    for (int k = 0; k < hits.size(); ++k) {
      if (records[hits[k]].layer == layer) {
        return true;
      }
    }
    return false;
  }

  BT_KERNEL void operator()(int item) const {
    const int track = starts.firstTrack + item;
    const int first = item * range.longest;
    const auto pathAt = [&](int position) { return paths[(position - range.begin) * stride + item]; };
    int near = first;
    for (int k = 0; k < plan.end[track] - plan.begin[track]; ++k) {
      layers[near] = backward ? plan.end[track] - 1 - k : plan.begin[track] + k;
      near += isFinite(pathAt(layers[near])) ? 1 : 0;
    }

    const int row = starts.rowOf(track);
    const Span<const int> hits =
        starts.table.hits.slice(starts.table.hitBegin[row], starts.table.hitCount[row]);
    const auto bitOf = [](int layer) { return std::uint64_t{1} << (layer & 63); };
    std::uint64_t maybeHit = 0;
    for (int k = 0; near > first && k < hits.size(); ++k) {
      maybeHit |= bitOf(records[hits[k]].layer);
    }
    int end = first;
    for (int k = first; k < near; ++k) {
      const int position = layers[k];
      if (const int layer = plan.layers[position]; (maybeHit & bitOf(layer)) != 0 && hasHitOn(hits, layer)) {
        continue;
      }
      int place = end++;
      for (; byPath && place > first && pathAt(layers[place - 1]) > pathAt(position); --place) {
        layers[place] = layers[place - 1];
      }
      layers[place] = position;
    }
    for (int place = first; place < end; ++place) {
      layers[place] = plan.layers[layers[place]];
    }
    plan.begin[track] = first;
    plan.end[track] = end;
    hasRoute[item] = end > first ? 1 : 0;
  }
};

}  // namespace bt::detail

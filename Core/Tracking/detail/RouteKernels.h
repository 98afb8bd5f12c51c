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
  DetectorView detector;
  float sense;
  Span<float> paths;  ///< by position in the plan, then item
  int stride;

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

    for (int position = 0; any(end > position); ++position) {
      const Int layer{plan.layers[position]};
      const LayerShape<Real> shape = gatherShape(detector.layers, layer);
      const auto barrel = gatherSurface(detector.layers, layer).barrel;
      const auto wanted = begin <= position && end > position && liesAhead(state.point, barrel, shape, sense);
      Real path{bitCast<float>(0x7FC00000)};
      if (any(wanted)) {
        const Crossing<Real> crossing = crossingOf(state, barrel, shape, detector.field, sense);
        const Footprint<Real> footprint = footprintOf(crossing, shape);
        const Real margin = fma(sqrt(footprint.varianceQ), 5.0F, footprint.depthQ + 5.0F) +
                            scattering * abs(crossing.path) * footprint.perDepth;
        const auto near = crossing.reached && footprint.insideBy(shape.qMin, shape.qMax) > -margin;
        path = select(wanted && near, sense * crossing.path, path);
      }
      items.store(paths, path, position * stride);
    }
  }
};

/// Lists the layers that have a path, but for those where the start has a hit.
struct ListRoutes {
  static constexpr KernelInfo info{"tracking", "ListRoutes", Lanes::one};
  StartView starts;
  RouteView plan;
  Span<const HitRecord> records;
  Span<float> paths;
  int stride;
  bool backward, byPath;
  Span<int> layers;  ///< room for a whole plan for each item
  Span<int> hasRoute;

  BT_KERNEL bool startsOn(int row, int layer) const {
    const Span<int> hits = starts.table.hits.slice(starts.table.hitBegin[row], starts.table.hitCount[row]);
    bool found = false;
    for (int k = 0; k < hits.size(); ++k) {
      found = found || records[hits[k]].layer == layer;
    }
    return found;
  }

  BT_KERNEL void operator()(int item) const {
    const int track = starts.firstTrack + item;
    const int first = item * plan.layers.size();
    const auto pathAt = [&](int position) { return paths[position * stride + item]; };
    int end = first;
    for (int k = 0; k < plan.end[track] - plan.begin[track]; ++k) {
      const int position = backward ? plan.end[track] - 1 - k : plan.begin[track] + k;
      if (!isFinite(pathAt(position)) || startsOn(starts.rowOf(track), plan.layers[position])) {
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

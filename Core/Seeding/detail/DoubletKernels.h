#pragma once

// Pairs of points on the two outer layers of a combination, where hits are fewest and point best at the beam.

#include "Core/Seeding/detail/Circles.h"

namespace bt::detail {

struct alignas(16) DoubletWindow {
  int firstRow, rows, etaBegin, etaEnd;
};

/// No less than asin(x), for x from 0 to 1.
template <class Real>
BT_KERNEL Real asinBound(Real x) {
  return x * fma(square(x), fma(square(x), Real{0.405F}, Real{1.0F / 6}), Real{1});
}

/// For each outer point, a window on each layer that may come before it, and the number of points in them.
struct FindDoubletWindows {
  static constexpr KernelInfo info{"seeding", "FindDoubletWindows", Lanes::floats, 1024};
  PointsView view;
  Span<const NodeRecord> nodes;
  SeedCuts cuts;
  int firstPoint;
  Span<DoubletWindow> windows;  ///< by child, then by item
  Span<int> counts;
  Span<int> counters;

  template <class Real>
  BT_KERNEL auto window(MaskOf<Real> wanted, const Point<Real>& outer, Real phi, Real beamZ, Real beamOffset,
                        const Quad<Real>& bounds, const StationGrid<Real>& grid) const {
    const Real sine = min(0.5F * cuts.maxCurvature * outer.r, 1.0F);
    const Real nearest = max(bounds.a - beamOffset, 1.0F);
    // In r and z, a track that curls or passes beside the beam is not quite straight.
    const Real crooked = fma(Real{0.3F}, square(sine), 0.5F * square(min(cuts.maxD0 / nearest, 1.0F)));
    const Real z0Low = beamZ - cuts.maxZ0;
    const Real z0High = beamZ + cuts.maxZ0;

    // Between which radii lines from the region to the point are within the layer's range of z.
    const auto beyond = outer.z > z0High || outer.z < z0Low;
    const auto fraction = [&](Real z, Real z0) { return (z - z0) / (outer.z - z0); };
    const Real one = fraction(bounds.c, z0Low);
    const Real two = fraction(bounds.c, z0High);
    const Real three = fraction(bounds.d, z0Low);
    const Real four = fraction(bounds.d, z0High);
    const Real least = select(beyond, min(min(one, two), min(three, four)), 0.0F);
    const Real most = select(beyond, max(max(one, two), max(three, four)), 1.0F);
    const Real rLow = max(nearest, 0.98F * least * outer.r);
    const Real rHigh = min(min(bounds.b + beamOffset, outer.r), most * outer.r * (1.02F + crooked));

    const Real zOverR = outer.z / outer.r;
    const Real longLever = 1.0F / rLow - 1.0F / outer.r;
    const Real shortLever = 1.0F / rHigh - 1.0F / outer.r;
    const Real errors = 4.0F * sqrt(outer.varianceZ + grid.varianceZ) + 2.0F * abs(outer.slide) * sine;
    const Real margin = fma(abs(zOverR), fma(crooked, longLever * rLow, Real{0.005F}), errors / rLow);
    const Real reach = asinBound(sine) - asinBound(sine * rLow / outer.r) +
                       asinBound(min(cuts.maxD0 / rLow, 1.0F)) - cuts.maxD0 / max(outer.r, cuts.maxD0) +
                       4.0F * sqrt(outer.varianceU + grid.varianceU) / rLow;
    return grid.box(wanted && rLow <= rHigh, phi - reach, phi + reach,
                    zOverR + min(z0Low * longLever, z0Low * shortLever) - margin,
                    zOverR + max(z0High * longLever, z0High * shortLever) + margin);
  }

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    using Int = Ints<N>;
    const Int index = items.index() + firstPoint;
    const Point<Real> outer = gatherPoint(view.points, index);
    const Quad<Real> label = gatherQuad(view.points, index, 2);
    const Quad<Real> event = gatherQuad(view.events, bitCast<int>(label.b), 0);
    const Real beamZ = gatherQuad(view.events, bitCast<int>(label.b), 1).c;
    const Quad<Real> root = gatherQuad(nodes, bitCast<int>(label.c), 0);
    const auto inRange = abs(outer.z - beamZ) < fma(outer.r, Real{1.1F * cuts.maxCotTheta}, Real{cuts.maxZ0});
    Int count{0};
    for (int child = 0; any(bitCast<int>(root.c) > child); ++child) {
      const auto exists = bitCast<int>(root.c) > child;
      const Int station =
          bitCast<int>(gatherQuad(nodes, select(exists, bitCast<int>(root.b) + child, 0), 0).a);
      const StationGrid<Real> grid{event, view.stations, station};
      const CellBox<Int> box = window<Real>(exists && inRange, outer, label.a, beamZ, event.d,
                                            gatherQuad(view.stations, station, 0), grid);
      for (int row = 0; any(box.rows > row); ++row) {
        const Int start = grid.rowStart(box.firstRow + row);
        const Int inRow =
            gather(view.cellOffsets, start + box.etaEnd) - gather(view.cellOffsets, start + box.etaBegin);
        count += select(box.rows > row, inRow, 0);
      }
      scatterQuad(windows, items.index() + child * counts.size(), 0,
                  Quad<Real>{bitCast<float>(box.firstRow), bitCast<float>(box.rows),
                             bitCast<float>(box.etaBegin), bitCast<float>(box.etaEnd)});
    }
    items.store(counts, min(count, cuts.maxWindowHits));
    items.count(counters[cappedWindowCount], count > cuts.maxWindowHits);
  }
};

struct ListDoublets {
  static constexpr KernelInfo info{"seeding", "ListDoublets", Lanes::one, 1024};
  PointsView view;
  Span<const NodeRecord> nodes;
  int firstPoint;
  Span<const DoubletWindow> windows;
  Span<const int> offsets;
  Span<Stub> stubs;

  BT_KERNEL void operator()(int item) const {
    const int outer = firstPoint + item;
    const NodeRecord root = nodes[view.points[outer].station];
    const Quad<float> event = gatherQuad(view.events, view.points[outer].event, 0);
    const int last = offsets[item + 1];
    int place = offsets[item];
    for (int child = 0; child < root.children && place < last; ++child) {
      const int node = root.firstChild + child;
      const StationGrid<float> grid{event, view.stations, nodes[node].station};
      const DoubletWindow window = windows[item + child * (offsets.size() - 1)];
      for (int row = 0; row < window.rows; ++row) {
        const int start = grid.rowStart(window.firstRow + row);
        const int begin = view.cellOffsets[start + window.etaBegin];
        const int end = min(view.cellOffsets[start + window.etaEnd], begin + last - place);
        for (int inner = begin; inner < end; ++inner) {
          stubs[place++] = {{outer, inner, -1, -1}, 0, node, {}};
        }
      }
    }
  }
};

/// Flags the pairs that a track from the region can join.
struct TestDoublets {
  static constexpr KernelInfo info{"seeding", "TestDoublets", Lanes::floats, 8192, 2};
  PointsView view;
  SeedCuts cuts;
  Span<const Stub> stubs;
  Span<int> flags;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    const Quad<Real> pair = gatherQuad(stubs, items.index(), 0);
    const Point<Real> outer = gatherPoint(view.points, bitCast<int>(pair.a));
    const Point<Real> inner = gatherPoint(view.points, bitCast<int>(pair.b));
    const Ints<N> event = bitCast<int>(gatherQuad(view.points, bitCast<int>(pair.a), 2).b);
    const Chord<Real> chord{inner, outer};
    const Real curvature = curvatureFromBeam(inner, outer, chord);
    const Real freedom = 2.0F * cuts.maxD0 / (inner.r * outer.r);
    const Real blur = 6.0F * sqrt(inner.varianceU + outer.varianceU) * chord.inverse / inner.r;
    const auto stiff = abs(curvature) < cuts.maxCurvature + freedom + blur;

    const Real likely = clamp(curvature, -cuts.maxCurvature, cuts.maxCurvature);
    const Real inverseArc = 1.0F / arcOver(chord.length, likely);
    const Real cotTheta = (outer.z - inner.z) * inverseArc;
    const Real toBeam = arcOver(inner.r, likely);
    const Real z0 = fma(-cotTheta, toBeam, inner.z) - gatherQuad(view.events, event, 1).c;
    const Real secantSquared = fma(cotTheta, cotTheta, Real{1});
    const Real slid = 0.5F * likely * dot(outer.slide, outer.r, -inner.slide, inner.r);
    const Real varianceCot = dot(inner.varianceZ + outer.varianceZ + square(slid), square(inverseArc),
                                 inner.scattering * secantSquared, kinkScale(likely, secantSquared, cuts));
    const auto pointing = abs(z0) < fma(3.0F * outer.r, sqrt(varianceCot), Real{cuts.maxZ0});
    constexpr float shortestStep = 1;  // mm
    items.store(flags, oneIf<Ints<N>>(outer.r > inner.r + shortestStep && stiff && pointing &&
                                      abs(cotTheta) < cuts.maxCotTheta));
  }
};

}  // namespace bt::detail

#pragma once

// Stubs grow inwards, a point at a time.

#include "Core/Seeding/detail/Extension.h"
#include "Core/Tracking/RunGroup.h"

namespace bt::detail {

/// A doublet goes on with up to so many third points; a triplet takes its best fourth.
inline constexpr int mostBranches = 3;

/// The pairs of one outermost point share so many windows of maxWindowHits, which bounds its work in a jet.
inline constexpr int windowsPerPoint = 32;

/// The pairs that each outermost point of a piece has.
struct PairCounts {
  int firstPoint;
  Span<const int> counts;
};

/// Finds each stub's best next points, on all layers that may come next.
struct ExtendStubs {
  static constexpr KernelInfo info{"seeding", "ExtendStubs", Lanes::floats, 1024, 2};
  PointsView view;
  Span<const NodeRecord> nodes;
  SeedCuts cuts;
  PairCounts pairs;
  int size;  ///< points in each stub
  Span<const Stub> stubs;
  Span<const int> chosen;  ///< the stubs to extend; empty for all
  Span<int> counts;        ///< of the stubs that each becomes
  Span<int> nextPoints;    ///< by rank, then by item; -1 for a stub that is complete as it is
  Span<float> nextCosts;
  Span<int> counters;

  template <class Real>
  struct Ranking {
    IntOf<Real> points[mostBranches];
    Real costs[mostBranches];
    IntOf<Real> found{0};

    BT_KERNEL Ranking() {
      BT_UNROLL
      for (int rank = 0; rank < mostBranches; ++rank) {
        points[rank] = IntOf<Real>{-1};
        costs[rank] = Real{1e30F};
      }
    }

    BT_KERNEL void offer(MaskOf<Real> passes, IntOf<Real> point, Real cost) {
      passes = passes && abs(cost) < 1e30F;
      found += oneIf<IntOf<Real>>(passes);
      BT_UNROLL
      for (int rank = 0; rank < mostBranches; ++rank) {
        const auto better = passes && cost < costs[rank];
        const IntOf<Real> oldPoint = points[rank];
        const Real oldCost = costs[rank];
        points[rank] = select(better, point, oldPoint);
        costs[rank] = select(better, cost, oldCost);
        point = select(better, oldPoint, point);
        cost = select(better, oldCost, cost);
      }
    }
  };

  /// `allowed` counts down the points that may still be tried, and ends below 0 if there were more.
  template <class Real, class Int>
  BT_KERNEL void scan(const Extension<Real>& extension, const StationGrid<Real>& grid,
                      const ExtensionWindow<Real>& window, Int& allowed, Ranking<Real>& ranking) const {
    const CellBox<Int>& box = window.box;
    for (int firstRow = 0; any(box.rows > firstRow); firstRow += RunGroup<Int>::runs) {
      RunGroup<Int> group;
      BT_UNROLL
      for (int run = 0; run < group.runs; ++run) {
        Int begin{0};
        Int inRow{0};
        if (run < 2 || any(box.rows > firstRow + 2)) {
          const Int start = grid.rowStart(box.firstRow + (firstRow + run));
          begin = gather(view.cellOffsets, start + box.etaBegin);
          inRow = select(box.rows > firstRow + run, gather(view.cellOffsets, start + box.etaEnd) - begin, 0);
        }
        group.set(run, begin, min(inRow, max(allowed, 0)));
        allowed = max(allowed - inRow, -1);
      }
      group.forEachSieved(
          view.points, [&](const Quad<Real>& place) { return extension.mayPass(window, place); },
          [&](MaskOf<Real> exists, Int point) {
            const auto verdict = extension.test(gatherPoint(view.points, point));
            ranking.offer(exists && verdict.passes, point, verdict.chi2 + log(verdict.variances));
          });
    }
  }

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    using Int = Ints<N>;
    const Int stub = chosen.empty() ? items.index() : items.load(chosen);
    const Quad<Real> points = gatherQuad(stubs, stub, 0);
    const Quad<Real> node = gatherQuad(nodes, bitCast<int>(gatherQuad(stubs, stub, 1).b), 0);
    const Int inner = bitCast<int>(size == 2 ? points.b : points.c);
    Extension<Real> extension{gatherPoint(view.points, inner),
                              gatherPoint(view.points, bitCast<int>(size == 2 ? points.a : points.b)), cuts};
    if (size > 2) {
      extension.addOutermost(gatherPoint(view.points, bitCast<int>(points.a)));
    }
    extension.aim();
    const Quad<Real> label = gatherQuad(view.points, inner, 2);
    const Quad<Real> event = gatherQuad(view.events, bitCast<int>(label.b), 0);

    Ranking<Real> ranking;
    const Real siblings = convert<float>(gather(pairs.counts, bitCast<int>(points.a) - pairs.firstPoint));
    const Real share = min(float{windowsPerPoint} / siblings, 1.0F);
    Int allowed = convert<int>(share * static_cast<float>(cuts.maxWindowHits));
    for (int child = 0; any(bitCast<int>(node.c) > child); ++child) {
      const auto exists = bitCast<int>(node.c) > child;
      const Int station =
          bitCast<int>(gatherQuad(nodes, select(exists, bitCast<int>(node.b) + child, 0), 0).a);
      const StationGrid<Real> grid{event, view.stations, station};
      scan(extension, grid,
           extension.window(exists, label.a, event.d, gatherQuad(view.stations, station, 0), grid), allowed,
           ranking);
    }

    const Int count = max(min(ranking.found, size == 2 ? mostBranches : 1), bitCast<int>(node.d));
    items.store(counts, count);
    if (any(count > 0)) {
      BT_UNROLL
      for (int rank = 0; rank < mostBranches; ++rank) {
        items.store(nextPoints, ranking.points[rank], rank * counts.size());
        items.store(nextCosts, ranking.costs[rank], rank * counts.size());
      }
    }
    items.count(counters[cappedWindowCount], allowed < 0);
    if (size == 2) {
      items.count(counters[cappedBranchCount], ranking.found > mostBranches);
    }
  }
};

struct BranchStubs {
  static constexpr KernelInfo info{"seeding", "BranchStubs", Lanes::one};
  Span<const PointRecord> points;
  Span<const NodeRecord> nodes;
  int size;
  Span<const Stub> stubs;
  Span<const int> chosen, offsets, nextPoints;
  Span<const float> nextCosts;
  Span<Stub> longer;

  BT_KERNEL void operator()(int item) const {
    for (int rank = 0; rank < offsets[item + 1] - offsets[item]; ++rank) {
      Stub stub = stubs[chosen.empty() ? item : chosen[item]];
      const int slot = item + rank * (offsets.size() - 1);
      const int point = nextPoints[slot];
      if (point >= 0) {
        stub.points[size] = point;
        stub.cost += nextCosts[slot];
        stub.node = nodes[stub.node].firstChild;
        while (nodes[stub.node].station != points[point].station) {
          ++stub.node;
        }
      }
      longer[offsets[item] + rank] = stub;
    }
  }
};

}  // namespace bt::detail

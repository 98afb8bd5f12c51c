#pragma once

// The walk through the hits of a window.

#include "Core/Tracking/RunGroup.h"
#include "Core/Tracking/detail/HitKernels.h"
#include "Core/Tracking/detail/Window.h"

namespace bt::detail {

/// The cells of a window, as runs of consecutive hit records: one run for each row in q, or two across the
/// seam in phi.
template <class Int>
struct WindowRuns {
  BT_KERNEL bool anyHas(int run) const { return any(count > run); }

  /// A run that would take a lane past its allowance is left out whole, since the order within a cell varies.
  BT_KERNEL RunGroup<Int> groupFrom(int firstRun, Span<const int> cellOffsets) {
    const auto wraps = end > phiBins;
    RunGroup<Int> group;
    BT_UNROLL
    for (int k = 0; k < group.runs; ++k) {
      const int run = firstRun + k;
      Int first{0};
      Int size{0};
      if (k < 2 || anyHas(firstRun + 2)) {
        const Int row = firstCell + select(wraps, Int{run / 2}, Int{run}) * phiBins;
        const Int pastSeam = k % 2 == 1 ? select(wraps, phiBins, 0) : Int{0};
        first = gather(cellOffsets, select(count > run, row + max(begin - pastSeam, 0), 0));
        size = gather(cellOffsets, select(count > run, row + min(end - pastSeam, phiBins), 0)) - first;
      }
      const Int taken = select(size <= allowed, size, 0);
      crowded = crowded | (size - taken);
      allowed -= taken;
      group.set(k, first, taken);
    }
    return group;
  }

  Int phiBins, firstCell, begin, end, count;
  Int allowed;  ///< hits that may still be tried
  Int crowded;  ///< not 0 once a run has been left out
};

template <class Real>
BT_KERNEL WindowRuns<IntOf<Real>> runsOf(const LayerGrid<Real>& grid, const LayerShape<Real>& shape,
                                         const Window<Real>& window, MaskOf<Real> wanted, int mostHits) {
  using Int = IntOf<Real>;
  const Int firstRow = grid.qBin(window.q - window.halfQ, shape);
  const Int rows = grid.qBin(window.q + window.halfQ, shape) - firstRow + 1;
  const Int firstBin = grid.phiBin(window.phi - window.halfPhi);
  const Int begin = grid.wrap(firstBin);
  const Int end = begin + min(grid.phiBin(window.phi + window.halfPhi) - firstBin + 1, grid.phiBins);
  const Int count = select(wanted, select(end > grid.phiBins, rows + rows, rows), 0);
  return {grid.phiBins, grid.rowStart(firstRow), begin, end, count, Int{mostHits}, Int{0}};
}

/// Whether the hit lies in the window at its own depth. That is far cheaper than its chi2, and needs only its
/// position.
template <class Real>
BT_KERNEL MaskOf<Real> liesNear(const Crossing<Real>& crossing, const Window<Real>& window,
                                const Quad<Real>& hit) {
  const HelixPoint<Real> point = atDepthOf(crossing, hit.a, hit.b, hit.c).point;
  const Real x = hit.a - point.x;
  const Real y = hit.b - point.y;
  const Real z = hit.c - point.z;
  return square(dot(hit.a, y, -hit.b, x)) <= square(window.reachRPhi) * dot(hit.a, hit.a, hit.b, hit.b) &&
         dot(x, x, y, y, z, z) <= dot(window.reachRPhi, window.reachRPhi, window.reachQ, window.reachQ);
}

/// Calls visit(exists, record) for the hits of the runs that lie near the track.
template <class Real, class Visit>
BT_KERNEL void scanHits(const HitIndexView& index, const Crossing<Real>& crossing, const Window<Real>& window,
                        WindowRuns<IntOf<Real>>& runs, Visit visit) {
  const auto sieve = [&](const Quad<Real>& hit) { return liesNear(crossing, window, hit); };
  for (int run = 0; runs.anyHas(run); run += RunGroup<int>::runs) {
    runs.groupFrom(run, index.cellOffsets).forEachSieved(index.records, sieve, visit);
  }
}

/// Hits for each mm^2 of the layer, averaged over phi and over the window's rows. A single row would not do:
/// the hits of long strips lie at their middles.
template <class Real>
BT_KERNEL Real densityAt(const HitIndexView& index, const LayerGrid<Real>& grid,
                         const LayerShape<Real>& shape, const Window<Real>& window, Real inverseRadius) {
  const IntOf<Real> first = grid.qBin(window.q - window.halfQ, shape);
  const IntOf<Real> end = grid.qBin(window.q + window.halfQ, shape) + 1;
  const IntOf<Real> hits =
      gather(index.cellOffsets, grid.rowStart(end)) - gather(index.cellOffsets, grid.rowStart(first));
  return convert<float>(max(hits, 1)) * grid.qBins * shape.inverseLength * inverseRadius *
         (0.5F / pi<float>) / convert<float>(end - first);
}

/// Against chance, a hit is worth -2 ln(2 pi sqrt(det S) density) - chi2, where S is the residual's
/// covariance. This is by how much the first term falls short of the 10 that scorers give. `density` is in u
/// and z.
template <class Real>
BT_KERNEL Real chancePenalty(Real determinant, Real density) {
  constexpr float usualWorth = 10;
  return usualWorth + log(clamp(determinant * square(2 * pi<float> * density), 1e-8F, 1e8F));
}

}  // namespace bt::detail

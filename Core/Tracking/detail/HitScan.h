#pragma once

// The walk through the hits of a window.

#include "Core/Tracking/detail/HitKernels.h"
#include "Core/Tracking/detail/Window.h"

namespace bt::detail {

/// The cells of a window, as runs of consecutive hit records: one run for each row in q, or two across the
/// seam in phi.
template <class Real>
class WindowRuns {
public:
  using Int = IntOf<Real>;

  struct Run {
    Int begin, size;
  };

  BT_KERNEL WindowRuns(const LayerGrid<Real>& grid, const LayerShape<Real>& shape, const Window<Real>& window,
                       MaskOf<Real> wanted)
      : phiBins_{grid.phiBins} {
    const Int firstRow = grid.qBin(window.q - window.halfQ, shape);
    const Int rows = grid.qBin(window.q + window.halfQ, shape) - firstRow + 1;
    const Int firstBin = grid.phiBin(window.phi - window.halfPhi);
    firstCell_ = grid.rowStart(firstRow);
    begin_ = grid.wrap(firstBin);
    end_ = begin_ + min(grid.phiBin(window.phi + window.halfPhi) - firstBin + 1, phiBins_);
    count_ = select(wanted, select(end_ > phiBins_, rows + rows, rows), 0);
  }

  BT_KERNEL bool anyHas(int run) const { return any(count_ > run); }

  /// Empty in lanes that have fewer runs.
  BT_KERNEL Run at(int run, Span<const int> cellOffsets) const {
    const auto wraps = end_ > phiBins_;
    const Int row = firstCell_ + select(wraps, Int{run / 2}, Int{run}) * phiBins_;
    const Int pastSeam = run % 2 == 1 ? select(wraps, phiBins_, 0) : Int{0};
    const auto exists = count_ > run;
    const Int begin = gather(cellOffsets, select(exists, row + max(begin_ - pastSeam, 0), 0));
    const Int end = gather(cellOffsets, select(exists, row + min(end_ - pastSeam, phiBins_), 0));
    return {begin, end - begin};
  }

private:
  Int phiBins_, firstCell_, begin_, end_, count_;
};

/// Hits for each mm^2 of the layer, averaged over phi.
template <class Real>
BT_KERNEL Real densityAt(const HitIndexView& index, const LayerGrid<Real>& grid,
                         const LayerShape<Real>& shape, const Footprint<Real>& footprint) {
  const IntOf<Real> first = grid.rowStart(grid.qBin(footprint.q, shape));
  const IntOf<Real> hits = gather(index.cellOffsets, first + grid.phiBins) - gather(index.cellOffsets, first);
  return convert<float>(max(hits, 1) * grid.qBins) * shape.inverseLength * footprint.inverseRadius *
         (0.5F / pi<float>);
}

/// Against chance, a hit is worth -2 ln(2 pi sqrt(det S) density) - chi2, where S is the residual's
/// covariance. This is by how much the first term falls short of the 10 that scorers give. `density` is in u
/// and z.
template <class Real>
BT_KERNEL Real chancePenalty(const Encounter<Real>& encounter, Real density) {
  constexpr float usualWorth = 10;
  const auto sum = [&](int i, int j) {
    return encounter.covariance(i, j) + encounter.residual.covariance(i, j);
  };
  const Real determinant = dot(sum(0, 0), sum(1, 1), -sum(1, 0), sum(1, 0));
  return usualWorth + log(clamp(determinant * square(2 * pi<float> * density), 1e-8F, 1e8F));
}

/// Each lane's hits of lowest chi2, in rising order. Ties go to the lower row, so the order in which hits are
/// offered does not matter.
template <class Real>
struct BestHits {
  using Int = IntOf<Real>;

  BT_KERNEL explicit BestHits(int wanted) : capacity{wanted} {}

  BT_KERNEL void offer(MaskOf<Real> accepted, Real newChi2, Int newRow, Int newRecord) {
    constexpr float never = 3e38F;
    count = min(count + oneIf<Int>(accepted), capacity);
    if (any(count > depth)) {
      chi2[depth] = never;
      row[depth] = 0;
      record[depth++] = 0;
    }
    newChi2 = select(accepted, newChi2, never);
    for (int k = 0; k < depth; ++k) {
      const auto better = newChi2 < chi2[k] || (newChi2 == chi2[k] && newRow < row[k]);
      exchangeWhere(better, newChi2, chi2[k]);
      exchangeWhere(better, newRow, row[k]);
      exchangeWhere(better, newRecord, record[k]);
    }
  }

  template <class L>
  BT_KERNEL static void exchangeWhere(MaskOf<Real> mask, L& a, L& b) {
    const L oldA = a;
    a = select(mask, b, a);
    b = select(mask, oldA, b);
  }

  int capacity;
  int depth = 0;  ///< the largest count of any lane
  Int count{0};
  Real chi2[maxCandidatesPerSeed];
  Int row[maxCandidatesPerSeed];
  Int record[maxCandidatesPerSeed];
};

/// Calls visit(exists, record) for the hits of the window's cells. Runs are walked in pairs, end to end,
/// which evens out the work of the lanes. A pair that would take a lane past `mostHits` is left out whole,
/// since the order within a cell varies; the result marks those lanes.
template <class Real, class Visit>
BT_KERNEL MaskOf<Real> scanHits(const HitIndexView& index, const WindowRuns<Real>& runs, int mostHits,
                                Visit visit) {
  using Int = IntOf<Real>;
  Int allowed{mostHits};
  MaskOf<Real> crowded{false};
  for (int run = 0; runs.anyHas(run); run += 2) {
    const auto first = runs.at(run, index.cellOffsets);
    const auto second = runs.at(run + 1, index.cellOffsets);
    const auto fits = first.size + second.size <= allowed;
    const Int size = select(fits, first.size + second.size, 0);
    allowed = allowed - size;
    crowded = crowded || !fits;
    const auto recordAt = [&](int k) {
      return select(size > k, select(first.size > k, first.begin, second.begin - first.size) + k, 0);
    };
    Int next = recordAt(0);
    for (int k = 0; any(size > k); ++k) {
      const Int record = next;
      next = recordAt(k + 1);
      prefetch(index.records, next);
      visit(size > k, record);
    }
  }
  return crowded;
}

}  // namespace bt::detail

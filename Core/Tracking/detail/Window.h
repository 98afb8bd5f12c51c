#pragma once

// Where a candidate meets a layer, and which hits there are compatible with it.

#include "Core/Tracking/IterationConfig.h"
#include "Core/Tracking/detail/HitKernels.h"
#include "Core/Tracking/detail/Kalman.h"

namespace bt::detail {

struct alignas(16) WindowRecord {
  float minPhi, maxPhi, minQ, maxQ;
};

/// A candidate on the middle surface of a layer.
template <class Real>
struct Crossing {
  HelixPoint<Real> point;
  SymMatrix<Real, 2> covariance;  ///< of u and z
  Real curvature, path;
  MaskOf<Real> barrel;
  MaskOf<Real> reached;  ///< on the way out
};

template <class Real>
BT_KERNEL Crossing<Real> crossingOf(const TrackState<Real>& state, MaskOf<Real> barrel,
                                    const LayerShape<Real>& shape, const FieldView& field) {
  HelixPoint<Real> point = state.point;
  const Real bending = bendingAt(point, field);
  const Real curvature = bending * point.qOverPt;
  Real path{0};
  if (any(barrel)) {
    path = pathToCylinder(point, curvature, shape.position);
  }
  if (!all(barrel)) {
    path = select(barrel, path, pathToDisc(point, shape.position));
  }
  // Inside a thick layer the middle may lie behind the track, with hits still ahead.
  const Real outer = shape.position + shape.halfThickness;
  const MaskOf<Real> within = (barrel && point.radiusSquared() < square(outer)) ||
                              (!barrel && abs(point.z - shape.position) < shape.halfThickness);
  const MaskOf<Real> ahead = (within || (!barrel && path > 0.0F)) && abs(curvature * path) < largestTurn;

  const auto carried = advance(point, bending, path) * state.covariance.unitLower();
  const SymMatrix<Real, 5> full = weightedSquare(carried, state.covariance.weights());
  return {point,  {{full(0, 0), full(1, 0), full(1, 1)}},       curvature, path,
          barrel, ahead && point.along(point.x, point.y) > 0.0F};
}

template <class Real>
struct Window {
  Real phi, q;
  Real halfPhi, halfQ;
  Real reachQ;  ///< how far in q the track itself may be, whatever the hits' resolution
  MaskOf<Real> capped;
};

/// The box around every hit that could pass the chi2 cut, held within the layer's bounds.
template <class Real>
BT_KERNEL Window<Real> windowOf(const Crossing<Real>& crossing, const LayerShape<Real>& shape,
                                const Quad<Real>& bounds, float chi2Cut) {
  const HelixPoint<Real>& point = crossing.point;
  const MaskOf<Real> barrel = crossing.barrel;
  const Real radius = sqrt(point.radiusSquared());
  const Real inverseRadius = 1.0F / radius;
  const Real radial = point.along(point.x, point.y) * inverseRadius;
  const Real azimuthal = -point.across(point.x, point.y) * inverseRadius;

  // How r phi and q change along the track, per unit of depth into the layer.
  const Real perDepth = 1.0F / select(barrel, radial, point.cotTheta);
  const Real slopeRPhi = azimuthal * perDepth;
  const Real slopeQ = select(barrel, point.cotTheta, radial) * perDepth;
  const Matrix<Real, 2, 2> toSurface{{select(barrel, perDepth, radial), select(barrel, Real{0}, -slopeRPhi),
                                      select(barrel, slopeQ * azimuthal, -azimuthal),
                                      select(barrel, Real{1}, -slopeQ)}};
  const SymMatrix<Real, 2> spread = similarity(toSurface, crossing.covariance);

  const Real depthQ = shape.normalMargin * abs(slopeQ);
  const Real halfRPhi =
      fma(shape.normalMargin, abs(slopeRPhi), sqrt(chi2Cut * (spread(0, 0) + shape.varianceRPhi)));
  const Real halfPhi = halfRPhi * inverseRadius;
  const Real halfQ = depthQ + sqrt(chi2Cut * (spread(1, 1) + shape.varianceQ));
  return {atan2(point.y, point.x),
          select(barrel, point.z, radius),
          clamp(halfPhi, bounds.a, bounds.b),
          clamp(halfQ, bounds.c, bounds.d),
          fma(sqrt(spread(1, 1)), 3.0F, depthQ),
          halfPhi > bounds.b || halfQ > bounds.d};
}

/// The chi2 of a hit. Layers are thick, so the track first goes on to the hit's own surface, to second order.
template <class Real>
BT_KERNEL Real chi2Of(const Crossing<Real>& crossing, const Hit<Real>& hit) {
  HelixPoint<Real> point = crossing.point;
  const Real depth =
      select(crossing.barrel, dot(hit.x, hit.x - point.x, hit.y, hit.y - point.y), hit.z - point.z);
  const Real path = depth / select(crossing.barrel, point.along(hit.x, hit.y), point.cotTheta);
  const Real turn = crossing.curvature * path;
  const Real halfTurn = 0.5F * turn;
  point.x = fma(path, fma(-halfTurn, point.sinPhi, point.cosPhi), point.x);
  point.y = fma(path, fma(halfTurn, point.cosPhi, point.sinPhi), point.y);
  point.z = fma(path, point.cotTheta, point.z);
  point.turn(fma(-turn, halfTurn, 1.0F), turn);

  return chi2Of(residualOf(point, hit), crossing.covariance);
}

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

/// Offers every hit of the window's cells that passes the cut. Runs are walked in pairs, end to end, which
/// evens out the work of the lanes.
template <class Real>
BT_KERNEL void collectHits(const HitIndexView& index, const WindowRuns<Real>& runs,
                           const Crossing<Real>& crossing, float chi2Cut, IntOf<Real> seed,
                           BestHits<Real>& best) {
  using Int = IntOf<Real>;
  for (int run = 0; runs.anyHas(run); run += 2) {
    const auto first = runs.at(run, index.cellOffsets);
    const auto second = runs.at(run + 1, index.cellOffsets);
    const Int size = first.size + second.size;
    const auto recordAt = [&](int k) {
      return select(size > k, select(first.size > k, first.begin, second.begin - first.size) + k, 0);
    };
    Int next = recordAt(0);
    for (int k = 0; any(size > k); ++k) {
      const auto exists = size > k;
      const Int record = next;
      next = recordAt(k + 1);
      prefetch(index.records, next);
      const Hit<Real> hit = gatherHit(index.records, record);
      const Real chi2 = chi2Of(crossing, hit);
      auto accepted = exists && chi2 < chi2Cut && chi2 >= 0.0F;
      if (!index.users.empty()) {
        const Int user = gather(index.users, record);
        accepted = accepted && (user == 0 || user == seed + 1);
      }
      if (any(accepted)) {
        best.offer(accepted, chi2, hit.row, record);
      }
    }
  }
}

}  // namespace bt::detail

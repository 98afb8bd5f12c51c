#pragma once

// From the kept rows of a track table to a product.

#include "Core/Tracking/detail/SeedKernels.h"

namespace bt::detail {

/// The plain covariance. Its variances are raised by more than its rounding errors can take away, so it
/// stays positive definite however strong the correlations.
template <class Real>
BT_KERNEL SymMatrix<Real, 5> expandForStorage(const Ldl<Real, 5>& factors) {
  SymMatrix<Real, 5> covariance = expand(factors);
  BT_UNROLL
  for (int i = 0; i < 5; ++i) {
    covariance(i, i) *= 1.000002F;
  }
  return covariance;
}

/// For each input row: whether it has a kept row in the table, and that row's number of hits.
struct MarkKept {
  static constexpr KernelInfo info{"tracking", "MarkKept", Lanes::one};
  TrackView table;
  Span<const int> rowOfInput;  ///< empty if the order is the same; past the table's end for none
  Span<int> kept, hitCount;

  BT_KERNEL void operator()(int input) const {
    const int row = rowOfInput.empty() ? input : rowOfInput[input];
    const bool wanted = row < table.keep.size() && table.keep[row] != 0;
    kept[input] = wanted ? 1 : 0;
    hitCount[input] = wanted ? table.hitCount[row] : 0;
  }
};

/// values[i] = from[where[i]].
struct PickAt {
  static constexpr KernelInfo info{"tracking", "PickAt", Lanes::one};
  Span<const int> from, where;
  Span<int> values;

  BT_KERNEL void operator()(int item) const { values[item] = from[where[item]]; }
};

/// Also notes where each kept row goes, and where its hits end.
struct WriteHitLists {
  static constexpr KernelInfo info{"tracking", "WriteHitLists", Lanes::one, 2048};
  TrackView table;
  Span<const int> outputOfInput, firstHitOfInput;
  Span<const int> hitOfRecord;  ///< empty if the order is the same
  Span<const int> hitOffsets;   ///< by event
  Span<int> rowOfOutput, listOffsets, listHits;

  BT_KERNEL void operator()(int row) const {
    if (table.keep[row] == 0) {
      return;
    }
    const int input = table.seed[row];
    const int firstHit = hitOffsets[table.event[row]];
    const Span<int> hits = table.hits.slice(table.hitBegin[row], table.hitCount[row]);
    const Span<int> list = listHits.slice(firstHitOfInput[input], hits.size());
    for (int k = 0; k < hits.size(); ++k) {
      list[k] = (hitOfRecord.empty() ? hits[k] : hitOfRecord[hits[k]]) - firstHit;
    }
    rowOfOutput[outputOfInput[input]] = row;
    listOffsets[outputOfInput[input] + 1] = firstHitOfInput[input + 1];
  }
};

struct WriteTracks {
  static constexpr KernelInfo info{"tracking", "WriteTracks", Lanes::floats, 2048};
  TrackView table;
  Span<const int> rowOfOutput;
  Span<const int> inputOffsets;
  int algorithm;
  Span<float> x, y, z, phi, cotTheta, qOverPt, chi2, score;
  Span<int> holes, seed, seedHits, algorithms;
  Span<float> covariance[15];

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Ints<N> row = items.load(rowOfOutput);
    const auto state = table.states.at(row);
    items.store(x, state.point.x);
    items.store(y, state.point.y);
    items.store(z, state.point.z);
    items.store(phi, atan2(state.point.sinPhi, state.point.cosPhi));
    items.store(cotTheta, state.point.cotTheta);
    items.store(qOverPt, state.point.qOverPt);
    const auto full = expandForStorage(state.covariance);
    BT_UNROLL
    for (int i = 0; i < full.count; ++i) {
      items.store(covariance[i], full.elements[i]);
    }
    const Ints<N> input = gather(table.seed, row);
    items.store(chi2, gather(table.chi2, row));
    items.store(score, gather(table.score, row));
    items.store(holes, gather(table.holes, row));
    items.store(seed, input - gather(inputOffsets, gather(table.event, row)));
    items.store(seedHits, gather(table.seedHits, row));
    items.store(algorithms, algorithm);
  }
};

struct WriteSeeds {
  static constexpr KernelInfo info{"tracking", "WriteSeeds", Lanes::floats, 2048};
  TrackView table;
  Span<const int> rowOfOutput;
  SeedColumns<float> seeds;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    const Ints<N> row = items.load(rowOfOutput);
    const TrackState<Real> state = table.states.at(row);
    const HelixPoint<Real>& point = state.point;
    items.store(seeds.x, point.x);
    items.store(seeds.y, point.y);
    items.store(seeds.z, point.z);
    items.store(seeds.qOverPt, point.qOverPt);
    items.store(seeds.phi, atan2(point.sinPhi, point.cosPhi));
    items.store(seeds.theta, atan2(Real{1}, point.cotTheta));
    items.store(seeds.chi2, gather(table.chi2, row));

    Matrix<Real, 6, 5, patternOf("x.... x.... .x... ....x ..x.. ...x.")> jacobian{};
    jacobian(0, 0) = -point.sinPhi;
    jacobian(1, 0) = point.cosPhi;
    jacobian(2, 1) = 1.0F;
    jacobian(3, 4) = 1.0F;
    jacobian(4, 2) = 1.0F;
    jacobian(5, 3) = -1.0F / fma(point.cotTheta, point.cotTheta, 1.0F);
    const auto full = similarity(jacobian, expandForStorage(state.covariance));
    BT_UNROLL
    for (int i = 0; i < full.count; ++i) {
      items.store(seeds.covariance[i], full.elements[i]);
    }
  }
};

}  // namespace bt::detail

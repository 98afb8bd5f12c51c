#pragma once

// Between a caller's arrays, which hold one point after another, and our tables, with a column for each.

#include "Core/Compute/Items.h"
#include "Core/HardProcess/UserPoints.h"

namespace bt::detail {

/// Fills a hypercube. A number outside it is replaced, and its point counted.
struct TakeUserPoints {
  static constexpr KernelInfo info{"hard_process", "TakeUserPoints", Lanes::doubles};

  int points, rows;
  Span<const double> uniforms;
  Span<float> hypercube;
  Span<int> outside;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Ints<N> first = items.index() * rows;
    Doubles<N> faults{0};
    for (int row = 0; row < rows; ++row) {
      const Doubles<N> value = gather(uniforms, first + row);
      const auto inside = value >= 0.0 && value <= 1.0;
      faults = select(inside, faults, Doubles<N>{1});
      items.store(hypercube, convert<float>(select(inside, value, Doubles<N>{0.5})), row * points);
    }
    items.count(outside[0], faults > 0.0);
  }
};

/// Puts a table of the points that passed the cuts into the caller's order.
struct PlaceUserPoints {
  static constexpr KernelInfo info{"hard_process", "PlaceUserPoints", Lanes::one};

  int kept, rows;
  Span<const int> order;
  Span<const double> table;
  Span<double> values;

  BT_KERNEL void operator()(int point) const {
    const int first = order[point] * rows;
    for (int row = 0; row < rows; ++row) {
      values[first + row] = table[row * kept + point];
    }
  }
};

/// Gives the caller the weights and groups, and sums each block of points in order.
struct SumWeights {
  static constexpr KernelInfo info{"hard_process", "SumWeights", Lanes::one};
  static constexpr int block = 64;

  Span<const double> raw, jacobians;
  Span<const int> choices;
  Span<double> weights;
  Span<int> groups;
  Span<PointSums> sums;
  Span<int> badJacobian;

  BT_KERNEL void operator()(int index) const {
    PointSums own;
    const int end = min((index + 1) * block, raw.size());
    for (int point = index * block; point < end; ++point) {
      const double jacobian = jacobians.empty() ? 1 : jacobians[point];
      if (jacobian < 0 || !isFinite(jacobian)) {
        setFlag(badJacobian[0]);
      }
      const double product = raw[point] * jacobian;
      const double weight = weights[point] = isFinite(product) ? product : 0;
      ++own.points;
      own.nonZero += weight != 0 ? 1 : 0;
      own.notFinite += isFinite(product) ? 0 : 1;
      own.sum += weight;
      own.squares += weight * weight;
      own.sizes += abs(weight);
      own.largest = max(own.largest, abs(weight));
      if (!groups.empty()) {
        groups[point] = choices[point];
      }
    }
    sums[index] = own;
  }
};

}  // namespace bt::detail

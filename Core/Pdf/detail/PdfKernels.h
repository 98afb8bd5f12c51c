#pragma once

#include "Core/Compute/Items.h"
#include "Core/Pdf/detail/AlphaSLanes.h"
#include "Core/Pdf/detail/DensityLanes.h"

namespace bt::detail {

template <int N>
BT_KERNEL void storeRows(Items<N> items, const Densities<Doubles<N>>& values, Span<double> xf, int points) {
  BT_UNROLL
  for (int row = 0; row < partonRows; ++row) {
    items.store(xf, values.rows[row], row * points);
  }
}

struct FindDensities {
  static constexpr KernelInfo info{"pdf", "FindDensities", Lanes::doubles, 2048, 2};
  DensityView grid;
  Span<const double> x, q2;
  Span<double> xf;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    storeRows(items, densitiesAt(grid, items.load(x), items.load(q2)), xf, x.size());
  }
};

struct FindDensitiesAtScale {
  static constexpr KernelInfo info{"pdf", "FindDensitiesAtScale", Lanes::doubles, 8192, 2};
  ScaleView scale;
  Span<const double> x;
  Span<double> xf;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    storeRows(items, densitiesAt(scale, items.load(x)), xf, x.size());
  }
};

struct FindAlphaS {
  static constexpr KernelInfo info{"pdf", "FindAlphaS", Lanes::doubles};
  AlphaSView coupling;
  Span<const double> q2;
  Span<double> values;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    items.store(values, alphaSAt(coupling, items.load(q2)));
  }
};

}  // namespace bt::detail

#pragma once

// A SamplingDensity as kernels see it.

#include "Core/Compute/Records.h"
#include "Core/PhaseSpace/SamplingDensity.h"

namespace bt::detail {

template <int N>
BT_KERNEL Ints<N> wholePart(Doubles<N> value) {
  return convert<int>(value);
}

/// Densities on the unit interval.
struct Grids {
  static constexpr int intervals = SamplingDensity::intervals;
  static_assert(intervals == 16, "the search takes two steps of four");
  /// The integral up to each quarter; the same for each quarter's intervals; then, for each interval, the
  /// integral up to it, the density at its start, and the density's rise across it.
  static constexpr int firstQuarter = 1, firstInterval = 5, recordsPerGrid = firstInterval + intervals;

  Span<const Packed<double>> records;

  /// The point below which the grid has the probability `uniform`.
  template <int N>
  BT_KERNEL Doubles<N> draw(Ints<N> grid, Doubles<N> uniform) const {
    using Real = Doubles<N>;
    const auto passed = [&](const Quad<Real>& limits) {
      return oneIf<Real>(uniform >= limits.b) + oneIf<Real>(uniform >= limits.c) +
             oneIf<Real>(uniform >= limits.d);
    };
    const Ints<N> first = grid * recordsPerGrid;
    const Real quarter = passed(gatherPacked(records, first));
    const Real interval =
        fma(quarter, Real{4}, passed(gatherPacked(records, first + firstQuarter + wholePart<N>(quarter))));
    const Quad<Real> line = gatherPacked(records, first + firstInterval + wholePart<N>(interval));
    const Real twiceArea = (uniform - line.a) * (2.0 * intervals);
    const Real density = sqrt(max(fma(twiceArea, line.c, line.b * line.b), Real{0}));
    return (interval + min(twiceArea / (line.b + density), Real{1})) * (1.0 / intervals);
  }

  /// Points outside the unit interval count as its ends.
  template <int N>
  BT_KERNEL Doubles<N> density(Ints<N> grid, Doubles<N> point) const {
    using Real = Doubles<N>;
    const Real place = clamp(point, 0.0, 1.0) * (1.0 * intervals);
    const Real interval = min(floor(place), Real{intervals - 1.0});
    const Quad<Real> line =
        gatherPacked(records, grid * recordsPerGrid + firstInterval + wholePart<N>(interval));
    return fma(place - interval, line.c, line.b);
  }
};

/// Rows of discrete distributions, each padded to the same power of two.
struct Choices {
  int width = 1;
  Span<const double> below;  ///< the probability of all earlier choices in the row; 2 for padding
  Span<const double> share;

  template <int N>
  BT_KERNEL Ints<N> draw(Ints<N> row, Doubles<N> uniform) const {
    const Ints<N> first = row * width;
    Ints<N> choice{0};
    for (int step = width / 2; step > 0; step /= 2) {
      const auto passed = uniform >= gather(below, first + choice + step);
      choice = select(maskFor<Ints<N>>(passed), choice + step, choice);
    }
    return choice;
  }

  template <int N>
  BT_KERNEL Doubles<N> probability(Ints<N> row, Ints<N> choice) const {
    return gather(share, row * width + choice);
  }
};

struct DensitySpans {
  Choices groups, channels, terms;
  Grids grids;
};

}  // namespace bt::detail

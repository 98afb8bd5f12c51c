#pragma once

// A SamplingDensity as kernels see it.

#include "Core/Compute/Records.h"
#include "Core/PhaseSpace/SamplingDensity.h"

namespace bt::detail {

template <class Real>
struct GridPoint {
  Real point, density;
};

/// Densities on the unit interval.
struct Grids {
  static constexpr int intervals = SamplingDensity::intervals;
  static_assert(intervals == 16, "the search takes two steps of four");
  /// The integral up to each quarter; the same for each quarter's intervals; then, for each interval, the
  /// integral up to it, the density at its start, and the density's rise across it.
  static constexpr int firstQuarter = 1, firstInterval = 5, recordsPerGrid = firstInterval + intervals;

  Span<const Packed<float>> records;

  /// The point below which the grid has the probability `uniform`.
  template <int N>
  BT_KERNEL GridPoint<Floats<N>> draw(Ints<N> grid, Floats<N> uniform) const {
    using Real = Floats<N>;
    const auto passed = [&](const Quad<Real>& limits) {
      return oneIf<Ints<N>>(uniform >= limits.b) + oneIf<Ints<N>>(uniform >= limits.c) +
             oneIf<Ints<N>>(uniform >= limits.d);
    };
    const Ints<N> first = grid * recordsPerGrid;
    const Ints<N> quarter = passed(gatherQuad(records, first, 0));
    const Ints<N> interval = (quarter << 2) + passed(gatherQuad(records, first + firstQuarter + quarter, 0));
    const Quad<Real> line = gatherQuad(records, first + firstInterval + interval, 0);
    const Real twiceArea = (uniform - line.a) * (2.0F * intervals);
    const Real root = sqrt(max(fma(twiceArea, line.c, line.b * line.b), Real{0}));
    const Real across = min(twiceArea / (line.b + root), Real{1});
    return {(convert<float>(interval) + across) * (1.0F / intervals), fma(across, line.c, line.b)};
  }

  /// Points outside the unit interval count as its ends.
  template <int N>
  BT_KERNEL Floats<N> density(Ints<N> firstRecord, Floats<N> point) const {
    using Real = Floats<N>;
    const Real place = clamp(point * (1.0F * intervals), 0.0F, intervals - 0x1p-20F);
    const Ints<N> interval = convert<int>(place);
    const Quad<Real> line = gatherQuad(records, firstRecord + firstInterval + interval, 0);
    return fma(place - convert<float>(interval), line.c, line.b);
  }
};

/// Rows of discrete distributions, each padded to the same power of two.
struct Choices {
  /// Probabilities are multiples of the step between our uniform floats, so that they are exact.
  static constexpr int steps = 1 << 23;

  int width = 1;
  Span<const float> below;  ///< the probability of all earlier choices in the row; 2 for padding
  Span<const float> share;

  template <int N>
  BT_KERNEL Ints<N> draw(Ints<N> row, Floats<N> uniform) const {
    const Ints<N> first = row * width;
    Ints<N> place = first;
    for (int step = width / 2; step > 0; step /= 2) {
      place = select(uniform >= gather(below, place + step), place + step, place);
    }
    return place - first;
  }

  template <int N>
  BT_KERNEL Floats<N> probability(Ints<N> row, Ints<N> choice) const {
    return gather(share, row * width + choice);
  }
};

struct DensitySpans {
  Choices groups, channels, terms;
  Grids grids;
};

}  // namespace bt::detail

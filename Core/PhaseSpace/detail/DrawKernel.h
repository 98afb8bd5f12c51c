#pragma once

#include "Core/Compute/Items.h"
#include "Core/PhaseSpace/detail/Grids.h"
#include "Core/PhaseSpace/detail/Shape.h"

namespace bt::detail {

/// From the unit hypercube to choices and coordinates. All tables have one column for each point.
struct DrawCoordinates {
  static constexpr KernelInfo info{"phase_space", "DrawCoordinates", Lanes::floats, 2048, 4};

  Shape shape;
  DensitySpans density;
  int points;
  Span<const float> hypercube;
  Span<int> choices;
  Span<float> coordinates;
  Span<float> shared;  ///< the part of the density that all channels share

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const auto uniform = [&](int row) { return clamp(items.load(hypercube, row * points), 0.0F, 1.0F); };
    const Ints<N> group = density.groups.draw<N>(0, uniform(Shape::groupChoice));
    const Ints<N> channel = density.channels.draw<N>(group, uniform(Shape::channelChoice));
    const Ints<N> term = density.terms.draw<N>(group, uniform(Shape::termChoice));
    items.store(choices, group, Shape::groupChoice * points);
    items.store(choices, channel, Shape::channelChoice * points);
    items.store(choices, term, Shape::termChoice * points);

    Floats<N> product = density.groups.probability<N>(0, group) * density.terms.probability<N>(group, term);
    const int variables = shape.channelVariables();
    const Ints<N> ofChannel = group * shape.grids() + channel * variables;
    const Ints<N> ofDecay = group * shape.grids() + (shape.channels - 1) * variables;
    for (int coordinate = 0; coordinate < shape.coordinates(); ++coordinate) {
      const bool isShared = coordinate >= variables;
      const auto drawn = density.grids.draw<N>((isShared ? ofDecay : ofChannel) + coordinate,
                                               uniform(Shape::choices + coordinate));
      items.store(coordinates, drawn.point, coordinate * points);
      if (isShared) {
        product *= drawn.density;
      }
    }
    items.store(shared, product);
  }
};

}  // namespace bt::detail

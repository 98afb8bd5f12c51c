#pragma once

#include "Core/EventShapes/TileLanes.h"

namespace bt::detail {

/// Larger events share the last key; they are then merely less well matched.
inline constexpr int multiplicityKeys = 1024;

struct KeyByMultiplicity {
  static constexpr KernelInfo info{"event_shapes", "KeyByMultiplicity"};
  Span<const int> counts;
  Span<int> keys;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    // The largest come first, so that the spare places stand beside the smallest.
    items.store(keys, max(Ints<N>{multiplicityKeys - 1} - items.load(counts), 0));
  }
};

struct SizeTiles {
  static constexpr KernelInfo info{"event_shapes", "SizeTiles", Lanes::one};
  Span<const int> countOfEvent;
  Span<int> event, count;
  Span<int> sizes;

  BT_KERNEL void operator()(int tile) const {
    int longest = 0;
    for (int place = tile * tileWidth; place < (tile + 1) * tileWidth; ++place) {
      if (place < countOfEvent.size()) {
        count[place] = countOfEvent[event[place]];
      } else {
        event[place] = -1;
        count[place] = 0;
      }
      longest = max(longest, count[place]);
    }
    sizes[tile] = (longest + 1) * tileWidth;
  }
};

struct FillTiles {
  static constexpr KernelInfo info{"event_shapes", "FillTiles", Lanes::doubles, 1024};
  Selection selection;
  TileSpans tiles;
  Span<const double> rowPx, rowPy, rowPz, rowMass;
  Span<double> energy, px, py, pz;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Doubles<N>;
    const TileLanes<N> lanes{tiles, items};
    const Ints<N> count = items.load(tiles.count);
    const Ints<N> start = gather(selection.starts, max(items.load(tiles.event), 0));
    const int depth = lanes.depth();
    for (int particle = 0; particle < depth; ++particle) {
      FourVector<Real> momentum{Real{0}, {Real{0}, Real{0}, Real{0}}};
      if (particle < lanes.longest()) {
        const auto present = Ints<N>{particle} < count;
        const Ints<N> row = select(present, gather(selection.rows, select(present, start + particle, 0)), 0);
        const ThreeVector<Real> p{gather(rowPx, row), gather(rowPy, row), gather(rowPz, row)};
        momentum = select(Real{static_cast<double>(particle)} < lanes.counts(),
                          onShell(p, gather(rowMass, row)), momentum);
      }
      const Items<N> to = lanes.row(particle);
      to.store(energy, momentum.e);
      to.store(px, momentum.p.x);
      to.store(py, momentum.p.y);
      to.store(pz, momentum.p.z);
    }
  }
};

}  // namespace bt::detail

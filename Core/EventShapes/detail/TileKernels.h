#pragma once

#include "Core/Compute/RecordRuns.h"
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
    sizes[tile] = (longest / rowBlock + 1) * rowBlock * tileWidth;
  }
};

struct FillTiles {
  static constexpr KernelInfo info{"event_shapes", "FillTiles", Lanes::doubles, 1024, vectorsPerTile};
  Selection selection;
  TileSpans tiles;
  Span<const double> rowPx, rowPy, rowPz, rowMass;
  Span<double> energy, px, py, pz;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Doubles<N>;
    const TileLanes<N> lanes{tiles, items};
    // A lane that has run out repeats its last row, and an empty one those of the longest.
    int firsts[N];
    int lasts[N];
    for (int lane = 0; lane < N; ++lane) {
      const int owner = lanes.count(lane) > 0 ? lane : lanes.longestLane();
      firsts[lane] = selection.starts[max(tiles.event[items.first() + owner], 0)];
      lasts[lane] = firsts[lane] + lanes.count(owner) - 1;
    }
    const auto store = [&](int particle, const FourVector<Real>& momentum) {
      const Items<N> to = lanes.row(particle);
      to.store(energy, momentum.e);
      to.store(px, momentum.p.x);
      to.store(py, momentum.p.y);
      to.store(pz, momentum.p.z);
    };
    const FourVector<Real> none{Real{0}, {Real{0}, Real{0}, Real{0}}};
    Real left = lanes.counts();
    for (int particle = 0; particle < lanes.longest(); ++particle, left -= 1.0) {
      int rows[N];
      BT_UNROLL
      for (int lane = 0; lane < N; ++lane) {
        rows[lane] = selection.rows[min(firsts[lane] + particle, lasts[lane])];
      }
      const ThreeVector<Real> p{loadEach(rowPx, rows), loadEach(rowPy, rows), loadEach(rowPz, rows)};
      store(particle, select(left > 0.0, onShell(p, loadEach(rowMass, rows)), none));
    }
    for (int particle = lanes.longest(); particle < lanes.depth(); ++particle) {
      store(particle, none);
    }
  }
};

}  // namespace bt::detail

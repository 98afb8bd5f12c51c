#pragma once

// Internal: EventTiles as kernels see them.

#include "Core/Compute/FourVector.h"
#include "Core/Compute/Items.h"
#include "Core/EventShapes/EventTiles.h"

namespace bt::detail {

/// For KernelInfo: the vectors of doubles that take a whole tile, or half of one on NEON.
inline constexpr int vectorsPerTile = simdWidth<double> < tileWidth ? 2 : 1;

/// The events of one call of a kernel that is launched over EventTiles::places, one to a lane.
///
/// Loops run over the largest multiplicity among the lanes. The others meet zero momenta there, which must
/// leave their results as they are.
template <int N>
class TileLanes {
public:
  using Real = Doubles<N>;
  static_assert(tileWidth % N == 0);

  BT_KERNEL TileLanes(const TileSpans& tiles, Items<N> items)
      : tiles_{tiles},
        place_{items.first()},
        tileStart_{tiles.starts[place_ / tileWidth]},
        launchStart_{tiles.starts[0]},
        counts_{convert<double>(items.load(tiles.count))} {
    for (int lane = 0; lane < N; ++lane) {
      longest_ = max(longest_, tiles.count[place_ + lane]);
    }
  }

  BT_KERNEL Real counts() const { return counts_; }
  BT_KERNEL Ints<N> wholeCounts() const { return Items<N>{place_, N}.load(tiles_.count); }
  BT_KERNEL int count(int lane) const { return tiles_.count[place_ + lane]; }
  BT_KERNEL int longest() const { return longest_; }
  /// Rounded up to whole blocks of rows.
  BT_KERNEL int longestInBlocks() const { return (longest_ + rowBlock - 1) / rowBlock * rowBlock; }
  BT_KERNEL int longestLane() const {
    int lane = 0;
    while (count(lane) < longest_) {
      ++lane;
    }
    return lane;
  }
  /// The rows of the tile: more than longest().
  BT_KERNEL int depth() const { return (tiles_.starts[place_ / tileWidth + 1] - tileStart_) / tileWidth; }

  /// `Width` of the lanes.
  template <int Width>
  BT_KERNEL TileLanes<Width> part(int firstLane) const {
    return {tiles_, Items<Width>{place_ + firstLane, Width}};
  }

  /// Where a particle lies in the arrays of the tiles.
  BT_KERNEL Items<N> row(int particle) const {
    return {tileStart_ + particle * tileWidth + place_ % tileWidth, N};
  }
  /// The same in an array for the launch's own tiles, with `fields` rows for each particle.
  BT_KERNEL Items<N> scratchRow(int particle, int fields) const {
    return {(tileStart_ - launchStart_ + particle * tileWidth) * fields + place_ % tileWidth, N};
  }

  BT_KERNEL Real energy(int particle) const { return row(particle).load(tiles_.energy); }
  BT_KERNEL ThreeVector<Real> momentum(int particle) const {
    const Items<N> items = row(particle);
    return {items.load(tiles_.px), items.load(tiles_.py), items.load(tiles_.pz)};
  }
  BT_KERNEL ThreeVector<Real> gatherMomentum(Ints<N> particle) const {
    const Ints<N> element = particle * tileWidth + row(0).index();
    return {gather(tiles_.px, element), gather(tiles_.py, element), gather(tiles_.pz, element)};
  }

  /// ofEvent(event) in each lane; a spare lane has that of event 0.
  template <class OfEvent>
  BT_KERNEL auto loadByEvent(OfEvent ofEvent) const {
    using Value = decltype(ofEvent(0));
    Value values[N];
    for (int lane = 0; lane < N; ++lane) {
      values[lane] = ofEvent(max(tiles_.event[place_ + lane], 0));
    }
    return Items<N>{0, N}.load(Span<Value>{values, N});
  }

  /// Calls visit(event, lane) for the lanes that hold an event.
  template <class Visit>
  BT_KERNEL void forEachEvent(Visit visit) const {
    for (int lane = 0; lane < N; ++lane) {
      if (const int event = tiles_.event[place_ + lane]; event >= 0) {
        visit(event, lane);
      }
    }
  }

  /// results[event] = ofLane(lane) for those.
  template <class Result, class OfLane>
  BT_KERNEL void storeByEvent(Span<Result> results, OfLane ofLane) const {
    forEachEvent([&](int event, int lane) { results[event] = ofLane(lane); });
  }

private:
  const TileSpans& tiles_;
  int place_;
  int tileStart_, launchStart_;
  int longest_ = 0;
  Real counts_;
};

}  // namespace bt::detail

#pragma once

// Seeds and tracks while they are worked on.

#include "Core/Compute/ColumnSlab.h"
#include "Core/Compute/Items.h"
#include "Core/Compute/Queue.h"
#include "Core/Compute/RowGather.h"
#include "Core/Tracking/StandardFunctions.h"
#include "Core/Tracking/detail/Kalman.h"

namespace bt::detail {

/// States as 22 columns, `stride` apart in one array.
struct StateView {
  Span<float> values;
  int stride = 0;

  BT_KERNEL Span<float> column(int field) const { return values.slice(field * stride, stride); }

  template <int N>
  BT_KERNEL TrackState<Floats<N>> load(Items<N> items) const {
    TrackState<Floats<N>> state;
    forEachField([&](int field, Floats<N>& value) { value = items.load(column(field)); }, state);
    return state;
  }

  template <class Int>
  BT_KERNEL auto at(Int row) const {
    using Real = LaneLike<float, Int>;
    TrackState<Real> state;
    const auto pick = pickerOf(row);
    forEachField([&](int field, Real& value) { value = pick(column(field)); }, state);
    return state;
  }

  template <int N>
  BT_KERNEL void store(Items<N> items, const TrackState<Floats<N>>& state, int offset = 0) const {
    forEachField([&](int field, const Floats<N>& value) { items.store(column(field), value, offset); },
                 state);
  }

  template <int N>
  BT_KERNEL void storeWhere(MaskOf<Floats<N>> mask, Items<N> items,
                            const TrackState<Floats<N>>& state) const {
    if (all(mask)) {
      store(items, state);
    } else if (any(mask)) {
      forEachField(
          [&](int field, const Floats<N>& value) {
            items.store(column(field), select(mask, value, items.load(column(field))));
          },
          state);
    }
  }
};

/// An entry of a track's way: the record of a hit, or a layer whose material it crossed without one.
struct Stop {
  static constexpr int none = -1;

  template <class Int>
  BT_KERNEL static Int passing(Int layer, MaskOf<Int> hole) {
    return Int{-2} - (layer + layer + oneIf<Int>(hole));
  }
  /// Negative for a hit.
  template <class Int>
  BT_KERNEL static Int layerOf(Int stop) {
    return (Int{-2} - stop) >> 1;
  }
  BT_KERNEL static bool isHole(int stop) { return stop < none && (stop & 1) != 0; }
};

/// The columns of TrackColumns, writable, and whether each row is still wanted.
struct TrackView {
  StateView states;
  Span<float> chi2, score;
  Span<int> event, seed, holes, keep;
  Span<int> hitBegin, hitCount;
  Span<int> hits;  ///< places among the hit records
  Span<int> seedHits, overlaps, tailHoles;
  Span<float> seedQOverPt, seedCotTheta;
  /// Row i has stopCount[i] stops from hitBegin[i] on. Empty where the hits say all that matters.
  Span<int> stops, stopCount;
};

class TrackTable {
public:
  TrackTable(Queue& queue, int rows, std::int64_t hitCapacity, bool withStops = false);

  int size() const { return view_.keep.size(); }
  const TrackView& view() const { return view_; }
  /// Adds the rows to what belongs to the batch and the detector.
  TrackColumns columns(const TrackColumns& context) const;
  /// For a table without stops.
  void replaceHits(Buffer<int> hits);

private:
  ColumnSlab slab_;
  Buffer<int> hits_, stops_;
  TrackView view_;
};

}  // namespace bt::detail

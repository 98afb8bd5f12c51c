#pragma once

#include "Core/Compute/RecordRuns.h"

namespace bt {

/// to[2 * item + 1] = from[places[item]] with its fields reversed, and picked[item] = column[places[item]].
template <class T, int Vectors>
struct MoveRuns {
  static constexpr bool isInt = sizeof(T) == sizeof(int);
  static constexpr KernelInfo info{
      "record_runs_test",
      isInt ? (Vectors == 1 ? "Ints" : "IntsTwice") : (Vectors == 1 ? "Doubles" : "DoublesTwice"),
      isInt ? Lanes::floats : Lanes::doubles, 64, Vectors};
  Span<const Packed<T>> from;
  Span<const T> column;
  Span<const int> places;
  Span<Packed<T>> to;
  Span<T> picked;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const auto record = loadPacked(items, from, [&](int item) { return places[item]; });
    storePacked<2>(items, to, {record.d, record.c, record.b, record.a}, 1);
    const LaneValues<N> byLane{items.load(places)};
    int rows[N];
    for (int lane = 0; lane < N; ++lane) {
      rows[lane] = byLane[lane];
    }
    items.store(picked, loadEach(column, rows));
  }
};

using MoveInts = MoveRuns<int, 1>;
using MoveIntsTwice = MoveRuns<int, 2>;
using MoveDoubles = MoveRuns<double, 1>;
using MoveDoublesTwice = MoveRuns<double, 2>;

}  // namespace bt

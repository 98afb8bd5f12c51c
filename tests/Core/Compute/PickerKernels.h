#pragma once

#include "Core/Compute/Compress.h"
#include "Core/Compute/Items.h"
#include "Core/Compute/Records.h"

namespace bt {

struct alignas(16) MixedRecord {
  float floats[4];
  double doubles[4];
};

/// Turns the members of the listed records round. Each call also packs its odd entries, from its first item
/// on.
template <int Vectors>
struct TurnRecords {
  static constexpr KernelInfo info{"compute_test", Vectors == 1 ? "TurnRecords" : "TurnRecordsTwice",
                                   Lanes::floats, 8192, Vectors};
  Span<MixedRecord> records;
  Span<const int> list;
  Span<int> packed, counts;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Ints<N> entry = items.load(list);
    const auto record = recordsAt(records, entry);
    const Quad<Floats<N>> floats = record.floats(0);
    const Quad<Doubles<N>> doubles = record.doubles(1);
    record.store(0, Quad<Floats<N>>{floats.b, floats.c, floats.d, convert<float>(doubles.a)});
    record.store(1, Quad<Doubles<N>>{doubles.b, doubles.c, doubles.d, convert<double>(floats.a)});
    const int first = laneAt(items.index(), 0);
    counts[first] = storeChosen(entry, (entry & 1) == 1, &packed[first]);
  }
};

}  // namespace bt

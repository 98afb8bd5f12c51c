#pragma once

// What the steps of Lists.h take on a device, and moves of whole lists.

#include "Core/Decay/detail/DecayTree.h"

namespace bt::detail::cascade {

struct ExpandEntries {
  static constexpr KernelInfo info{"decay", "ExpandEntries", Lanes::one};
  Span<const int> offsets;
  Span<int> entries;

  BT_KERNEL void operator()(int vertex) const {
    for (int place = offsets[vertex]; place < offsets[vertex + 1]; ++place) {
      entries[place] = (vertex << WaveEntry::vertexShift) + place - offsets[vertex];
    }
  }
};

struct FlagPartonic {
  static constexpr KernelInfo info{"decay", "FlagPartonic", Lanes::one};
  Span<const int> kinds;
  Span<int> flags;

  BT_KERNEL void operator()(int place) const { flags[place] = kinds[place] == DecayKind::partonic ? 1 : 0; }
};

struct ReadEvents {
  static constexpr KernelInfo info{"decay", "ReadEvents", Lanes::one};
  Span<const Packed<int>> links;
  Span<int> events;

  BT_KERNEL void operator()(int vertex) const { events[vertex] = fetch<LinkRecord>(links, vertex).event; }
};

/// One item for each event, whose vertices are a run of `order`.
struct ClaimRows {
  static constexpr KernelInfo info{"decay", "ClaimRows", Lanes::one, 512};
  Span<const int> offsets, order, daughters;
  Span<int> rows, firstRows;

  BT_KERNEL void operator()(int event) const {
    int row = rows[event];
    for (int place = offsets[event]; place < offsets[event + 1]; ++place) {
      firstRows[order[place]] = row;
      row += daughters[order[place]];
    }
    rows[event] = row;
  }
};

/// to[i] = from[places[i]], or places[i] + shift if `from` is empty.
struct PickDecays {
  static constexpr KernelInfo info{"decay", "PickDecays", Lanes::one};
  Span<const int> places, from;
  int shift;
  Span<int> to;

  BT_KERNEL void operator()(int i) const { to[i] = from.empty() ? places[i] + shift : from[places[i]]; }
};

/// Moves an array that has outgrown its memory.
template <class T>
struct MoveRecords {
  static constexpr KernelInfo info{"decay",
                                   sizeof(T) == sizeof(int)           ? "MoveInts"
                                   : sizeof(T) == sizeof(Packed<int>) ? "MoveLinks"
                                                                      : "MovePoints",
                                   Lanes::one, 131072};
  Span<const T> from;
  Span<T> to;

  BT_KERNEL void operator()(int item) const { to[item] = from[item]; }
};

}  // namespace bt::detail::cascade

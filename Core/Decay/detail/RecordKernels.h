#pragma once

// From decay trees to the rows of the event record.

#include "Core/Data/ParticleSpans.h"
#include "Core/Decay/detail/DecayTree.h"

namespace bt::detail::cascade {

/// An event's output rows are its input rows and then its new nodes.
struct RowOffsets {
  Span<const int> input, added;

  BT_KERNEL int output(int event) const { return input[event] + added[event]; }
};

/// A row's source is its node, or -1 - its input row.
struct PlaceInputRows {
  static constexpr KernelInfo info{"decay", "PlaceInputRows", Lanes::one, 512};
  RowOffsets offsets;
  Span<int> outputOffsets, sources;

  /// One item more than there are events.
  BT_KERNEL void operator()(int event) const {
    outputOffsets[event] = offsets.output(event);
    const int shift = offsets.added[event];
    const int end = offsets.input[min(event + 1, offsets.input.size() - 1)];
    for (int row = offsets.input[event]; row < end; ++row) {
      sources[row + shift] = -1 - row;
    }
  }
};

struct PlaceRoots {
  static constexpr KernelInfo info{"decay", "PlaceRoots", Lanes::floats};
  RowOffsets offsets;
  Span<const int> inputRows, events;
  Span<int> rowsInEvent;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    items.store(rowsInEvent, items.load(inputRows) - gather(offsets.input, items.load(events)));
  }
};

struct PlaceNewNodes {
  static constexpr KernelInfo info{"decay", "PlaceNewNodes", Lanes::one};
  RowOffsets offsets;
  Span<const int> places, events;
  int firstNode;
  Span<int> rowsInEvent, sources;

  BT_KERNEL void operator()(int item) const {
    const int event = events[item];
    const int row = places[item] + offsets.input[event + 1];
    sources[row] = firstNode + item;
    rowsInEvent[firstNode + item] = row - offsets.output(event);
  }
};

/// Names each decay's vertex, and tells the decayed particle's row of it.
struct NameVertices {
  static constexpr KernelInfo info{"decay", "NameVertices", Lanes::one};
  Span<const Packed<int>> decays;
  Span<const int> rowsInEvent, outputOffsets;
  Span<int> vertices;
  Span<int> decayed;  ///< for each output row, its end vertex plus 1 if it decays here

  BT_KERNEL void operator()(int item) const {
    const auto decay = fetch<DecayRecord>(decays, item);
    vertices[item] = rowsInEvent[decay.node];
    if (decay.mode >= 0) {
      decayed[outputOffsets[decay.event] + vertices[item]] = vertices[item] + 1;
    }
  }
};

struct WriteRows {
  static constexpr KernelInfo info{"decay", "WriteRows", Lanes::doubles};
  DecayTables tables;
  DecayTree tree;
  Span<const int> sources, vertices, decayed;
  ParticlesIn input;
  ParticlesOut output;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Ints<N> source = items.load(sources);
    const auto isOld = source < 0;
    Row<N> row;
    if (!all(isOld)) {
      readNode<N>(max(source, 0), row);
    }
    if (any(isOld)) {
      readInput<N>(max(-1 - source, 0), isOld, row);
    }
    const Ints<N> end = items.load(decayed) - 1;
    items.store(output.pdgId, row.pdgId);
    items.store(output.status, select(end >= 0, Ints<N>{ParticleStatus::decayed}, row.status));
    items.store(output.charge, row.charge);
    items.store(output.px, row.momentum.px);
    items.store(output.py, row.momentum.py);
    items.store(output.pz, row.momentum.pz);
    items.store(output.mass, row.momentum.mass);
    items.store(output.x, row.start.x);
    items.store(output.y, row.start.y);
    items.store(output.z, row.start.z);
    items.store(output.time, row.start.time);
    items.store(output.parent, row.parent);
    items.store(output.endVertex, select(end >= 0, end, row.endVertex));
    items.store(output.colour, row.colour);
    items.store(output.anticolour, row.anticolour);
  }

private:
  template <int N>
  struct Row {
    Ints<N> pdgId{0}, status{ParticleStatus::final};
    Floats<N> charge{0};
    MomentumRecord<Doubles<N>> momentum{};
    PointRecord<Doubles<N>> start{};
    Ints<N> parent{-1}, endVertex{-1}, colour{0}, anticolour{0};
  };

  template <int N>
  BT_KERNEL void readNode(Ints<N> index, Row<N>& row) const {
    const auto node = fetch<NodeRecord>(tree.nodes, index);
    const auto species = fetch<PropertyRecord>(tables.properties, SpeciesTag::species(node.tag));
    row.pdgId = species.pdgId;
    row.charge = bitCast<float>(species.chargeBits);
    row.momentum = fetch<MomentumRecord>(tree.momenta, index);
    row.start = fetch<PointRecord>(tree.points, node.origin);
    row.parent = gather(vertices, node.origin);
  }

  template <int N>
  BT_KERNEL void readInput(Ints<N> index, MaskOf<Ints<N>> wanted, Row<N>& row) const {
    const RowPicker<N> picker{index, wanted, input.pdgId.size()};
    const auto wantedWide = wide<N>(wanted);
    row.pdgId = select(wanted, picker.load(input.pdgId), row.pdgId);
    row.status = select(wanted, picker.load(input.status), row.status);
    row.charge = select(wanted, picker.load(input.charge), row.charge);
    row.momentum.px = select(wantedWide, picker.load(input.px), row.momentum.px);
    row.momentum.py = select(wantedWide, picker.load(input.py), row.momentum.py);
    row.momentum.pz = select(wantedWide, picker.load(input.pz), row.momentum.pz);
    row.momentum.mass = select(wantedWide, picker.load(input.mass), row.momentum.mass);
    row.start.x = select(wantedWide, picker.load(input.x), row.start.x);
    row.start.y = select(wantedWide, picker.load(input.y), row.start.y);
    row.start.z = select(wantedWide, picker.load(input.z), row.start.z);
    row.start.time = select(wantedWide, picker.load(input.time), row.start.time);
    row.parent = select(wanted, picker.load(input.parent), row.parent);
    row.endVertex = select(wanted, picker.load(input.endVertex), row.endVertex);
    row.colour = select(wanted, picker.load(input.colour), row.colour);
    row.anticolour = select(wanted, picker.load(input.anticolour), row.anticolour);
  }
};

/// Moves an array that has outgrown its memory.
template <class T>
struct MoveRecords {
  static constexpr KernelInfo info{"decay",
                                   sizeof(T) == sizeof(int)           ? "MoveInts"
                                   : sizeof(T) == sizeof(Packed<int>) ? "MoveLabels"
                                                                      : "MovePoints",
                                   Lanes::one, 131072};
  Span<const T> from;
  Span<T> to;

  BT_KERNEL void operator()(int item) const { to[item] = from[item]; }
};

}  // namespace bt::detail::cascade

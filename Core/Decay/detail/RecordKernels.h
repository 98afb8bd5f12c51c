#pragma once

// From decay trees to the rows of the event record.

#include "Core/Compute/RowGather.h"
#include "Core/Data/ParticleSpans.h"
#include "Core/Decay/detail/DecayTree.h"

namespace bt::detail::cascade {

/// An event's output rows are its input rows, and then the daughters of its vertices in their order. A row's
/// source is its vertex.
struct PlaceInputRows {
  static constexpr KernelInfo info{"decay", "PlaceInputRows", Lanes::one, 512};
  Span<const int> inputOffsets, outputOffsets;
  Span<int> sources;

  BT_KERNEL void operator()(int event) const {
    const int shift = outputOffsets[event] - inputOffsets[event];
    const int end = inputOffsets[event + 1];
    for (int row = inputOffsets[event]; row < end; ++row) {
      sources[row + shift] = row;
    }
  }
};

struct CountInputRows {
  static constexpr KernelInfo info{"decay", "CountInputRows", Lanes::floats};
  Span<const int> offsets;
  Span<int> counts;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    items.store(counts, items.load(offsets, 1) - items.load(offsets));
  }
};

/// What takes the place of a vertex's link once the rows are known.
template <class Int>
struct PlacedRecord {
  Int nodeShift, productShift;  ///< from a daughter's row in the batch to its node and its label
  Int parent;
  Int eventStart;
};

/// The row, in its event, of the particle that decays at a vertex.
BT_KERNEL int parentRow(const DecayTree& tree, int vertex) {
  return tree.firstRows[tree.origins[vertex]] + tree.slots[vertex];
}

/// Gives each vertex but the roots' its rows.
struct PlaceDaughters {
  static constexpr KernelInfo info{"decay", "PlaceDaughters", Lanes::one};
  DecayTree tree;
  int roots;
  Span<const int> outputOffsets;
  Span<int> sources;

  BT_KERNEL void operator()(int item) const {
    const int vertex = roots + item;
    const int daughters = tree.daughters[vertex];
    if (daughters == 0) {
      return;
    }
    const auto link = fetch<LinkRecord>(tree.links, vertex);
    const int start = outputOffsets[link.event];
    const int first = start + tree.firstRows[vertex];
    tree.links[vertex] = {link.firstNode - first, link.firstProduct - first, parentRow(tree, vertex), start};
    // The first, the middle and the last: up to three daughters need no branch.
    sources[first] = vertex;
    sources[first + (daughters >> 1)] = vertex;
    sources[first + daughters - 1] = vertex;
    if (daughters > 3) {
      for (int slot = 1; slot < daughters; ++slot) {
        sources[first + slot] = vertex;
      }
    }
  }
};

/// Writes all columns but the doubles, with every unstable particle as decayed, and finds each row's node.
struct WriteLabels {
  static constexpr KernelInfo info{"decay", "WriteLabels", Lanes::floats};
  Span<const Packed<int>> labels;
  DecayTree tree;
  Span<const int> sources;
  Span<int> nodes;
  ParticlesIn input;
  ParticlesOut output;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    // A full call has code of its own, without the tests for spare lanes.
    if (N > 1 && items.full()) {
      write(Items<N>{items.first(), N});
    } else {
      write(items);
    }
  }

private:
  template <int N>
  BT_KERNEL void write(Items<N> items) const {
    const Ints<N> vertex = items.load(sources);
    const auto isOld = vertex < input.pdgId.size();
    Row<N> row;
    if (!all(isOld)) {
      const auto place = fetch<PlacedRecord>(items, tree.links, [&](int item) { return sources[item]; });
      const auto label = gatherPacked(labels, select(isOld, Ints<N>{0}, items.index() + place.productShift));
      row = {items.index() + place.nodeShift, label.a, bitCast<float>(label.b), place.parent, label.c,
             items.index() - place.eventStart};
    }
    if (any(isOld)) {
      readInput<N>(select(isOld, vertex, 0), isOld, row);
    }
    items.store(nodes, row.node);
    items.store(output.pdgId, row.pdgId);
    items.store(output.charge, row.charge);
    items.store(output.status, select(row.unstable != 0, Ints<N>{ParticleStatus::decayed}, row.status));
    items.store(output.parent, row.parent);
    items.store(output.endVertex, select(row.unstable != 0, row.inEvent, row.endVertex));
    items.store(output.colour, row.colour);
    items.store(output.anticolour, row.anticolour);
  }

  template <int N>
  struct Row {
    Ints<N> node{0}, pdgId{0};
    Floats<N> charge{0};
    Ints<N> parent{0}, unstable{0}, inEvent{0};
    Ints<N> status{ParticleStatus::final}, endVertex{-1}, colour{0}, anticolour{0};
  };

  template <int N>
  BT_KERNEL void readInput(Ints<N> index, MaskOf<Ints<N>> wanted, Row<N>& row) const {
    const RowPicker<N> picker{index, wanted, input.pdgId.size()};
    row.node = select(wanted, index, row.node);
    row.pdgId = select(wanted, picker.load(input.pdgId), row.pdgId);
    row.charge = select(wanted, picker.load(input.charge), row.charge);
    row.parent = select(wanted, picker.load(input.parent), row.parent);
    row.unstable = select(wanted, picker.load(Span<const int>{tree.unstable}), row.unstable);
    row.inEvent = select(wanted, picker.load(Span<const int>{tree.firstRows}), row.inEvent);
    row.status = select(wanted, picker.load(input.status), row.status);
    row.endVertex = select(wanted, picker.load(input.endVertex), row.endVertex);
    row.colour = select(wanted, picker.load(input.colour), row.colour);
    row.anticolour = select(wanted, picker.load(input.anticolour), row.anticolour);
  }
};

/// Turns records into four columns. A loop this short lets the processor wait for many records at once.
struct WriteQuads {
  static constexpr KernelInfo info{"decay", "WriteQuads", Lanes::doubles, 32768, 2};
  Span<const Packed<double>> records;
  Span<const int> places;
  Quad<Span<double>> columns;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Quad<Doubles<N>> values = loadPacked(items, records, [&](int item) { return places[item]; });
    items.store(columns.a, values.a);
    items.store(columns.b, values.b);
    items.store(columns.c, values.c);
    items.store(columns.d, values.d);
  }
};

/// Takes back what WriteLabels has assumed of the particles that had no open mode.
struct KeepFinal {
  static constexpr KernelInfo info{"decay", "KeepFinal", Lanes::one};
  DecayTree tree;
  Span<const int> listed;
  Span<const int> inputOffsets, inputEnds, outputOffsets;
  Span<int> status, endVertex;

  BT_KERNEL void operator()(int item) const {
    const int event = fetch<LinkRecord>(tree.links, listed[item]).event;
    const int row = parentRow(tree, listed[item]);
    const bool isOld = row < inputOffsets[event + 1] - inputOffsets[event];
    status[outputOffsets[event] + row] = ParticleStatus::final;
    endVertex[outputOffsets[event] + row] = isOld ? inputEnds[inputOffsets[event] + row] : -1;
  }
};

}  // namespace bt::detail::cascade

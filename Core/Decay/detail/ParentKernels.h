#pragma once

// Which particles decay: the input's rows, and the particles of each wave.

#include "Core/Data/ParticleSpans.h"
#include "Core/Decay/detail/DecayTree.h"

namespace bt::detail::cascade {

/// The input's rows are the first vertices and the first nodes.
struct PlantRoots {
  static constexpr KernelInfo info{"decay", "PlantRoots", Lanes::floats};
  DecayTables tables;
  DecayTree tree;
  ParticlesIn input;
  Span<const int> offsets, eventOfRow;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Ints<N> code = items.load(input.pdgId);
    const auto isFinal = items.load(input.status) == int{ParticleStatus::final};
    Ints<N> slot = bitCast<int>(hashOfCode(bitCast<std::uint32_t>(code), tables.hashBits));
    Ints<N> tag;
    for (;;) {
      const auto entry = fetch<HashRecord>(tables.hashed, slot);
      const auto taken = isFinal && entry.tag >= 0 && entry.pdgId != code;
      tag = entry.tag;
      if (!any(taken)) {
        break;
      }
      slot = select(taken, (slot + 1) & (tables.hashed.size() - 1), slot);
    }
    items.count(tree.counters[DecayCounter::unknown], isFinal && tag < 0);

    const Ints<N> event = items.load(eventOfRow);
    const Ints<N> row = items.index() - gather(offsets, event);
    items.store(tree.unstable, select(isFinal && tag >= 0, tag & int{ProductTag::unstable}, 0));
    items.store(tree.firstRows, row);
    storePacked(items, tree.links, {items.index(), ProductTag::species(tag), event, row}, 0);
  }
};

/// Turns four columns into records.
struct ReadQuads {
  static constexpr KernelInfo info{"decay", "ReadQuads", Lanes::doubles, 32768, 2};
  Quad<Span<const double>> columns;
  Span<Packed<double>> records;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    storePacked(items, records,
                {items.load(columns.a), items.load(columns.b), items.load(columns.c), items.load(columns.d)},
                0);
  }
};

/// Gives each particle of a wave a vertex. This is apart from the choice of modes, which would wait for it.
struct FindParents {
  static constexpr KernelInfo info{"decay", "FindParents", Lanes::floats};
  Span<const Packed<int>> offspring;
  DecayTree tree;
  Wave wave;
  Span<const int> entries;
  int firstOrigin;  ///< see WaveEntry

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    constexpr int whichMask = (1 << WaveEntry::vertexShift) - 1;
    const Ints<N> entry = items.load(entries);
    const Ints<N> origin = (entry >> WaveEntry::vertexShift) + firstOrigin;
    const auto link = fetch<LinkRecord>(tree.links, origin);
    const auto species = fetch<OffspringRecord>(offspring, link.firstProduct + (entry & whichMask));
    const Ints<N> slot = ProductTag::slot(species.tag);
    items.store(tree.origins, origin, wave.firstVertex);
    items.store(tree.slots, slot, wave.firstVertex);
    items.store(tree.nodes, link.firstNode + slot, wave.firstVertex);
    items.store(tree.attempts, 0, wave.firstVertex);
    wave.setParents(items, link.event, childItem<N>(link.item, slot), species);
  }
};

/// The same for particles whose mode has failed. Their old vertices stay without daughters.
struct RepeatParents {
  static constexpr KernelInfo info{"decay", "RepeatParents", Lanes::one};
  Span<const Packed<int>> offspring;
  DecayTree tree;
  Wave wave;
  Span<const int> failed;

  BT_KERNEL void operator()(int place) const {
    const int old = failed[place];
    const int vertex = wave.firstVertex + place;
    tree.origins[vertex] = tree.origins[old];
    tree.slots[vertex] = tree.slots[old];
    tree.nodes[vertex] = tree.nodes[old];
    tree.attempts[vertex] = tree.attempts[old] + 1;
    int product = fetch<LinkRecord>(tree.links, tree.origins[old]).firstProduct;
    while (ProductTag::slot(fetch<OffspringRecord>(offspring, product).tag) != tree.slots[old]) {
      ++product;
    }
    const auto link = fetch<LinkRecord>(tree.links, old);
    wave.setParents(Items<1>{place, 1}, link.event, childItem<1>(link.item, DecayChild::newMode),
                    fetch<OffspringRecord>(offspring, product));
  }
};

}  // namespace bt::detail::cascade

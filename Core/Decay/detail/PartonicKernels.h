#pragma once

// Partonic decays. A trial is one draw of a decay's partons, which are hadronised in the parent's rest frame.

#include "Core/Decay/detail/PhaseSpace.h"
#include "Core/Hadronisation/Hadroniser.h"

namespace bt::detail::cascade {

BT_KERNEL bool isColoured(const ProductRecord<int>& product) {
  return product.colour != 0 || product.anticolour != 0;
}

/// Each listed decay has `copies` trials in a row.
struct PartonTrials {
  DecayTables tables;
  DecayTree tree;
  Span<const int> listed;
  int copies;
  int earlier;                  ///< trials that each has had before
  int stride;                   ///< places in `bodies` for one trial
  Span<Packed<double>> bodies;  ///< the products' momenta

  BT_KERNEL ModeRecord<int> modeOf(int place) const {
    return fetch<ModeRecord>(tables.modes, tree.modes[listed[place]]);
  }
  BT_KERNEL ProductRecord<int> product(const ModeRecord<int>& mode, int body) const {
    return fetch<ProductRecord>(tables.products, mode.firstProduct + body);
  }
  BT_KERNEL int partonsOf(const ModeRecord<int>& mode) const {
    int partons = 0;
    for (int body = 0; body < mode.products; ++body) {
      partons += isColoured(product(mode, body)) ? 1 : 0;
    }
    return partons;
  }

  template <int N>
  BT_KERNEL DecayRandom<N> random(const LinkRecord<Ints<N>>& decay, Ints<N> copy) const {
    DecayRandom<N> own = tree.random<N>(decay.event, decay.item);
    own.lineage =
        own.lineage.child(bitCast<std::uint32_t>(copy + earlier) + unsigned{DecayChild::partonTrials});
    return own;
  }
};

/// The spectator stays at rest, and the other products share what mass it leaves.
struct DrawPartons {
  static constexpr KernelInfo info{"decay", "DrawPartons", Lanes::doubles, 1024, 2};
  PartonTrials trials;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Doubles<N>;
    const Ints<N> trial = items.index();
    const Ints<N> place = convert<int>(convert<double>(trial) / static_cast<double>(trials.copies));
    const Ints<N> vertex = gather(trials.listed, place);
    const auto decay = fetch<LinkRecord>(trials.tree.links, vertex);
    const auto mode = fetch<ModeRecord>(trials.tables.modes, gather(trials.tree.modes, vertex));
    const Ints<N> last = mode.products - 1;
    const Real spectator =
        select(wide<N>(mode.spectators > 0),
               fetch<LineRecord>(trials.tables.lines, mode.firstProduct + last).pole, Real{0});
    const Ints<N> first = trial * trials.stride;
    scatterPacked(trials.bodies, first + last, Quad<Real>{Real{0}, Real{0}, Real{0}, spectator});

    DecayChain<N> chain{
        trials.random<N>(decay, trial - place * trials.copies),
        trials.tables.lines,
        mode.firstProduct,
        mode.products - mode.spectators,
        mode.element,
        fetch<MomentumRecord>(trials.tree.momenta, gather(trials.tree.nodes, vertex)).mass - spectator};
    chain.sample();
    chain.emit([&](Ints<N> body, const FourVector<Real>& momentum, Real mass) {
      scatterPacked(trials.bodies, first + body, Quad<Real>{momentum.p.x, momentum.p.y, momentum.p.z, mass});
    });
  }
};

struct CountPartons {
  static constexpr KernelInfo info{"decay", "CountPartons", Lanes::one};
  PartonTrials trials;
  Span<int> counts;

  BT_KERNEL void operator()(int trial) const {
    counts[trial] = trials.partonsOf(trials.modeOf(trial / trials.copies));
  }
};

struct ListPartons {
  static constexpr KernelInfo info{"decay", "ListPartons", Lanes::one};
  PartonTrials trials;
  Span<const int> offsets;
  Span<Parton> partons;
  Span<Lineage<>> lineages;

  BT_KERNEL void operator()(int trial) const {
    const int place = trial / trials.copies;
    const ModeRecord<int> mode = trials.modeOf(place);
    for (int body = 0; body < mode.products; ++body) {
      if (const ProductRecord<int> product = trials.product(mode, body); isColoured(product)) {
        const auto p = fetch<MomentumRecord>(trials.bodies, trial * trials.stride + body);
        partons[offsets[trial] + product.slot] = {
            p.px, p.py, p.pz, p.mass, product.tag, product.colour, product.anticolour};
      }
    }
    const auto decay = fetch<LinkRecord>(trials.tree.links, trials.listed[place]);
    lineages[trial] = trials.random<1>(decay, trial % trials.copies).lineage.child(DecayChild::hadronisation);
  }
};

/// The first of a decay's trials that gave hadrons, or -1.
BT_KERNEL int firstSuccess(Span<const int> hadronOffsets, int place, int copies) {
  for (int trial = place * copies; trial < (place + 1) * copies; ++trial) {
    if (hadronOffsets[trial + 1] > hadronOffsets[trial]) {
      return trial;
    }
  }
  return -1;
}

struct CountHadrons {
  static constexpr KernelInfo info{"decay", "CountHadrons", Lanes::one};
  PartonTrials trials;
  Span<const int> hadronOffsets;
  Span<int> daughters, failed;

  BT_KERNEL void operator()(int place) const {
    const int trial = firstSuccess(hadronOffsets, place, trials.copies);
    const ModeRecord<int> mode = trials.modeOf(place);
    failed[place] = trial < 0 ? 1 : 0;
    daughters[place] =
        trial < 0 ? 0
                  : hadronOffsets[trial + 1] - hadronOffsets[trial] + mode.products - trials.partonsOf(mode);
    if (const int wasted = trial < 0 ? trials.copies : trial % trials.copies; wasted > 0) {
      fetchAdd(trials.tree.counters[DecayCounter::redraws], wasted);
    }
  }
};

/// The daughters are the mode's colourless products and then the hadrons. Each gets a vertex of its own.
struct CollectHadrons {
  static constexpr KernelInfo info{"decay", "CollectHadrons", Lanes::one};
  PartonTrials trials;
  Span<const int> hadronOffsets;
  Span<const Hadron> hadrons;
  Span<const int> offsets;  ///< of the daughters
  int firstNode, firstVertex;

  BT_KERNEL void operator()(int place) const {
    const int trial = firstSuccess(hadronOffsets, place, trials.copies);
    if (trial < 0) {
      return;
    }
    const DecayTree& tree = trials.tree;
    const int decay = trials.listed[place];
    const auto link = fetch<LinkRecord>(tree.links, decay);
    const RestFrame<double> parent{fetch<MomentumRecord>(tree.momenta, tree.nodes[decay])};

    const auto setDaughter = [&](int slot, int tag, const MomentumRecord<double>& atRest) {
      const int node = firstNode + offsets[place] + slot;
      const int vertex = firstVertex + offsets[place] + slot;
      tree.setNode<1>(node, parent.toLab(atRest.fourVector()), atRest.mass);
      tree.points[vertex] = tree.points[decay];
      tree.links[vertex] = {node, ProductTag::species(tag), link.event, childItem<1>(link.item, slot)};
      tree.daughters[vertex] = 1;
      tree.unstable[vertex] = tag & ProductTag::unstable;
      tree.origins[vertex] = tree.origins[decay];
      tree.slots[vertex] = tree.slots[decay];
    };

    const ModeRecord<int> mode = trials.modeOf(place);
    int slot = 0;
    for (int body = 0; body < mode.products; ++body) {
      if (const ProductRecord<int> product = trials.product(mode, body); !isColoured(product)) {
        setDaughter(product.slot, product.tag,
                    fetch<MomentumRecord>(trials.bodies, trial * trials.stride + body));
        ++slot;
      }
    }
    for (int i = hadronOffsets[trial]; i < hadronOffsets[trial + 1]; ++i) {
      const Hadron& hadron = hadrons[i];
      setDaughter(slot++, trials.tables.tags[hadron.species], {hadron.px, hadron.py, hadron.pz, hadron.mass});
    }
  }
};

}  // namespace bt::detail::cascade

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
    return fetch<ModeRecord>(tables.modes, fetch<DecayRecord>(tree.decays, listed[place]).mode);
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
  BT_KERNEL DecayRandom<N> random(const DecayRecord<Ints<N>>& decay, Ints<N> copy) const {
    DecayRandom<N> own = tree.random<N>(decay.event, decay.item);
    own.lineage =
        own.lineage.child(bitCast<std::uint32_t>(copy + earlier) + unsigned{DecayChild::partonTrials});
    return own;
  }
};

/// Adds a wave's partonic decays to those that wait, in the wave's order.
struct FlagPartonic {
  static constexpr KernelInfo info{"decay", "FlagPartonic", Lanes::floats};
  Span<const int> kinds;
  Span<int> flags;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Ints<N> kind = items.load(kinds);
    items.store(flags, oneIf<Ints<N>>(kind >= int{DecayKind::partonic} && kind < int{DecayKind::closed}));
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

/// The spectator stays at rest, and the other products share what mass it leaves.
struct DrawPartons {
  static constexpr KernelInfo info{"decay", "DrawPartons", Lanes::doubles, 1024};
  PartonTrials trials;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Doubles<N>;
    const Ints<N> trial = items.index();
    const Ints<N> place = convert<int>(convert<double>(trial) / static_cast<double>(trials.copies));
    const auto decay = fetch<DecayRecord>(trials.tree.decays, gather(trials.listed, place));
    const auto mode = fetch<ModeRecord>(trials.tables.modes, decay.mode);
    const auto hasSpectator = mode.kind == int{DecayKind::partonicWithSpectator};
    const Ints<N> last = mode.products - 1;
    const Real spectator =
        select(wide<N>(hasSpectator), fetch<LineRecord>(trials.tables.lines, mode.firstProduct + last).pole,
               Real{0});
    const Ints<N> first = trial * trials.stride;
    scatterPacked(trials.bodies, first + last, Quad<Real>{Real{0}, Real{0}, Real{0}, spectator});

    DecayChain<N, maxBodies> chain{trials.random<N>(decay, trial - place * trials.copies),
                                   trials.tables.lines,
                                   mode.firstProduct,
                                   select(hasSpectator, last, mode.products),
                                   mode.element,
                                   fetch<MomentumRecord>(trials.tree.momenta, decay.node).mass - spectator};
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
    const auto decay = fetch<DecayRecord>(trials.tree.decays, trials.listed[place]);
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

/// The daughters are the mode's colourless products and then the hadrons.
struct CollectHadrons {
  static constexpr KernelInfo info{"decay", "CollectHadrons", Lanes::one};
  PartonTrials trials;
  Span<const int> hadronOffsets;
  Span<const Hadron> hadrons;
  Span<const int> offsets;  ///< of the daughters
  int firstNode;

  BT_KERNEL void operator()(int place) const {
    const int trial = firstSuccess(hadronOffsets, place, trials.copies);
    if (trial < 0) {
      return;
    }
    const DecayTree& tree = trials.tree;
    const auto decay = fetch<DecayRecord>(tree.decays, trials.listed[place]);
    const auto parent = fetch<MomentumRecord>(tree.momenta, decay.node);
    const FourVector<double> frame = parent.fourVector();

    const auto setDaughter = [&](int slot, int tag, const MomentumRecord<double>& atRest) {
      tree.setNode<1>(firstNode + offsets[place] + slot,
                      {tag, trials.listed[place], decay.event, childItem<1>(decay.item, slot)},
                      fromRestFrame(atRest.fourVector(), frame, parent.mass).p, atRest.mass);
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

/// Takes back decays whose partons gave no hadrons, and flags the particles that may draw another mode.
struct WithdrawDecays {
  static constexpr KernelInfo info{"decay", "WithdrawDecays", Lanes::one};
  static constexpr int maxModeDraws = 8;
  DecayTree tree;
  Span<const int> listed;
  Span<int> nodes, again;

  BT_KERNEL void operator()(int place) const {
    const auto decay = fetch<DecayRecord>(tree.decays, listed[place]);
    tree.decays[listed[place]] = {decay.node, -1, decay.event, decay.item};
    const auto node = fetch<NodeRecord>(tree.nodes, decay.node);
    const int tag = node.tag + (1 << SpeciesTag::redrawShift);
    const int item = childItem<1>(node.item, DecayChild::newMode);
    tree.nodes[decay.node] = {tag, node.origin, node.event, item};
    nodes[place] = decay.node;
    again[place] = (tag >> SpeciesTag::redrawShift) < maxModeDraws ? 1 : 0;
  }
};

}  // namespace bt::detail::cascade

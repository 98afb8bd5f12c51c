#pragma once

// The daughters of decays whose modes name them.

#include "Core/Decay/detail/PhaseSpace.h"

namespace bt::detail::cascade {

/// Some of a wave's decays, and where their daughters go.
struct DecayList {
  DecayTables tables;
  DecayTree tree;
  Span<const int> listed;   ///< places in the wave
  Span<const int> offsets;  ///< of the daughters, for the whole wave
  int firstDecay, firstNode;
};

/// One decay of a list in each lane.
template <int N>
struct Decaying {
  using Real = Doubles<N>;
  const DecayList& list;
  Ints<N> place, decay;
  DecayRecord<Ints<N>> record;
  ModeRecord<Ints<N>> mode;
  MomentumRecord<Real> parent;
  DecayRandom<N> random;
  Ints<N> firstDaughter;

  BT_KERNEL Decaying(const DecayList& from, Items<N> items)
      : list{from},
        place{items.load(from.listed)},
        decay{place + from.firstDecay},
        record{fetch<DecayRecord>(from.tree.decays, decay)},
        mode{fetch<ModeRecord>(from.tables.modes, record.mode)},
        parent{fetch<MomentumRecord>(from.tree.momenta, record.node)},
        random{from.tree.random<N>(record.event, record.item)},
        firstDaughter{gather(from.offsets, place) + from.firstNode} {}

  template <int Capacity>
  BT_KERNEL DecayChain<N, Capacity> chain() const {
    return {random, list.tables.lines, mode.firstProduct, mode.products, parent.mass};
  }

  BT_KERNEL void setDaughter(Ints<N> body, const ThreeVector<Real>& momentum, Real mass) const {
    const auto product = fetch<ProductRecord>(list.tables.products, mode.firstProduct + body);
    list.tree.template setNode<N>(firstDaughter + product.slot,
                                  {product.tag, decay, record.event, random.childItem(product.slot)},
                                  momentum, mass);
  }
};

/// Such as K0 -> K0S: the particle only changes its name.
struct DecayToOne {
  static constexpr KernelInfo info{"decay", "DecayToOne", Lanes::doubles};
  DecayList list;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Decaying<N> own{list, items};
    own.setDaughter(0, {own.parent.px, own.parent.py, own.parent.pz}, own.parent.mass);
  }
};

struct DecayToTwo {
  static constexpr KernelInfo info{"decay", "DecayToTwo", Lanes::doubles};
  DecayList list;
  bool aligned;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Doubles<N>;
    const Decaying<N> own{list, items};
    const Quad<Real> uniform = own.random.template uniforms<double>(DecayDraw::directions);
    const FourVector<Real> parent = own.parent.fourVector();
    const ThreeVector<Real> axis = aligned ? alignedDirection(own, parent, uniform)
                                           : direction(fma(uniform.a, Real{2}, Real{-1}), uniform.b);
    const auto chain = own.template chain<2>();
    const Real momentum = twoBodyMomentum(own.parent.mass, chain.mass(0), chain.mass(1));
    const FourVector<Real> atRest{sqrt(fma(momentum, momentum, square(chain.mass(0)))), momentum * axis};
    const ThreeVector<Real> first = fromRestFrame(atRest, parent, own.parent.mass).p;
    own.setDaughter(0, first, chain.mass(0));
    own.setDaughter(1, parent.p - first, chain.mass(1));
  }

private:
  /// About the direction of the grandparent. The largest of three uniform numbers has the density 3 x^2, and
  /// the middle one 6 x (1 - x).
  template <int N>
  BT_KERNEL ThreeVector<Doubles<N>> alignedDirection(const Decaying<N>& own,
                                                     const FourVector<Doubles<N>>& parent,
                                                     const Quad<Doubles<N>>& uniform) const {
    using Real = Doubles<N>;
    const Ints<N> origin = fetch<NodeRecord>(list.tree.nodes, own.record.node).origin;
    const auto grandparent =
        fetch<MomentumRecord>(list.tree.momenta, fetch<DecayRecord>(list.tree.decays, origin).node);
    const ThreeVector<Real> axis = unit(toRestFrame(grandparent.fourVector(), parent, own.parent.mass).p);
    const Quad<Real> three = own.random.template uniforms<double>(DecayDraw::helicity);
    const Real upper = max(three.a, three.b);
    const Real middle = clamp(three.c, min(three.a, three.b), upper);
    const Real cosine =
        select(wide<N>(own.mode.element == int{Element::longitudinal}),
               copySign(max(upper, three.c), uniform.a - 0.5), fma(middle, Real{2}, Real{-1}));
    return directionAbout(axis, cosine, uniform.b);
  }
};

template <int Capacity>
struct DecayByChain {
  static constexpr KernelInfo info{"decay", Capacity == 3 ? "DecayToThree" : "DecayToMany", Lanes::doubles,
                                   1024};
  DecayList list;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Doubles<N>;
    const Decaying<N> own{list, items};
    auto chain = own.template chain<Capacity>();
    chain.sample(own.mode.element);
    const FourVector<Real> parent = own.parent.fourVector();
    chain.emit([&](Ints<N> body, const FourVector<Real>& atRest, Real mass) {
      own.setDaughter(body, fromRestFrame(atRest, parent, own.parent.mass).p, mass);
    });
  }
};

using DecayToThree = DecayByChain<3>;
using DecayToMany = DecayByChain<maxBodies>;

}  // namespace bt::detail::cascade

#pragma once

// The daughters of decays whose modes name them.

#include "Core/Base/Units.h"
#include "Core/Decay/detail/PhaseSpace.h"

namespace bt::detail::cascade {

/// Some of a wave's decays, and where their daughters go.
struct DecayList {
  DecayTables tables;
  DecayTree tree;
  WaveDraws draws;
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
  MomentumRecord<Real> parent;
  FourVector<Real> frame;
  Real inverseMass;
  Quad<Ints<N>> drawn;
  Ints<N> firstDaughter;

  BT_KERNEL Decaying(const DecayList& from, Items<N> items)
      : list{from},
        place{items.load(from.listed)},
        decay{place + from.firstDecay},
        record{fetch<DecayRecord>(from.tree.decays, decay)},
        parent{fetch<MomentumRecord>(from.tree.momenta, record.node)},
        frame{parent.fourVector()},
        inverseMass{1.0 / parent.mass},
        drawn{fetch<Quad>(from.draws.records, place)},
        firstDaughter{gather(from.offsets, place) + from.firstNode} {}

  /// Moves the parent along a straight line to where it decays.
  BT_KERNEL void fly() const {
    const auto start = fetch<PointRecord>(list.tree.points, gather(list.draws.origins, place));
    const Real stretch = widen(drawn.d) * inverseMass;
    scatterPacked(list.tree.points, decay,
                  Quad<Real>{fma(stretch, parent.px, start.x), fma(stretch, parent.py, start.y),
                             fma(stretch, parent.pz, start.z),
                             fma(stretch * (1 / constants::lightSpeed), frame.e, start.time)});
  }

  BT_KERNEL ThreeVector<Real> isotropicAxis() const {
    const ThreeVector<Real> rough{widen(drawn.a), widen(drawn.b), widen(drawn.c)};
    // The series of 1 / sqrt(1 + excess) takes a float's unit vector to a double's precision.
    const Real excess = dot(rough, rough) - 1.0;
    return fma(excess, fma(excess, Real{0.375}, Real{-0.5}), Real{1}) * rough;
  }

  /// The momentum of the first of two daughters, which leaves along `axis` in the parent's rest frame.
  BT_KERNEL ThreeVector<Real> firstOfTwo(const ThreeVector<Real>& axis, Real first, Real second) const {
    const Real momentum = twoBodyMomentum(parent.mass, first, second);
    const Real energy = fma((first - second) * (first + second), inverseMass, parent.mass) * 0.5;
    const Real share = fma(momentum, dot(axis, frame.p) / (frame.e + parent.mass), energy) * inverseMass;
    return addScaled(share, frame.p, momentum * axis);
  }

  BT_KERNEL ModeRecord<Ints<N>> mode() const { return fetch<ModeRecord>(list.tables.modes, record.mode); }
  BT_KERNEL DecayRandom<N> random() const { return list.tree.template random<N>(record.event, record.item); }

  BT_KERNEL void setDaughter(Ints<N> slot, Ints<N> tag, const ThreeVector<Real>& momentum, Real mass) const {
    list.tree.template setNode<N>(
        firstDaughter + slot, {tag, decay, record.event, childItem<N>(record.item, slot)}, momentum, mass);
  }

  BT_KERNEL void setProduct(Ints<N> index, const ThreeVector<Real>& momentum, Real mass) const {
    const auto product = fetch<ProductRecord>(list.tables.products, index);
    setDaughter(product.slot, product.tag, momentum, mass);
  }

private:
  BT_KERNEL static Real widen(Ints<N> floatBits) { return convert<double>(bitCast<float>(floatBits)); }
};

/// For partonic decays, whose daughters come later.
struct FlyToDecay {
  static constexpr KernelInfo info{"decay", "FlyToDecay", Lanes::doubles};
  DecayList list;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    Decaying<N>{list, items}.fly();
  }
};

/// Such as K0 -> K0S: the particle only changes its name.
struct DecayToOne {
  static constexpr KernelInfo info{"decay", "DecayToOne", Lanes::doubles};
  DecayList list;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Decaying<N> own{list, items};
    own.fly();
    own.setProduct(own.mode().firstProduct, own.frame.p, own.parent.mass);
  }
};

/// Two daughters of fixed mass, back to back in any direction.
struct DecayToPair {
  static constexpr KernelInfo info{"decay", "DecayToPair", Lanes::doubles};
  DecayList list;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Decaying<N> own{list, items};
    const auto pair = fetch<PairRecord>(list.tables.pairs, own.record.mode);
    const ThreeVector<Doubles<N>> first =
        own.firstOfTwo(own.isotropicAxis(), pair.firstMass, pair.secondMass);
    own.fly();
    own.setDaughter(0, convert<int>(pair.firstTag), first, pair.firstMass);
    own.setDaughter(1, convert<int>(pair.secondTag), own.frame.p - first, pair.secondMass);
  }
};

/// Two daughters with line shapes, or from an aligned parent.
struct DecayToTwo {
  static constexpr KernelInfo info{"decay", "DecayToTwo", Lanes::doubles};
  DecayList list;
  bool aligned;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Decaying<N> own{list, items};
    const auto mode = own.mode();
    const DecayChain<N, 2> chain{own.random(), list.tables.lines, mode.firstProduct, 2,
                                 mode.element, own.parent.mass};
    const ThreeVector<Doubles<N>> first = own.firstOfTwo(
        aligned ? alignedAxis(own, mode.element) : own.isotropicAxis(), chain.mass(0), chain.mass(1));
    own.fly();
    own.setProduct(mode.firstProduct, first, chain.mass(0));
    own.setProduct(mode.firstProduct + 1, own.frame.p - first, chain.mass(1));
  }

private:
  /// About the direction of the grandparent. The largest of three uniform numbers has the density 3 x^2, and
  /// the middle one 6 x (1 - x).
  template <int N>
  BT_KERNEL ThreeVector<Doubles<N>> alignedAxis(const Decaying<N>& own, Ints<N> element) const {
    using Real = Doubles<N>;
    const auto origin = fetch<DecayRecord>(list.tree.decays, gather(list.draws.origins, own.place));
    const FourVector<Real> grandparent = fetch<MomentumRecord>(list.tree.momenta, origin.node).fourVector();
    const ThreeVector<Real> axis = unit(toRestFrame(grandparent, own.frame, own.parent.mass).p);
    const Quad<Real> three = own.random().template uniforms<double>(DecayDraw::helicity);
    const Real upper = max(three.a, three.b);
    const Real middle = clamp(three.c, min(three.a, three.b), upper);
    const Real cosine =
        select(wide<N>(element == int{Element::longitudinal}),
               copySign(max(upper, three.c), own.isotropicAxis().z), fma(middle, Real{2}, Real{-1}));
    return directionAbout(axis, cosine, three.d);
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
    own.fly();
    const auto mode = own.mode();
    DecayChain<N, Capacity> chain{own.random(),  list.tables.lines, mode.firstProduct,
                                  mode.products, mode.element,      own.parent.mass};
    chain.sample();
    chain.emit([&](Ints<N> body, const FourVector<Real>& atRest, Real mass) {
      own.setProduct(mode.firstProduct + body, fromRestFrame(atRest, own.frame, own.parent.mass).p, mass);
    });
  }
};

using DecayToThree = DecayByChain<3>;
using DecayToMany = DecayByChain<maxBodies>;

}  // namespace bt::detail::cascade

#pragma once

// The daughters of decays whose modes name them.

#include "Core/Base/Units.h"
#include "Core/Decay/detail/PhaseSpace.h"

namespace bt::detail::cascade {

/// The series of 1 / sqrt(1 + excess) takes a float's unit vector to a double's precision.
template <int N>
BT_KERNEL ThreeVector<Doubles<N>> exactUnit(const ThreeVector<Floats<N>>& unit) {
  using Real = Doubles<N>;
  const ThreeVector<Real> rough{convert<double>(unit.x), convert<double>(unit.y), convert<double>(unit.z)};
  const Real excess = fma(rough.x, rough.x, fma(rough.y, rough.y, fma(rough.z, rough.z, Real{-1})));
  return fma(excess, fma(excess, Real{0.375}, Real{-0.5}), Real{1}) * rough;
}

/// The momentum of either of two daughters in their parent's rest frame, and the energy of the first.
template <class Real>
struct TwoBodies {
  Real momentum, energy;

  BT_KERNEL TwoBodies(Real mass, Real inverseMass, Real first, Real second) {
    const Real sum = first + second;
    const Real difference = first - second;
    const Real half = inverseMass * 0.5;
    momentum = sqrt(max((mass - sum) * (mass + sum), Real{0}) *
                    max((mass - difference) * (mass + difference), Real{0})) *
               half;
    energy = fma(sum, difference, square(mass)) * half;
  }
};

/// The momentum of the first of two daughters, which leaves along `axis` in the parent's rest frame.
template <class Real>
BT_KERNEL ThreeVector<Real> firstOfTwo(const RestFrame<Real>& parent, const ThreeVector<Real>& axis,
                                       Real firstMass, Real secondMass) {
  const TwoBodies<Real> atRest{parent.mass, parent.inverseMass, firstMass, secondMass};
  return parent.toLab({atRest.energy, atRest.momentum * axis});
}

/// Moves every particle of a wave along a straight line to its vertex, and gives it two daughters of fixed
/// mass. That is right for four in five; leaving the others out would cost more than it does to overwrite or
/// ignore their nodes.
struct DecayToPairs {
  static constexpr KernelInfo info{"decay", "DecayToPairs", Lanes::doubles, 8192, 2};
  Span<const Packed<double>> pairs;
  DecayTree tree;
  Wave wave;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    // A full call has code of its own, without the tests for spare lanes.
    if (N > 1 && items.full()) {
      decay(Items<N>{items.first(), N});
    } else {
      decay(items);
    }
  }

private:
  template <int N>
  BT_KERNEL void decay(Items<N> items) const {
    using Real = Doubles<N>;
    const auto in = [&](Span<int> column) {
      return [&, column](int item) { return column[wave.firstVertex + item]; };
    };
    const RestFrame<Real> parent{fetch<MomentumRecord>(items, tree.momenta, in(tree.nodes))};
    const auto pair = fetch<PairRecord>(items, pairs, in(tree.modes));
    const ThreeVector<Real> axis = exactUnit<N>({items.load(wave.x), items.load(wave.y), items.load(wave.z)});
    const ThreeVector<Real> first = firstOfTwo(parent, axis, pair.firstMass, pair.secondMass);

    const auto start = fetch<PointRecord>(items, tree.points, in(tree.origins));
    const Real stretch = convert<double>(items.load(wave.cTau)) * parent.inverseMass;
    const FourVector<Real>& k = parent.momentum;
    storePacked(items, tree.points,
                {fma(stretch, k.p.x, start.x), fma(stretch, k.p.y, start.y), fma(stretch, k.p.z, start.z),
                 fma(stretch * (1 / constants::lightSpeed), k.e, start.time)},
                wave.firstVertex);

    const ThreeVector<Real> second = k.p - first;
    storePacked<2>(items, tree.momenta, {first.x, first.y, first.z, pair.firstMass}, wave.firstNode);
    storePacked<2>(items, tree.momenta, {second.x, second.y, second.z, pair.secondMass}, wave.firstNode + 1);
  }
};

/// Some of a wave's decays.
struct DecayList {
  DecayTables tables;
  DecayTree tree;
  Wave wave;
  Span<const int> listed;  ///< places in the wave
  /// Each decay gets `stride` new nodes, or keeps the two that it has if that is 0.
  int firstNode, stride;
};

/// One decay of a list in each lane.
template <int N>
struct Decaying {
  using Real = Doubles<N>;
  const DecayList& list;
  Ints<N> place, vertex;
  LinkRecord<Ints<N>> link;
  ModeRecord<Ints<N>> mode;
  RestFrame<Real> parent;

  BT_KERNEL Decaying(const DecayList& from, Items<N> items)
      : list{from},
        place{items.load(from.listed)},
        vertex{place + from.wave.firstVertex},
        link{fetch<LinkRecord>(from.tree.links, vertex)},
        mode{fetch<ModeRecord>(from.tables.modes, gather(from.tree.modes, vertex))},
        parent{fetch<MomentumRecord>(from.tree.momenta, gather(from.tree.nodes, vertex))} {
    if (from.stride > 0) {
      link.firstNode = items.index() * from.stride + from.firstNode;
      scatterPacked(from.tree.links, vertex,
                    Quad<Ints<N>>{link.firstNode, link.firstProduct, link.event, link.item});
    }
  }

  BT_KERNEL ThreeVector<Floats<N>> isotropicAxis() const {
    return {gather(list.wave.x, place), gather(list.wave.y, place), gather(list.wave.z, place)};
  }
  BT_KERNEL DecayRandom<N> random() const { return list.tree.template random<N>(link.event, link.item); }

  template <int Bodies>
  BT_KERNEL BodyMasses<N, Bodies> drawMasses() const {
    return {random(), list.tables.lines, mode.firstProduct, Bodies, mode.element, parent.mass};
  }
  BT_KERNEL Ints<N> nodeOf(Ints<N> body) const {
    return link.firstNode + fetch<ProductRecord>(list.tables.products, mode.firstProduct + body).slot;
  }
};

/// Two daughters with line shapes, or from an aligned parent.
struct DecayToTwo {
  static constexpr KernelInfo info{"decay", "DecayToTwo", Lanes::doubles, 4096, 2};
  DecayList list;
  bool aligned;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Decaying<N> own{list, items};
    const auto mass = own.template drawMasses<2>();
    const ThreeVector<Doubles<N>> first = firstOfTwo(
        own.parent, exactUnit<N>(aligned ? alignedAxis(own) : own.isotropicAxis()), mass[0], mass[1]);
    list.tree.setNode<N>(own.nodeOf(0), first, mass[0]);
    list.tree.setNode<N>(own.nodeOf(1), own.parent.momentum.p - first, mass[1]);
  }

private:
  /// About the direction of the grandparent. The largest of three uniform numbers has the density 3 x^2, and
  /// the middle one 6 x (1 - x).
  template <int N>
  BT_KERNEL ThreeVector<Floats<N>> alignedAxis(const Decaying<N>& own) const {
    using Real = Floats<N>;
    const DecayTree& tree = list.tree;
    const auto grandparent =
        fetch<MomentumRecord>(tree.momenta, gather(tree.nodes, gather(tree.origins, own.vertex)));
    const auto axis = unit(toRestFrame(grandparent.fourVector(), own.parent.momentum, own.parent.mass).p);
    const Quad<Real> three = own.random().template uniforms<float>(DecayDraw::helicity);
    const Real upper = max(three.a, three.b);
    const Real middle = clamp(three.c, min(three.a, three.b), upper);
    const Real cosine =
        select(own.mode.element == int{Element::longitudinal},
               copySign(max(upper, three.c), gather(list.wave.z, own.place)), fma(middle, Real{2}, Real{-1}));
    return directionAbout(
        ThreeVector<Real>{convert<float>(axis.x), convert<float>(axis.y), convert<float>(axis.z)}, cosine,
        three.d);
  }
};

struct DecayToThree {
  static constexpr KernelInfo info{"decay", "DecayToThree", Lanes::doubles, 1024, 2};
  DecayList list;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Doubles<N>;
    const Decaying<N> own{list, items};
    const RestFrame<Real>& parent = own.parent;
    const auto mass = own.template drawMasses<3>();
    const Floats<N> turns = own.random().template uniforms<float>(DecayDraw::directions).a;
    const Recoil<N> recoil = sampleThreeBodies<N>(
        own.random(), own.mode.element, {parent.mass, mass[0], mass[1], mass[2]}, MaskOf<Ints<N>>{true});

    const ThreeVector<Floats<N>> roughAxis = own.isotropicAxis();
    const ThreeVector<Real> axis = exactUnit<N>(roughAxis);
    const ThreeVector<Real> inSystem = exactUnit<N>(directionAbout(roughAxis, recoil.cosine, turns));
    const Real inverseSystem = 1.0 / recoil.mass;
    const TwoBodies<Real> outer{parent.mass, parent.inverseMass, mass[0], recoil.mass};
    const TwoBodies<Real> inner{recoil.mass, inverseSystem, mass[1], mass[2]};

    // The system moves against the axis, so its boost changes only a's energy and its momentum along that.
    const Real systemEnergy = parent.mass - outer.energy;
    const Real along = inner.momentum * dot(inSystem, axis);
    const Real energy = fma(systemEnergy, inner.energy, -(outer.momentum * along)) * inverseSystem;
    const Real gain =
        fma(systemEnergy - recoil.mass, along, -(outer.momentum * inner.energy)) * inverseSystem;
    const ThreeVector<Real> b = parent.toLab({outer.energy, outer.momentum * axis});
    const ThreeVector<Real> a = parent.toLab({energy, addScaled(gain, axis, inner.momentum * inSystem)});
    list.tree.setNode<N>(own.nodeOf(0), b, mass[0]);
    list.tree.setNode<N>(own.nodeOf(1), a, mass[1]);
    list.tree.setNode<N>(own.nodeOf(2), parent.momentum.p - b - a, mass[2]);
  }
};

struct DecayToMany {
  static constexpr KernelInfo info{"decay", "DecayToMany", Lanes::doubles, 1024, 2};
  DecayList list;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Doubles<N>;
    const Decaying<N> own{list, items};
    DecayChain<N> chain{own.random(),      list.tables.lines, own.mode.firstProduct,
                        own.mode.products, own.mode.element,  own.parent.mass};
    chain.sample();
    chain.emit([&](Ints<N> body, const FourVector<Real>& atRest, Real mass) {
      list.tree.setNode<N>(own.nodeOf(body), own.parent.toLab(atRest), mass);
    });
  }
};

}  // namespace bt::detail::cascade

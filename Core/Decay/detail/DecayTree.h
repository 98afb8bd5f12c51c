#pragma once

// The decay trees of a batch while they grow. A vertex is a decay: a point, a mode and a run of nodes, which
// are its daughters' momenta. Everything else about a daughter follows from the mode, so it is not stored.
// Only the last step turns nodes into rows.
//
// A particle that no mode names has a vertex to itself, with its species as the sole product: each row of
// the input, a root, and each daughter of a partonic decay.

#include "Core/Compute/FourVector.h"
#include "Core/Compute/Lineage.h"
#include "Core/Decay/detail/DecayTables.h"

namespace bt::detail::cascade {

/// What a vertex hands down to its daughters.
template <class Int>
struct LinkRecord {
  Int firstNode, firstProduct;
  Int event;  ///< in the batch
  Int item;   ///< of the decaying particle's lineage
};

template <class Real>
struct MomentumRecord {
  Real px, py, pz, mass;

  BT_KERNEL FourVector<Real> fourVector() const { return onShell(ThreeVector<Real>{px, py, pz}, mass); }
};

/// The rest frame of a decaying particle.
template <class Real>
struct RestFrame {
  Real mass;
  FourVector<Real> momentum;
  Real inverseMass, inverseSum;  ///< the sum of mass and energy

  BT_KERNEL explicit RestFrame(const MomentumRecord<Real>& parent)
      : mass{parent.mass}, momentum{parent.fourVector()} {
    const Real sum = momentum.e + mass;
    const Real inverseProduct = 1.0 / (sum * mass);
    inverseMass = inverseProduct * sum;
    inverseSum = inverseProduct * mass;
  }

  BT_KERNEL ThreeVector<Real> toLab(const FourVector<Real>& atRest) const {
    return addScaled(fma(dot(atRest.p, momentum.p), inverseSum, atRest.e) * inverseMass, momentum.p,
                     atRest.p);
  }
};

template <class Real>
struct PointRecord {
  Real x, y, z, time;
};

/// The particles of one generation, while they decay.
struct Wave {
  int firstVertex;
  int firstNode;  ///< of two for each particle
  Span<int> events, lineageItems;
  OffspringRecord<Span<int>> species;
  Span<int> kinds;
  Span<float> x, y, z;  ///< an isotropic direction
  Span<float> cTau;     ///< c times the proper time

  template <int N>
  BT_KERNEL void setParents(Items<N> items, Ints<N> event, Ints<N> item,
                            const OffspringRecord<Ints<N>>& own) const {
    items.store(events, event);
    items.store(lineageItems, item);
    items.store(species.firstColumn, own.firstColumn);
    items.store(species.columnMask, own.columnMask);
    items.store(species.cTauBits, own.cTauBits);
    items.store(species.tag, own.tag);
  }
};

/// Names a particle of a wave: the vertex that made it, counted from the wave's first such vertex, and which
/// of its unstable products it is.
struct WaveEntry {
  static constexpr int vertexShift = 5;
  static_assert(maxBodies <= 1 << vertexShift);
};

/// The draws of one particle's lineage.
struct DecayDraw {
  static constexpr unsigned mode = 0;
  static constexpr unsigned openMode = 1;
  static constexpr unsigned helicity = 2;
  static constexpr unsigned axis = 3;
  static constexpr unsigned directions = 0x10;  ///< one for every two bodies
  static constexpr unsigned masses = 0x100;     ///< maxBodies for each attempt
  static constexpr unsigned trials = 0x10000;   ///< maxBodies for each trial
};

/// The children of a particle's lineage, beyond its daughters.
struct DecayChild {
  static constexpr unsigned hadronisation = 0x40000000;
  static constexpr unsigned newMode = 0x40000001;
  static constexpr unsigned partonTrials = 0x40000002;  ///< and up
};

struct DecayCounter {
  static constexpr int unknown = 0, redraws = 1, count = 2;
};

template <int N>
struct DecayRandom {
  RandomKey<> key;
  Lineage<N> lineage;

  BT_KERNEL RandomBlock<N> block(unsigned draw) const { return lineage.block(key, draw); }

  template <class T>
  BT_KERNEL Quad<Lane<T, N>> uniforms(unsigned draw) const {
    return lineage.template uniforms<T>(key, draw);
  }
};

/// The lineage item of an item's child with that number.
template <int N>
BT_KERNEL Ints<N> childItem(Ints<N> item, Ints<N> number) {
  return bitCast<int>(
      Lineage<N>{0U, 0U, bitCast<std::uint32_t>(item)}.child(bitCast<std::uint32_t>(number)).item);
}

/// The low and high half of each event's number.
struct EventNumbers {
  Span<const Packed<int>> words;  ///< empty if the low halves count up from the first, and the high ones stay
  Lineage<> first;

  template <int N>
  BT_KERNEL Lineage<N> lineageOf(Ints<N> event, Words<N> item) const {
    if (words.empty()) {
      return {bitCast<std::uint32_t>(event) + first.eventLow, first.eventHigh, item};
    }
    const Quad<Ints<N>> halves = gatherPacked(words, event);
    return {bitCast<std::uint32_t>(halves.a), bitCast<std::uint32_t>(halves.b), item};
  }
};

struct DecayTree {
  RandomKey<> key;
  EventNumbers numbers;
  Span<int> counters;
  Span<Packed<double>> momenta;  ///< the nodes

  // For each vertex.
  Span<Packed<double>> points;
  Span<Packed<int>> links;
  Span<int> daughters;  ///< 0 for a partonic decay, and if the particle did not decay after all
  Span<int> unstable;   ///< of those
  Span<int> firstRows;  ///< of those, within the event; at first known for roots alone
  Span<int> modes;
  Span<int> attempts;  ///< modes that were drawn in vain before this one

  // The particle that decays there.
  Span<int> nodes;
  Span<int> origins;  ///< the vertex that made it
  Span<int> slots;    ///< its place among the daughters there

  template <int N>
  BT_KERNEL DecayRandom<N> random(Ints<N> event, Ints<N> item) const {
    return {key, numbers.lineageOf<N>(event, bitCast<std::uint32_t>(item))};
  }

  template <int N>
  BT_KERNEL void setNode(Ints<N> node, const ThreeVector<Doubles<N>>& momentum, Doubles<N> mass) const {
    scatterPacked(momenta, node, Quad<Doubles<N>>{momentum.x, momentum.y, momentum.z, mass});
  }
};

/// Selects doubles by a comparison of ints.
template <int N>
BT_KERNEL MaskOf<Doubles<N>> wide(MaskOf<Ints<N>> mask) {
  return maskFor<Doubles<N>>(mask);
}

}  // namespace bt::detail::cascade

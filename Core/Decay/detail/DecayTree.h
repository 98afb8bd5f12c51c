#pragma once

// The decay trees of a batch while they grow. A node is a particle: first the input's unstable ones, the
// roots, then their descendants as they are made. Only the last step turns nodes into rows.

#include "Core/Compute/FourVector.h"
#include "Core/Compute/Items.h"
#include "Core/Compute/Lineage.h"
#include "Core/Decay/detail/DecayTables.h"

namespace bt::detail::cascade {

template <class Int>
struct NodeRecord {
  Int tag;
  Int origin;  ///< the decay that made it
  Int event;   ///< in the batch
  Int item;    ///< of its lineage
};

/// Each root has a decay without a mode as its origin, which holds where it starts.
template <class Int>
struct DecayRecord {
  Int node;
  Int mode;  ///< -1 if the particle did not decay after all
  Int event, item;
};

template <class Real>
struct MomentumRecord {
  Real px, py, pz, mass;

  BT_KERNEL FourVector<Real> fourVector() const { return onShell(ThreeVector<Real>{px, py, pz}, mass); }
};

template <class Real>
struct PointRecord {
  Real x, y, z, time;
};

/// What is drawn for every decay of a wave, before its kind is known.
struct WaveDraws {
  Span<Packed<int>> records;  ///< floats: an isotropic direction, and c times the proper time
  Span<int> origins;          ///< of the decaying particles
};

/// The draws of one particle's lineage.
struct DecayDraw {
  static constexpr unsigned mode = 0;
  static constexpr unsigned mixing = 1;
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

struct DecayTree {
  RandomKey<> key;
  Span<const Packed<int>> eventWords;  ///< the low and high half of each event's number
  Span<Packed<int>> nodes;
  Span<Packed<double>> momenta;  ///< of the nodes
  Span<Packed<int>> decays;
  Span<Packed<double>> points;  ///< of the decays
  Span<int> counters;

  template <int N>
  BT_KERNEL DecayRandom<N> random(Ints<N> event, Ints<N> item) const {
    const Quad<Ints<N>> words = gatherPacked(eventWords, event);
    return {key,
            {bitCast<std::uint32_t>(words.a), bitCast<std::uint32_t>(words.b), bitCast<std::uint32_t>(item)}};
  }

  template <int N>
  BT_KERNEL void setNode(Ints<N> node, const NodeRecord<Ints<N>>& record,
                         const ThreeVector<Doubles<N>>& momentum, Doubles<N> mass) const {
    scatterPacked(nodes, node, Quad<Ints<N>>{record.tag, record.origin, record.event, record.item});
    scatterPacked(momenta, node, Quad<Doubles<N>>{momentum.x, momentum.y, momentum.z, mass});
  }
};

/// Selects doubles by a comparison of ints.
template <int N>
BT_KERNEL MaskOf<Doubles<N>> wide(MaskOf<Ints<N>> mask) {
  return maskFor<Doubles<N>>(mask);
}

}  // namespace bt::detail::cascade

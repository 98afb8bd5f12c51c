#pragma once

// The partons and clusters of a batch, as columns.

#include "Core/Compute/FourVector.h"
#include "Core/Compute/Items.h"
#include "Core/Compute/Lineage.h"

namespace bt::detail {

struct VectorColumns {
  Span<double> x, y, z;

  template <class Index>
  BT_KERNEL auto at(Index index) const {
    return ThreeVector<LaneLike<double, Index>>{gather(x, index), gather(y, index), gather(z, index)};
  }
  BT_KERNEL void set(int index, const ThreeVector<double>& vector) const {
    x[index] = vector.x;
    y[index] = vector.y;
    z[index] = vector.z;
  }
  template <int N>
  BT_KERNEL ThreeVector<Doubles<N>> load(Items<N> items) const {
    return {items.load(x), items.load(y), items.load(z)};
  }
  template <int N>
  BT_KERNEL void store(Items<N> items, const ThreeVector<Doubles<N>>& vector, int offset = 0) const {
    items.store(x, vector.x, offset);
    items.store(y, vector.y, offset);
    items.store(z, vector.z, offset);
  }
  template <int N>
  BT_KERNEL void scatter(Items<N> items, Ints<N> where, const ThreeVector<Doubles<N>>& vector) const {
    items.scatter(x, where, vector.x);
    items.scatter(y, where, vector.y);
    items.scatter(z, where, vector.z);
  }
};

/// Directions in a rest frame, about its axis. Floats will do, since they are normalised again in double.
struct DirectionColumns {
  Span<float> x, y, z;

  template <int N>
  BT_KERNEL ThreeVector<Doubles<N>> load(Items<N> items) const {
    return {convert<double>(items.load(x)), convert<double>(items.load(y)), convert<double>(items.load(z))};
  }
  template <int N>
  BT_KERNEL void store(Items<N> items, const ThreeVector<Floats<N>>& vector) const {
    items.store(x, vector.x);
    items.store(y, vector.y);
    items.store(z, vector.z);
  }
};

struct LineageColumns {
  Span<std::uint32_t> eventLow, eventHigh, item;

  template <class Index>
  BT_KERNEL Lineage<widthOf<Index>> at(Index index) const {
    return {gather(eventLow, index), gather(eventHigh, index), gather(item, index)};
  }
  template <int N>
  BT_KERNEL Lineage<N> load(Items<N> items) const {
    return {items.load(eventLow), items.load(eventHigh), items.load(item)};
  }
  template <int N>
  BT_KERNEL void store(Items<N> items, const Lineage<N>& lineage, int offset = 0) const {
    items.store(eventLow, lineage.eventLow, offset);
    items.store(eventHigh, lineage.eventHigh, offset);
    items.store(item, lineage.item, offset);
  }
};

/// The draws of one lineage. A parton and the cluster of its triplet end share theirs.
struct Draw {
  static constexpr std::uint32_t gluon = 0, decay = 1, masses = 2, singleHadron = 3, fissionAngle = 4;
  static constexpr std::uint32_t firstTrial = 16;  ///< of fission, or else of the choice of hadrons
};

struct PartonState {
  VectorColumns momentum;  ///< once gluons have split, that of the triplet end
  VectorColumns antitripletMomentum;
  Span<double> mass;  ///< once gluons have split, that of either end
  Span<int> flavour;
  Span<int> wasGluon;
  Span<int> next, previous;  ///< along the colour line, from colour to anticolour; -1 at its ends
  Span<float> reconnectionDraw;
  LineageColumns lineage;
};

/// Bits of ClusterState::leading: that end is a quark from the shower.
inline constexpr int leadingTriplet = 1, leadingAntitriplet = 2;

struct ClusterState {
  VectorColumns momentum;
  /// Of a massless vector that points, in the rest frame, along the triplet end. A boost along that axis
  /// leaves it so, and the products of fission therefore inherit it.
  VectorColumns axis;
  Span<double> mass;
  Span<float> roughMass;  ///< rounded down
  Span<int> triplet, antitriplet, leading;
  Span<int> next;  ///< the system's next cluster, or -1
  LineageColumns lineage;
};

/// Takes a mass so far down that whatever fits it in float fits the true one in double.
inline constexpr float roughness = 1 - 1e-6F;

template <RealLane Real>
BT_KERNEL LaneLike<float, Real> roughMassOf(Real mass) {
  return convert<float>(mass) * roughness;
}

}  // namespace bt::detail

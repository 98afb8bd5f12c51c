#pragma once

// The partons and clusters of a batch.

#include "Core/Compute/FourVector.h"
#include "Core/Compute/ItemLoops.h"
#include "Core/Compute/Lineage.h"
#include "Core/Compute/RandomBits.h"
#include "Core/Compute/Records.h"
#include "Core/Hadronisation/detail/Flavours.h"

namespace bt::detail {

/// The draws of one lineage. A parton and the cluster of its triplet end share theirs.
struct Draw {
  static constexpr std::uint32_t gluon = 0, decay = 1, singleHadron = 3, fissionAngle = 4;
  static constexpr std::uint32_t firstTrial = 16;  ///< of fission, or else of the choice of hadrons
};

template <class Int>
BT_KERNEL FourVector<LaneLike<double, Int>> gatherMomentum(Span<const Packed<double>> records, Int index) {
  const auto [e, x, y, z] = gatherPacked(records, index);
  return {e, {x, y, z}};
}

template <class Int>
BT_KERNEL void scatterMomentum(Span<Packed<double>> records, Int index,
                               const FourVector<LaneLike<double, Int>>& momentum) {
  scatterPacked(records, index,
                Quad<LaneLike<double, Int>>{momentum.e, momentum.p.x, momentum.p.y, momentum.p.z});
}

/// A cluster or a hadron.
template <class Real>
struct Body {
  ThreeVector<Real> momentum;
  Real mass;
};

template <class Int>
BT_KERNEL Body<LaneLike<double, Int>> gatherBody(Span<const Packed<double>> records, Int index) {
  const auto [x, y, z, mass] = gatherPacked(records, index);
  return {{x, y, z}, mass};
}

template <class Int>
BT_KERNEL void scatterBody(Span<Packed<double>> records, Int index, const Body<LaneLike<double, Int>>& body) {
  const auto& [momentum, mass] = body;
  scatterPacked(records, index, Quad<LaneLike<double, Int>>{momentum.x, momentum.y, momentum.z, mass});
}

/// Calls visit(member, mask of the lanes that have it) along one list in each lane. `next` is negative at a
/// list's end, and a lane then stays at its last member.
template <class Int, class Next, class Visit>
BT_KERNEL void walk(Int first, Next next, Visit visit) {
  Int member = first;
  MaskOf<Int> present{true};
  do {
    visit(member, present);
    const Int following = next(member);
    present = following >= 0;
    member = select(present, following, member);
  } while (any(present));
}

/// The same from `begin` up to `end`, which must be further on.
template <class Int, class Visit>
BT_KERNEL void walkRange(Int begin, Int end, Visit visit) {
  const Int last = end - 1;
  walk(
      begin, [&](Int member) { return select(member < last, member + 1, Int{-1}); }, visit);
}

struct LineageColumns {
  Span<std::uint32_t> eventLow, eventHigh, item;

  template <int N>
  BT_KERNEL Lineage<N> load(Items<N> items) const {
    return {items.load(eventLow), items.load(eventHigh), items.load(item)};
  }
};

struct PartonState {
  Span<Packed<double>> given, fitted;  ///< four-momenta before and after they take their constituent masses
  Span<double> mass;                   ///< that mass
  Span<int> flavour;
  Span<int> next, previous;  ///< along the colour line, from colour to anticolour; -1 at its ends
  LineageColumns lineage;
};

/// Bits of ClusterTag::leading: that end is a quark from the shower.
inline constexpr int leadingTriplet = 1, leadingAntitriplet = 2;

template <int N>
struct ClusterTag {
  Lineage<N> lineage;
  Ints<N> triplet, antitriplet, leading;

  BT_KERNEL Ints<N> ends() const { return endsOf(triplet, antitriplet); }
};

template <class Real>
struct ClusterShape {
  /// Of a massless vector that points, in the rest frame, along the triplet end. The products of fission
  /// inherit it.
  ThreeVector<Real> axis;
  Real roughMass;  ///< rounded down
};

/// Each parton has the place of the cluster of its triplet end, which is void if it has none. The products of
/// fission follow after a gap of one, so that a system's list ends where it reaches the next system's
/// partons.
struct ClusterState {
  Span<Packed<double>> bodies;
  Span<Packed<float>> shapes;
  Span<Packed<int>> tags;
  Span<int> links;  ///< twice the next cluster, and 1 more unless this one is void

  template <class Int>
  BT_KERNEL ClusterShape<LaneLike<float, Int>> shapeAt(Int cluster) const {
    const auto [x, y, z, mass] = gatherQuad(shapes, cluster, 0);
    return {{x, y, z}, mass};
  }

  template <class Int>
  BT_KERNEL ClusterTag<widthOf<Int>> tagAt(Int cluster) const {
    const auto [low, high, item, flavours] = gatherPacked(Span<const Packed<int>>{tags}, cluster);
    return {{bitCast<std::uint32_t>(low), bitCast<std::uint32_t>(high), bitCast<std::uint32_t>(item)},
            flavours & 0xFF,
            (flavours >> 8) & 0xFF,
            flavours >> 16};
  }

  template <int N>
  BT_KERNEL void set(Ints<N> cluster, const ClusterTag<N>& tag, const ClusterShape<Floats<N>>& shape,
                     const Body<Doubles<N>>& body) const {
    scatterBody(bodies, cluster, body);
    scatterQuad(shapes, cluster, 0,
                Quad<Floats<N>>{shape.axis.x, shape.axis.y, shape.axis.z, shape.roughMass});
    scatterPacked(tags, cluster,
                  Quad<Ints<N>>{bitCast<int>(tag.lineage.eventLow), bitCast<int>(tag.lineage.eventHigh),
                                bitCast<int>(tag.lineage.item),
                                tag.triplet | (tag.antitriplet << 8) | (tag.leading << 16)});
  }
};

/// Takes a mass so far down that whatever fits it in float fits the true one in double.
inline constexpr float roughness = 1 - 1e-6F;

}  // namespace bt::detail

#pragma once

// One generation of cluster fission: equations 3 and 4 of Sule, "Towards Hadronisation on GPUs".

#include "Core/Hadronisation/detail/Kinematics.h"
#include "Core/Hadronisation/detail/State.h"
#include "Core/Hadronisation/detail/Tables.h"

namespace bt::detail {

/// The flavour from the vacuum and the masses of the two products.
///
/// The model draws a flavour and two uniform numbers until the masses fit, which near the threshold they
/// seldom do. The numbers that can fit lie in a triangle for quarks, and in a rectangle for diquarks. So they
/// are drawn from those, and each flavour less often by the area.
template <int N>
class FissionDraw {
public:
  using Real = Floats<N>;

  Real first, second;

  BT_KERNEL FissionDraw(const ClusterParameters& parameters, const Quad<Real>& ends, Real mass,
                        const Lineage<N>& lineage, const RandomKey<>& key)
      : parameters_{parameters},
        mass_{mass},
        endMass_{ends.a, ends.b},
        inversePower_{1.0F / ends.c},
        total_{ends.d} {
    findRegions(ends.c);
    // check() makes sure that the lightest split fits, and that so many trials all but never fail.
    constexpr std::uint32_t mostDraws = 10000;
    first = endMass_[0] + parameters.vacuumMass[0];
    second = endMass_[1] + parameters.vacuumMass[0];
    for (std::uint32_t draw = 0; draw < mostDraws && any(open_); ++draw) {
      const RandomBlock<N> bits = lineage.block(key, Draw::firstTrial + draw);
      attempt(bits.word[0], bits.word[1]);
      attempt(bits.word[2], bits.word[3]);
    }
  }

  BT_KERNEL Ints<N> flavour() const {
    Ints<N> chosen = 0;
    BT_UNROLL
    for (int place = 1; place < vacuumFlavours; ++place) {
      chosen = select(pick_ > parameters_.vacuumUpTo[place - 1], Ints<N>{vacuumFlavour(place)}, chosen);
    }
    return chosen;
  }

private:
  /// Shares x1 + x2 <= 1 of the room have x1^power + x2^power <= max(1, 2^(1 - power)).
  BT_KERNEL void findRegions(Real power) {
    const float lightest = parameters_.vacuumMass[0];
    const Real room = mass_ - endMass_[0] - endMass_[1];
    const Real heaviest = min(0.5F * room, parameters_.vacuumMass[strangeFlavour]);
    const Real bulge = quickExp(max(1.0F - power, 0.0F) * RealFormat<float>::ln2);
    BT_UNROLL
    for (int i = 0; i < 2; ++i) {
      corner_[i] = quickExp(power * quickLog(lightest / (mass_ - endMass_[i] - lightest)));
      const Real whole = quickExp(power * quickLog(room / (mass_ - endMass_[i] - heaviest)));
      side_[i] = min(whole, 1.0F) - corner_[i];
      leg_[i] = whole * bulge;
    }
    const Real left = max(1.0F - corner_[0] / leg_[0] - corner_[1] / leg_[1], 1e-4F);
    leg_[0] *= left;
    leg_[1] *= left;
    area_ = 0.5F * leg_[0] * leg_[1] / (side_[0] * side_[1]);
    overArea_ = 1.0F / area_;
  }

  BT_KERNEL void attempt(Words<N> one, Words<N> two) {
    const float quarks = parameters_.vacuumUpTo[strangeFlavour];
    const Real ofQuarks = area_ * quarks;
    const Real place = uniformOf<18>(((one & 0x1FFU) << 9) | (two & 0x1FFU)) * (ofQuarks + (total_ - quarks));
    const auto quark = place < ofQuarks;
    const Real pick = min(select(quark, place * overArea_, (place - ofQuarks) + quarks), total_);
    Real popped = parameters_.vacuumMass[0];
    BT_UNROLL
    for (int heavier = 1; heavier < vacuumFlavours; ++heavier) {
      if (startsVacuumMass(heavier)) {
        popped =
            select(pick > parameters_.vacuumUpTo[heavier - 1], Real{parameters_.vacuumMass[heavier]}, popped);
      }
    }

    const Real uniform[2] = {openUnit<N>(one), openUnit<N>(two)};
    const auto folded = quark && uniform[0] + uniform[1] > 1.0F;
    Real drawn[2];
    BT_UNROLL
    for (int i = 0; i < 2; ++i) {
      const Real inside =
          fma(select(folded, 1.0F - uniform[i], uniform[i]), select(quark, leg_[i], side_[i]), corner_[i]);
      const Real share = quickExp(inversePower_ * quickLog(inside));
      drawn[i] = fma(mass_ - endMass_[i] - popped, share, endMass_[i]);
    }
    const auto fits = open_ && drawn[0] >= endMass_[0] + popped && drawn[1] >= endMass_[1] + popped &&
                      drawn[0] + drawn[1] <= mass_;
    pick_ = select(fits, pick, pick_);
    first = select(fits, drawn[0], first);
    second = select(fits, drawn[1], second);
    open_ = open_ && !fits;
  }

  const ClusterParameters& parameters_;
  Real mass_, endMass_[2], inversePower_, total_;
  Real corner_[2], leg_[2], side_[2];
  Real area_, overArea_;  ///< of the triangle, over that of the rectangle
  Real pick_{0};
  MaskOf<Real> open_{true};
};

/// The clusters that one generation of fission has left: first those in their parents' places, then those in
/// the new places from `first` on. The primary clusters are a generation without fissions.
struct Generation {
  int first = 0, fissions = 0;
};

/// The first product takes its parent's place, the second a new one.
struct SplitClusters {
  static constexpr KernelInfo info{"hadronisation", "SplitClusters", Lanes::floats, 2048, 1};
  ClusterParameters parameters;
  Span<const EndsRecord> ends;
  Span<const float> fissionMass;
  RandomKey<> key;
  ClusterState clusters;
  Span<int> parents;  ///< of the clusters in new places
  Generation earlier, made;
  Span<const int> chosen;  ///< among the earlier generation
  Span<int> heavy;         ///< flags for the new one

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    const Ints<N> candidate = items.load(chosen);
    const auto inPlace = candidate < earlier.fissions;
    const Ints<N> cluster = select(inPlace, gather(parents, select(inPlace, candidate, 0) + earlier.first),
                                   candidate + (earlier.first - earlier.fissions));
    const Ints<N> added = items.index() + made.first;
    items.store(parents, cluster, made.first);
    items.store(clusters.links, gather(clusters.links, cluster), made.first);
    items.scatter(clusters.links, cluster, (added << 1) + 1);

    const ClusterTag<N> tag = clusters.tagAt(cluster);
    const auto [axis, mass] = clusters.shapeAt(cluster);
    const FissionDraw<N> split{parameters, gatherQuad(ends, tag.ends(), 0), mass, tag.lineage, key};
    const Ints<N> flavour = split.flavour();
    const ClusterTag<N> firstTag{tag.lineage.child(0U), tag.triplet, flavour, tag.leading & leadingTriplet};
    const ClusterTag<N> secondTag{tag.lineage.child(1U), flavour, tag.antitriplet,
                                  tag.leading & leadingAntitriplet};
    const Real firstRough = split.first * roughness;
    const Real secondRough = split.second * roughness;
    items.store(heavy, oneIf<Ints<N>>(firstRough >= gather(fissionMass, firstTag.ends())));
    items.store(heavy, oneIf<Ints<N>>(secondRough >= gather(fissionMass, secondTag.ends())), made.fissions);

    const Heading<Real> way = heading(axis, twoBodyMomentum(mass, split.first, split.second), tag.lineage);
    const Body<Doubles<N>> parent = gatherBody(clusters.bodies, cluster);
    const Doubles<N> firstMass = convert<double>(split.first);
    const Doubles<N> secondMass = convert<double>(split.second);
    const ThreeVector<Doubles<N>> first =
        firstProduct(way, parent.momentum, parent.mass, firstMass, secondMass);
    clusters.set<N>(cluster, firstTag, {axis, firstRough}, {first, firstMass});
    clusters.set<N>(added, secondTag, {axis, secondRough}, {parent.momentum - first, secondMass});
  }

private:
  /// Along the axis, but for a transverse momentum whose mean square is fissionPt^2 where there is room.
  template <int N>
  BT_KERNEL Heading<Floats<N>> heading(const ThreeVector<Floats<N>>& axis, Floats<N> momentum,
                                       const Lineage<N>& lineage) const {
    if (parameters.fissionPt == 0) {
      return {axis, 1.0F, {0.0F, 0.0F, 0.0F}};
    }
    const Quad<Floats<N>> random = lineage.template uniforms<float>(key, Draw::fissionAngle);
    return alignedHeading(axis, square(momentum * (1 / parameters.fissionPt)) * 2.0F, random.a, random.b);
  }
};

/// Moves the clusters to larger arrays.
struct CopyClusters {
  static constexpr KernelInfo info{"hadronisation", "CopyClusters", Lanes::one};
  ClusterState from, to;
  Span<const int> fromParents;
  Span<int> toParents;

  BT_KERNEL void operator()(int cluster) const {
    to.bodies[cluster] = from.bodies[cluster];
    to.shapes[cluster] = from.shapes[cluster];
    to.tags[cluster] = from.tags[cluster];
    to.links[cluster] = from.links[cluster];
    toParents[cluster] = fromParents[cluster];
  }
};

/// Calls visit(cluster, mask of the lanes in which it is new and not void) along each system's list.
template <class Int, class Visit>
BT_KERNEL void walkClusters(Span<const int> links, Int begin, Int end, Visit visit) {
  Int cluster = begin;
  MaskOf<Int> present = begin < end;
  while (any(present)) {
    const Int link = gather(links, cluster);
    visit(cluster, present && (link & 1) == 1);
    present = present && (link >> 1) != end;
    cluster = select(present, link >> 1, cluster);
  }
}

struct CountClusters {
  static constexpr KernelInfo info{"hadronisation", "CountClusters", Lanes::floats, 4096, 2};
  Span<const int> partonOffsets, links;
  Span<int> counts;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    Ints<N> count = 0;
    walkClusters(links, items.load(partonOffsets), items.load(partonOffsets, 1),
                 [&](Ints<N> /*cluster*/, auto real) { count += oneIf<Ints<N>>(real); });
    items.store(counts, count);
  }
};

/// Lists each system's clusters along its colour lines.
struct OrderClusters {
  static constexpr KernelInfo info{"hadronisation", "OrderClusters", Lanes::floats, 4096, 2};
  Span<const int> partonOffsets, links, clusterOffsets;
  Span<int> order;  ///< after the clusters, a place for each system takes what is not wanted

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Ints<N> unwanted = items.index() + clusterOffsets[clusterOffsets.size() - 1];
    Ints<N> place = items.load(clusterOffsets);
    walkClusters(links, items.load(partonOffsets), items.load(partonOffsets, 1),
                 [&](Ints<N> cluster, auto real) {
                   items.scatter(order, select(real, place, unwanted), cluster);
                   place += oneIf<Ints<N>>(real);
                 });
  }
};

}  // namespace bt::detail

#pragma once

// One generation of cluster fission: equations 3 and 4 of Sule, "Towards Hadronisation on GPUs".

#include "Core/Hadronisation/detail/Kinematics.h"
#include "Core/Hadronisation/detail/Tables.h"

namespace bt::detail {

/// What was drawn for each cluster that splits.
struct Fissions {
  Span<int> cluster;
  Span<float> firstMass, secondMass;
  DirectionColumns heading;
};

/// Draws the flavour and masses of the two products. The first takes its parent's place, the second a new
/// one.
struct DrawFission {
  static constexpr KernelInfo info{"hadronisation", "DrawFission", Lanes::floats, 2048};
  ClusterParameters parameters;
  TableViews tables;
  RandomKey<> key;
  Span<const int> candidates, chosen;
  ClusterState clusters;
  int firstFree;
  Fissions fissions;
  Span<int> products, heavy;  ///< the first products, then the second

  template <int N>
  struct Split {
    Ints<N> flavour;
    Floats<N> first, second;
  };

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Ints<N> cluster = gather(candidates, items.load(chosen));
    const Ints<N> triplet = gather(clusters.triplet, cluster);
    const Ints<N> antitriplet = gather(clusters.antitriplet, cluster);
    const Floats<N> mass = gather(clusters.roughMass, cluster);
    const Lineage<N> lineage = clusters.lineage.at(cluster);
    const Split<N> split = draw(mass, gatherQuad(tables.ends, endsOf(triplet, antitriplet), 0), lineage);

    items.store(fissions.cluster, cluster);
    items.store(fissions.firstMass, split.first);
    items.store(fissions.secondMass, split.second);
    fissions.heading.store(items, heading(twoBodyMomentum(mass, split.first, split.second), lineage));

    const Ints<N> leading = gather(clusters.leading, cluster);
    const Ints<N> added = items.index() + firstFree;
    const Floats<N> firstRough = split.first * roughness;
    const Floats<N> secondRough = split.second * roughness;
    items.store(clusters.roughMass, secondRough, firstFree);
    items.store(clusters.triplet, split.flavour, firstFree);
    items.store(clusters.antitriplet, antitriplet, firstFree);
    items.store(clusters.leading, leading & leadingAntitriplet, firstFree);
    items.store(clusters.next, gather(clusters.next, cluster), firstFree);
    clusters.lineage.store(items, lineage.child(1U), firstFree);

    items.scatter(clusters.roughMass, cluster, firstRough);
    items.scatter(clusters.antitriplet, cluster, split.flavour);
    items.scatter(clusters.leading, cluster, leading & leadingTriplet);
    items.scatter(clusters.next, cluster, added);
    items.scatter(clusters.lineage.item, cluster, lineage.child(0U).item);

    const int count = fissions.cluster.size();
    items.store(products, cluster);
    items.store(products, added, count);
    items.store(heavy,
                oneIf<Ints<N>>(firstRough >= gather(tables.fissionMass, endsOf(triplet, split.flavour))));
    items.store(heavy,
                oneIf<Ints<N>>(secondRough >= gather(tables.fissionMass, endsOf(split.flavour, antitriplet))),
                count);
  }

private:
  template <int N>
  BT_KERNEL Split<N> draw(Floats<N> mass, const Quad<Floats<N>>& ends, const Lineage<N>& lineage) const {
    const auto& [firstEnd, secondEnd, inversePower, vacuumTotal] = ends;
    // check() makes sure that the lightest split fits, and that so many trials all but never fail.
    constexpr std::uint32_t mostTrials = 20000;
    Split<N> split{0, firstEnd + parameters.vacuumMass[0], secondEnd + parameters.vacuumMass[0]};
    MaskOf<Floats<N>> open{true};
    for (std::uint32_t trial = 0; trial < mostTrials && any(open); ++trial) {
      const Quad<Floats<N>> random = lineage.template uniforms<float>(key, Draw::firstTrial + trial);
      Ints<N> flavour = 0;
      Floats<N> popped = parameters.vacuumMass[0];
      BT_UNROLL
      for (int place = 1; place < vacuumFlavours; ++place) {
        const auto beyond = random.a * vacuumTotal > parameters.vacuumUpTo[place - 1];
        flavour = select(beyond, Ints<N>{vacuumFlavour(place)}, flavour);
        popped = select(beyond, Floats<N>{parameters.vacuumMass[place]}, popped);
      }
      const Floats<N> first = fma(mass - firstEnd - popped, exp(inversePower * log(random.b)), firstEnd);
      const Floats<N> second = fma(mass - secondEnd - popped, exp(inversePower * log(random.c)), secondEnd);
      const auto fits =
          open && first >= firstEnd + popped && second >= secondEnd + popped && first + second <= mass;
      split = {select(fits, flavour, split.flavour), select(fits, first, split.first),
               select(fits, second, split.second)};
      open = open && !fits;
    }
    return split;
  }

  /// Along the axis, but for a transverse momentum whose mean square is fissionPt^2 where there is room.
  template <int N>
  BT_KERNEL ThreeVector<Floats<N>> heading(Floats<N> momentum, const Lineage<N>& lineage) const {
    if (parameters.fissionPt == 0) {
      return {0.0F, 0.0F, 1.0F};
    }
    const Quad<Floats<N>> random = lineage.template uniforms<float>(key, Draw::fissionAngle);
    return alignedDirection(square(momentum / parameters.fissionPt) * 2.0F, random.a, random.b);
  }
};

struct SplitClusters {
  static constexpr KernelInfo info{"hadronisation", "SplitClusters", Lanes::doubles};
  Fissions fissions;
  ClusterState clusters;
  int firstFree;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Ints<N> cluster = items.load(fissions.cluster);
    const Doubles<N> firstMass = convert<double>(items.load(fissions.firstMass));
    const Doubles<N> secondMass = convert<double>(items.load(fissions.secondMass));
    const ThreeVector<Doubles<N>> momentum = clusters.momentum.at(cluster);
    const ThreeVector<Doubles<N>> axis = clusters.axis.at(cluster);
    const ThreeVector<Doubles<N>> first = firstProductAbout(
        momentum, gather(clusters.mass, cluster), axis, fissions.heading.load(items), firstMass, secondMass);
    clusters.momentum.scatter(items, cluster, first);
    items.scatter(clusters.mass, cluster, firstMass);
    clusters.momentum.store(items, momentum - first, firstFree);
    clusters.axis.store(items, axis, firstFree);
    items.store(clusters.mass, secondMass, firstFree);
  }
};

/// Moves the clusters to larger columns.
struct CopyClusters {
  static constexpr KernelInfo info{"hadronisation", "CopyClusters", Lanes::doubles};
  ClusterState from, to;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    to.momentum.store(items, from.momentum.load(items));
    to.axis.store(items, from.axis.load(items));
    items.store(to.mass, items.load(from.mass));
    items.store(to.roughMass, items.load(from.roughMass));
    items.store(to.triplet, items.load(from.triplet));
    items.store(to.antitriplet, items.load(from.antitriplet));
    items.store(to.leading, items.load(from.leading));
    items.store(to.next, items.load(from.next));
    to.lineage.store(items, from.lineage.load(items));
  }
};

}  // namespace bt::detail

#pragma once

// From clusters whose products are chosen to hadrons with momenta.

#include "Core/Hadronisation/Hadroniser.h"
#include "Core/Hadronisation/Reshuffle.h"
#include "Core/Hadronisation/detail/ChoiceKernels.h"
#include "Core/Hadronisation/detail/Kinematics.h"

namespace bt::detail {

/// Where clusters become single hadrons, the whole system makes up for the change of their masses.
struct FitSingles {
  static constexpr KernelInfo info{"hadronisation", "FitSingles", Lanes::doubles, 1024, 2};
  Span<const int> chosen, clusterOffsets;
  Span<Packed<double>> bodies;
  int firstSpare;  ///< from here on each item has a body that takes what is not wanted
  ClusterProducts products;
  Span<int> failed;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Doubles<N>;
    const Ints<N> system = items.load(chosen);
    const Ints<N> begin = gather(clusterOffsets, system);
    const Ints<N> end = gather(clusterOffsets, system + 1);
    const auto each = [&](auto visit) {
      walkRange(begin, end, [&](Ints<N> place, auto present) {
        const Ints<N> cluster = gather(products.cluster, place);
        const Body<Real> body = gatherBody(bodies, cluster);
        const Real single = gather(products.singleMass, place);
        visit(cluster, onShell(body.momentum, body.mass), select(single > 0.0, single, body.mass), present);
      });
    };
    const Reshuffle<Real> reshuffle{[&](auto visit) {
      each([&](Ints<N> /*cluster*/, const FourVector<Real>& momentum, Real mass, auto present) {
        visit(momentum, mass, maskFor<Real>(present));
      });
    }};
    each([&](Ints<N> cluster, const FourVector<Real>& momentum, Real mass, auto present) {
      scatterBody(bodies, select(present, cluster, items.index() + firstSpare),
                  Body<Real>{reshuffle.moved(momentum, mass).p, mass});
    });
    forEachItemIf(items, !reshuffle.fits(), [&](int item, int /*lane*/) { failed[chosen[item]] = 1; });
  }
};

/// The hadrons of all clusters, those of systems that have failed included.
struct HadronList {
  Span<Packed<double>> bodies;
  Span<int> species;
};

struct DecayClusters {
  static constexpr KernelInfo info{"hadronisation", "DecayClusters", Lanes::floats, 4096, 2};
  Span<const LineRecord> lines;
  Span<const double> poleMass;
  RandomKey<> key;
  ClusterState clusters;
  ClusterProducts products;
  Span<const int> places;  ///< of each cluster's first hadron
  HadronList hadrons;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    const Ints<N> cluster = items.load(products.cluster);
    const RandomBlock<N> bits = clusters.tagAt(cluster).lineage.block(key, Draw::decay);
    const auto [axis, mass] = clusters.shapeAt(cluster);
    const Ints<N> pair = items.load(products.species);
    const Ints<N> first = pair >> 16;
    const Ints<N> second = pair & 0xFFFF;

    // One hadron, chosen at random, draws its mass first and leaves the other room for its pole mass.
    const auto swapped = (bitCast<int>(bits.word[0]) & 1) == 1;
    const Quad<Real> early = gatherQuad(lines, select(swapped, second, first), 0);
    const Quad<Real> late = gatherQuad(lines, select(swapped, first, second), 0);
    const Real earlyMass = drawMass(early, mass - late.a, openUnit<N>(bits.word[0]));
    const Heading<Real> heading = alignedHeading(axis, items.load(products.alignment),
                                                 openUnit<N>(bits.word[2]), openUnit<N>(bits.word[3]));
    const Real lateMass =
        drawMass(late, mass - select(earlyMass > 0.0F, earlyMass, early.a), openUnit<N>(bits.word[1]));
    const Doubles<N> firstMass = exactMass(poleMass, first, select(swapped, lateMass, earlyMass));
    const Doubles<N> secondMass = exactMass(poleMass, second, select(swapped, earlyMass, lateMass));

    const Body<Doubles<N>> parent = gatherBody(clusters.bodies, cluster);
    const auto momentum = firstProduct(heading, parent.momentum, parent.mass, firstMass, secondMass);
    const Ints<N> place = items.load(places);
    const Ints<N> last = items.load(places, 1) - 1;
    const auto single = maskFor<Doubles<N>>(last == place);
    // A single hadron overwrites the second.
    scatterBody(hadrons.bodies, last, Body<Doubles<N>>{parent.momentum - momentum, secondMass});
    scatterBody(
        hadrons.bodies, place,
        Body<Doubles<N>>{select(single, parent.momentum, momentum), select(single, parent.mass, firstMass)});
    items.scatter(hadrons.species, last, second);
    items.scatter(hadrons.species, place, first);
  }
};

struct CountHadrons {
  static constexpr KernelInfo info{"hadronisation", "CountHadrons", Lanes::one};
  Span<const int> clusterOffsets, places, failed;
  Span<int> firsts, counts;

  BT_KERNEL void operator()(int system) const {
    firsts[system] = places[clusterOffsets[system]];
    counts[system] = failed[system] != 0 ? 0 : places[clusterOffsets[system + 1]] - firsts[system];
  }
};

/// Leaves out the systems that have failed.
struct CollectHadrons {
  static constexpr KernelInfo info{"hadronisation", "CollectHadrons", Lanes::one, 2048};
  Span<const int> firsts, offsets;
  HadronList from;
  Span<Hadron> to;

  BT_KERNEL void operator()(int system) const {
    for (int i = firsts[system], place = offsets[system]; place < offsets[system + 1]; ++i, ++place) {
      const auto [momentum, mass] = gatherBody(from.bodies, i);
      to[place] = {momentum.x, momentum.y, momentum.z, mass, from.species[i]};
    }
  }
};

}  // namespace bt::detail

#pragma once

// Which hadrons a cluster decays to: equation 5 of Sule, "Towards Hadronisation on GPUs".

#include "Core/Hadronisation/detail/Kinematics.h"
#include "Core/Hadronisation/detail/Tables.h"
#include "Core/Species/LineShape.h"

namespace bt::detail {

struct Fate {
  static constexpr int pair = 0, preferablySingle = 1, single = 2;
};

/// What each cluster turns into. A single hadron is the first.
struct ClusterProducts {
  Span<int> fate;
  Span<int> firstSpecies, secondSpecies;
  Span<float> firstMass, secondMass;  ///< 0 stands for the pole mass, in double
  DirectionColumns heading;
  VectorColumns firstMomentum;
};

/// From a hadron's line, up to `highest`; 0 if its mass is fixed.
template <RealLane Real>
BT_KERNEL Real drawMass(const Quad<Real>& line, Real highest, Real uniform) {
  const auto& [pole, width, minMass, maxMass] = line;
  const Real mass = breitWignerMass(pole, max(width, Real{1e-6F}), minMass, min(maxMass, highest), uniform);
  return select(width > Real{0}, mass, Real{0});
}

template <class Int>
BT_KERNEL auto exactMass(Span<const double> poleMass, Int species, LaneLike<float, Int> drawn) {
  const auto mass = convert<double>(drawn);
  return select(mass > 0.0, mass, gather(poleMass, species));
}

/// The search for each cluster's pair, by rejection. A few clusters need many trials, so it goes in rounds,
/// each with those that are left.
struct PairSearch {
  Span<float> openSlots, envelope;
  Span<int> firstSlot, slot;
};

/// Decides between mesons, baryons and a single hadron, and draws the direction.
struct OpenChannels {
  static constexpr KernelInfo info{"hadronisation", "OpenChannels", Lanes::floats};
  float alignment;
  TableViews tables;
  RandomKey<> key;
  ClusterState clusters;
  ClusterProducts products;
  PairSearch search;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    const Real mass = items.load(clusters.roughMass);
    const Ints<N> ends = endsOf(items.load(clusters.triplet), items.load(clusters.antitriplet));
    const auto leading = items.load(clusters.leading) != 0;
    const auto [window, leadingAlignment, leadingBaryonChance, baryonChance] =
        gatherQuad(tables.ends, ends, 1);
    const auto [forBaryons, forSingle, forCosine, forAzimuth] =
        clusters.lineage.load(items).template uniforms<float>(key, Draw::decay);

    const Quad<Real> mesons = gatherQuad(tables.lists, ends * 2, 0);
    const Quad<Real> baryons = gatherQuad(tables.lists, ends * 2 + 1, 0);
    const auto baryonic = mass > baryons.a && forBaryons < select(leading, leadingBaryonChance, baryonChance);
    const Real surplus = max(mass - select(baryonic, baryons.a, mesons.a), Real{0});
    const Real bin = min(sqrt(surplus) * select(baryonic, baryons.b, mesons.b), Real{massBins - 1});
    const Ints<N> list = ends * 2 + oneIf<Ints<N>>(baryonic);
    const Quad<Real> limits = gatherQuad(tables.bins, list * massBins + convert<int>(bin), 0);
    items.store(search.openSlots, limits.a);
    items.store(search.envelope, limits.b * surplus * square(mass + mass));
    items.store(search.firstSlot, convert<int>(select(baryonic, baryons.c, mesons.c)));

    const auto withinWindow = mass < fma(window, forSingle, mesons.a);
    items.store(products.fate, select(surplus > 0.0F, oneIf<Ints<N>>(withinWindow), Ints<N>{Fate::single}));
    products.heading.store(
        items, alignedDirection(select(leading, leadingAlignment, Real{alignment}), forCosine, forAzimuth));
  }
};

/// Draws slots among the open ones, and accepts one in proportion to its pair's momentum. Without success a
/// cluster keeps the lightest pair.
struct TryPairs {
  static constexpr KernelInfo info{"hadronisation", "TryPairs", Lanes::floats, 4096};
  TableViews tables;
  RandomKey<> key;
  ClusterState clusters;
  PairSearch search;
  std::uint32_t firstDraw, endDraw;
  Span<const int> earlier, chosen;  ///< the last round's clusters and those of them that are left; else empty
  Span<int> tried, left;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    const bool all = earlier.empty();
    const Ints<N> cluster = all ? items.index() : gather(earlier, items.load(chosen));
    const auto fetch = [&](auto column) { return all ? items.load(column) : gather(column, cluster); };
    const Lineage<N> lineage{fetch(clusters.lineage.eventLow), fetch(clusters.lineage.eventHigh),
                             fetch(clusters.lineage.item)};
    const Real mass = fetch(clusters.roughMass);
    const Real openSlots = fetch(search.openSlots);
    const Real envelope = fetch(search.envelope);
    const Ints<N> firstSlot = fetch(search.firstSlot);

    Ints<N> slot = firstSlot;
    auto undecided = envelope > 0.0F;
    const auto attempt = [&](Real forSlot, Real forMomentum) {
      const Ints<N> candidate = firstSlot + convert<int>(min(forSlot * openSlots, openSlots - 1.0F));
      const Quad<Real> channel = gatherQuad(tables.channels, gather(tables.slots, candidate), 0);
      const Real sum = channel.a + channel.b;
      const Real difference = channel.a - channel.b;
      const Real kallen =
          max(mass - sum, Real{0}) * (mass + sum) * ((mass - difference) * (mass + difference));
      const auto accepted = undecided && square(forMomentum) * envelope < kallen * channel.c;
      slot = select(accepted, candidate, slot);
      undecided = undecided && !accepted;
    };
    for (std::uint32_t draw = firstDraw; draw < endDraw && any(undecided); ++draw) {
      const Quad<Real> random = lineage.template uniforms<float>(key, Draw::firstTrial + draw);
      attempt(random.a, random.b);
      attempt(random.c, random.d);
    }
    items.scatter(search.slot, cluster, slot);
    items.store(tried, cluster);
    items.store(left, oneIf<Ints<N>>(undecided));
  }
};

/// One hadron, chosen at random, draws its mass first and leaves the other room for its pole mass.
struct DrawHadronMasses {
  static constexpr KernelInfo info{"hadronisation", "DrawHadronMasses", Lanes::floats};
  TableViews tables;
  RandomKey<> key;
  ClusterState clusters;
  Span<const int> slot;
  ClusterProducts products;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Ints<N> pair =
        bitCast<int>(gatherQuad(tables.channels, gather(tables.slots, items.load(slot)), 0).d);
    const Ints<N> first = pair >> 16;
    const Ints<N> second = pair & 0xFFFF;
    const Floats<N> mass = items.load(clusters.roughMass);
    const Quad<Floats<N>> random = clusters.lineage.load(items).template uniforms<float>(key, Draw::masses);
    const auto swapped = random.a < 0.5F;
    const Quad<Floats<N>> early = gatherQuad(tables.lines, select(swapped, second, first), 0);
    const Quad<Floats<N>> late = gatherQuad(tables.lines, select(swapped, first, second), 0);
    const Floats<N> earlyMass = drawMass(early, mass - late.a, random.b);
    const Floats<N> lateMass = drawMass(late, mass - select(earlyMass > 0.0F, earlyMass, early.a), random.c);
    items.store(products.firstSpecies, first);
    items.store(products.secondSpecies, second);
    items.store(products.firstMass, select(swapped, lateMass, earlyMass));
    items.store(products.secondMass, select(swapped, earlyMass, lateMass));
  }
};

}  // namespace bt::detail

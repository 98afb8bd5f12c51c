#pragma once

// From clusters to hadrons: equation 5 of Sule, "Towards Hadronisation on GPUs".

#include "Core/Hadronisation/Hadroniser.h"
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

/// Picks each cluster's pair of hadrons, their masses and their direction.
struct ChooseHadrons {
  static constexpr KernelInfo info{"hadronisation", "ChooseHadrons", Lanes::floats, 4096};
  float alignment;
  TableViews tables;
  RandomKey<> key;
  ClusterState clusters;
  ClusterProducts products;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    const Lineage<N> lineage = clusters.lineage.load(items);
    const Real mass = items.load(clusters.roughMass);
    const Ints<N> ends = endsOf(items.load(clusters.triplet), items.load(clusters.antitriplet));
    const auto leading = items.load(clusters.leading) != 0;
    const auto [window, leadingAlignment, leadingBaryonChance, baryonChance] =
        gatherQuad(tables.ends, ends, 1);
    const auto [forBaryons, forSingle, forCosine, forAzimuth] =
        lineage.template uniforms<float>(key, Draw::decay);

    const Quad<Real> mesons = gatherQuad(tables.lists, ends * 2, 0);
    const Quad<Real> baryons = gatherQuad(tables.lists, ends * 2 + 1, 0);
    const auto open = mass > mesons.a;
    const auto baryonic = mass > baryons.a && forBaryons < select(leading, leadingBaryonChance, baryonChance);
    const Quad<Real> list{select(baryonic, baryons.a, mesons.a), select(baryonic, baryons.b, mesons.b),
                          select(baryonic, baryons.c, mesons.c), 0.0F};
    const Ints<N> pair = drawPair(mass, ends * 2 + oneIf<Ints<N>>(baryonic), list, open, lineage);
    const Ints<N> first = pair >> 16;
    const Ints<N> second = pair & 0xFFFF;

    const auto withinWindow = mass < fma(window, forSingle, mesons.a);
    items.store(products.fate, select(open, oneIf<Ints<N>>(withinWindow), Ints<N>{Fate::single}));
    items.store(products.firstSpecies, first);
    items.store(products.secondSpecies, second);
    drawMasses(items, mass, first, second, lineage);
    products.heading.store(
        items, alignedDirection(select(leading, leadingAlignment, Real{alignment}), forCosine, forAzimuth));
  }

private:
  /// Draws a slot among the open ones, and accepts it in proportion to the pair's momentum.
  template <int N>
  BT_KERNEL Ints<N> drawPair(Floats<N> mass, Ints<N> listIndex, const Quad<Floats<N>>& list,
                             MaskOf<Floats<N>> undecided, const Lineage<N>& lineage) const {
    using Real = Floats<N>;
    const Real surplus = max(mass - list.a, Real{0});
    const Ints<N> bin = convert<int>(min(sqrt(surplus) * list.b, Real{massBins - 1}));
    const Quad<Real> limits = gatherQuad(tables.bins, listIndex * massBins + bin, 0);
    const Ints<N> firstSlot = convert<int>(list.c);
    const Real envelope = limits.b * surplus * square(mass + mass);

    constexpr std::uint32_t mostTrials =
        500;  // then the lightest pair, which is all that is likely to be open
    Ints<N> slot = firstSlot;
    const auto attempt = [&](Real forSlot, Real forMomentum) {
      const Ints<N> tried = firstSlot + convert<int>(min(forSlot * limits.a, limits.a - 1.0F));
      const Quad<Real> channel = gatherQuad(tables.channels, gather(tables.slots, tried), 0);
      const Real sum = channel.a + channel.b;
      const Real difference = channel.a - channel.b;
      const Real kallen =
          max(mass - sum, Real{0}) * (mass + sum) * ((mass - difference) * (mass + difference));
      const auto accepted = undecided && square(forMomentum) * envelope < kallen * channel.c;
      slot = select(accepted, tried, slot);
      undecided = undecided && !accepted;
    };
    for (std::uint32_t trial = 0; trial < mostTrials && any(undecided); ++trial) {
      const Quad<Real> random = lineage.template uniforms<float>(key, Draw::firstTrial + trial);
      attempt(random.a, random.b);
      attempt(random.c, random.d);
    }
    return bitCast<int>(gatherQuad(tables.channels, gather(tables.slots, slot), 0).d);
  }

  /// One hadron, chosen at random, draws first and leaves the other room for its pole mass.
  template <int N>
  BT_KERNEL void drawMasses(Items<N> items, Floats<N> mass, Ints<N> first, Ints<N> second,
                            const Lineage<N>& lineage) const {
    const Quad<Floats<N>> random = lineage.template uniforms<float>(key, Draw::masses);
    const auto swapped = random.a < 0.5F;
    const Quad<Floats<N>> early = gatherQuad(tables.lines, select(swapped, second, first), 0);
    const Quad<Floats<N>> late = gatherQuad(tables.lines, select(swapped, first, second), 0);
    const Floats<N> earlyMass = drawMass(early, mass - late.a, random.b);
    const Floats<N> lateMass = drawMass(late, mass - select(earlyMass > 0.0F, earlyMass, early.a), random.c);
    items.store(products.firstMass, select(swapped, lateMass, earlyMass));
    items.store(products.secondMass, select(swapped, earlyMass, lateMass));
  }
};

/// Counts each system's hadrons. Where clusters become single hadrons, the whole system makes up for the
/// change of their masses.
struct SettleSingleHadrons {
  static constexpr KernelInfo info{"hadronisation", "SettleSingleHadrons", Lanes::one, 1024};
  bool lightest;
  TableViews tables;
  RandomKey<> key;
  Span<const int> clusterOffsets;
  ClusterState clusters;
  ClusterProducts products;
  Span<int> hadrons;

  BT_KERNEL void operator()(int system) const {
    const int head = clusterOffsets[system] < clusterOffsets[system + 1] ? clusterOffsets[system] : -1;
    const auto each = [&](auto visit) {
      for (int cluster = head; cluster >= 0; cluster = clusters.next[cluster]) {
        visit(cluster);
      }
    };
    int count = 0;
    int singles = 0;
    bool possible = true;
    each([&](int cluster) {
      ++count;
      if (products.fate[cluster] == Fate::pair) {
        return;
      }
      const bool alone = cluster == head && clusters.next[head] < 0;
      const bool forced = products.fate[cluster] == Fate::single;
      const bool single = !alone && chooseSingle(cluster);
      products.fate[cluster] = single ? Fate::single : Fate::pair;
      singles += single ? 1 : 0;
      possible = possible && (single || !forced);
    });
    const auto finalMass = [&](int cluster) {
      return products.fate[cluster] == Fate::single
                 ? exactMass(tables.poleMass, products.firstSpecies[cluster], products.firstMass[cluster])
                 : clusters.mass[cluster];
    };
    possible = possible && (singles == 0 || reshuffle(clusters.momentum, clusters.mass, each, finalMass));
    hadrons[system] = possible ? 2 * count - singles : 0;
  }

private:
  /// The hadron's own weight, damped by its distance from the cluster's mass.
  BT_KERNEL float weightAt(int entry, float mass) const {
    constexpr float reach = 0.15F;  // GeV
    const SingleHadron& hadron = tables.singles[entry];
    return hadron.weight / square(1 + square((tables.lines[hadron.species].mass - mass) / reach));
  }

  BT_KERNEL bool chooseSingle(int cluster) const {
    const int ends = endsOf(clusters.triplet[cluster], clusters.antitriplet[cluster]);
    const int begin = tables.singleOffsets[ends];
    const int end = tables.singleOffsets[ends + 1];
    if (begin == end) {
      return false;
    }
    const Quad<float> random = clusters.lineage.at(cluster).uniforms<float>(key, Draw::singleHadron);
    int entry = begin;
    if (!lightest) {
      const float mass = clusters.roughMass[cluster];
      float total = 0;
      for (int i = begin; i < end; ++i) {
        total += weightAt(i, mass);
      }
      float rest = random.a * total - weightAt(entry, mass);
      while (rest > 0 && entry + 1 < end) {
        rest -= weightAt(++entry, mass);
      }
    }
    const int species = tables.singles[entry].species;
    const Quad<float> line = gatherQuad(tables.lines, species, 0);
    products.firstSpecies[cluster] = species;
    products.firstMass[cluster] = line.b > 0 ? drawMass(line, line.d, random.b) : 0;
    return true;
  }
};

struct DecayClusters {
  static constexpr KernelInfo info{"hadronisation", "DecayClusters", Lanes::doubles};
  Span<const double> poleMass;
  ClusterState clusters;
  ClusterProducts products;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const ThreeVector<Doubles<N>> momentum = clusters.momentum.load(items);
    const ThreeVector<Doubles<N>> first = firstProductAbout(
        momentum, items.load(clusters.mass), clusters.axis.load(items), products.heading.load(items),
        exactMass(poleMass, items.load(products.firstSpecies), items.load(products.firstMass)),
        exactMass(poleMass, items.load(products.secondSpecies), items.load(products.secondMass)));
    const auto single = maskFor<Doubles<N>>(items.load(products.fate) == Fate::single);
    products.firstMomentum.store(items, select(single, momentum, first));
  }
};

/// Lists each system's hadrons along its colour lines.
struct CollectHadrons {
  static constexpr KernelInfo info{"hadronisation", "CollectHadrons", Lanes::one, 2048};
  Span<const double> poleMass;
  Span<const int> clusterOffsets, hadronOffsets;
  ClusterState clusters;
  ClusterProducts products;
  Span<Hadron> hadrons;

  BT_KERNEL void operator()(int system) const {
    int place = hadronOffsets[system];
    const auto add = [&](const ThreeVector<double>& momentum, int species, float drawn) {
      hadrons[place++] = {momentum.x, momentum.y, momentum.z, exactMass(poleMass, species, drawn), species};
    };
    for (int cluster = clusterOffsets[system]; place < hadronOffsets[system + 1];
         cluster = clusters.next[cluster]) {
      const ThreeVector<double> first = products.firstMomentum.at(cluster);
      add(first, products.firstSpecies[cluster], products.firstMass[cluster]);
      if (products.fate[cluster] == Fate::pair) {
        add(clusters.momentum.at(cluster) - first, products.secondSpecies[cluster],
            products.secondMass[cluster]);
      }
    }
  }
};

}  // namespace bt::detail

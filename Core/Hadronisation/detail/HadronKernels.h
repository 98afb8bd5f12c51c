#pragma once

// From clusters whose products are chosen to hadrons with momenta.

#include "Core/Hadronisation/Hadroniser.h"
#include "Core/Hadronisation/detail/ChoiceKernels.h"

namespace bt::detail {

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

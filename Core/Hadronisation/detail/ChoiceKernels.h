#pragma once

// Which hadrons a cluster becomes: equation 5 of Sule, "Towards Hadronisation on GPUs".

#include "Core/Compute/QuickMath.h"
#include "Core/Hadronisation/detail/State.h"
#include "Core/Hadronisation/detail/Tables.h"

namespace bt::detail {

struct Fate {
  static constexpr int pair = 0, preferablySingle = 1, single = 2;
};

/// What each cluster turns into, in the order of the systems' lists.
struct ClusterProducts {
  Span<const int> cluster;
  Span<int> fate;
  Span<int> hadrons;        ///< how many
  Span<int> species;        ///< as in Channel; a single hadron is the first
  Span<float> alignment;    ///< of a pair
  Span<double> singleMass;  ///< 0 for a pair
};

/// From a hadron's Breit-Wigner line, up to `highest`; 0 if its mass is fixed.
template <RealLane Real>
BT_KERNEL Real drawMass(const Quad<Real>& line, Real highest, Real uniform) {
  const auto& [pole, half, minMass, maxMass] = line;
  const Real top = min(maxMass, highest);
  const Real below = minMass - pole;
  // The angle between the ends of the range, and the tangent of a sum.
  const Real range = atan2(half * (top - minMass), fma(below, top - pole, square(half)));
  const SinCos<Real> turn = quickSinCos(uniform * range);
  const Real tangent = fma(below, turn.cos, half * turn.sin) / fma(half, turn.cos, -(below * turn.sin));
  return select(half > 0.0F, clamp(fma(half, tangent, pole), minMass, top), Real{0});
}

template <class Int>
BT_KERNEL auto exactMass(Span<const double> poleMass, Int species, LaneLike<float, Int> drawn) {
  const auto mass = convert<double>(drawn);
  return select(mass > 0.0, mass, gather(poleMass, species));
}

/// Decides between mesons, baryons and a single hadron. Then it draws pairs as they are at the upper edge of
/// the cluster's mass bin, and accepts one by the ratio of its momenta here and there.
struct ChoosePairs {
  static constexpr KernelInfo info{"hadronisation", "ChoosePairs", Lanes::floats, 4096, 2};
  /// Without success a cluster keeps the lightest pair.
  static constexpr std::uint32_t mostDraws = 500;
  float alignment;
  TableViews tables;
  RandomKey<> key;
  ClusterState clusters;
  ClusterProducts products;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    const Ints<N> cluster = items.load(products.cluster);
    const ClusterTag<N> tag = clusters.tagAt(cluster);
    const Real mass = clusters.shapeAt(cluster).roughMass;
    const Ints<N> ends = tag.ends();
    const auto leading = tag.leading != 0;
    const auto [window, leadingAlignment, leadingBaryonChance, baryonChance] =
        gatherQuad(tables.ends, ends, 1);
    const auto [mesonThreshold, mesonBins, baryonThreshold, baryonBins] = gatherQuad(tables.ends, ends, 2);
    RandomBlock<N> bits = tag.lineage.block(key, Draw::firstTrial);

    const auto baryonic = mass > baryonThreshold && uniformOf<16>(bits.word[3] >> 16) <
                                                        select(leading, leadingBaryonChance, baryonChance);
    const Real threshold = select(baryonic, baryonThreshold, mesonThreshold);
    const Real surplus = max(mass - threshold, 0.0F);
    const auto withinWindow = mass < fma(window, uniformOf<16>(bits.word[3] & 0xFFFFU), mesonThreshold);
    items.store(products.fate, select(surplus > 0.0F, oneIf<Ints<N>>(withinWindow), Ints<N>{Fate::single}));
    items.store(products.alignment, select(leading, leadingAlignment, Real{alignment}));
    items.store(products.hadrons, 2);
    items.store(products.singleMass, 0.0);

    const Real bin = min(sqrt(surplus) * select(baryonic, baryonBins, mesonBins), Real{massBins - 1});
    const Ints<N> list = (ends << 1) + oneIf<Ints<N>>(baryonic);
    const Quad<Real> table = gatherQuad(tables.bins, list * massBins + convert<int>(bin), 0);
    const Real edge = table.a;
    // p^2 / (mass - m1 - m2) rises with the mass, so no p^2 is nearer to its value at the edge than this.
    const Real bound = surplus * square(mass) / ((edge - threshold) * square(edge));

    Ints<N> species = 0;
    auto undecided = surplus > 0.0F;
    const auto draw = [&](Words<N> forPair) {
      const Real place = openUnit<N>(forPair) * table.b;
      const Real whole = min(floor(place), table.b - 1.0F);
      const Ints<N> own = convert<int>(whole);
      const Ints<N> entry = gather(tables.aliases, own + bitCast<int>(table.c));
      const auto keeps = (place - whole) * aliasSteps < convert<float>(entry & (aliasSteps - 1));
      return select(keeps, own, entry >> aliasBits) + bitCast<int>(table.d);
    };
    const auto attempt = [&](Ints<N> pair, Words<N> forMomentum) {
      const Quad<Real> channel = gatherQuad(tables.channels, pair, 0);
      const auto accepted = undecided && square(uniformOf<16>(forMomentum)) * bound * kallen(edge, channel) <
                                             kallen(mass, channel);
      species = select(accepted, bitCast<int>(channel.c), species);
      undecided = undecided && !accepted;
    };
    for (std::uint32_t used = 1;; ++used) {
      const Ints<N> one = draw(bits.word[0]);
      const Ints<N> two = draw(bits.word[1]);
      attempt(one, bits.word[2] >> 16);
      attempt(two, bits.word[2] & 0xFFFFU);
      if (!any(undecided)) {
        break;
      }
      if (used == mostDraws) {
        const Real lightest = gatherQuad(tables.channels, bitCast<int>(table.d), 0).c;
        species = select(undecided, bitCast<int>(lightest), species);
        break;
      }
      bits = tag.lineage.block(key, Draw::firstTrial + used);
    }
    items.store(products.species, species);
  }

private:
  template <class Real>
  BT_KERNEL static Real kallen(Real mass, const Quad<Real>& channel) {
    return max(mass - channel.a, 0.0F) * (mass + channel.a) * fma(mass, mass, -channel.b);
  }
};

/// For the clusters whose fate is not a pair. One that is alone in its system, or has no hadron of its
/// flavours, stays a pair if it can.
struct ChooseSingles {
  static constexpr KernelInfo info{"hadronisation", "ChooseSingles", Lanes::floats, 1024, 2};
  bool lightest;
  TableViews tables;
  RandomKey<> key;
  Span<const int> chosen, clusterOffsets;
  ClusterState clusters;
  ClusterProducts products;
  Span<int> hasSingles, failed;  ///< flags, by system

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    const Ints<N> place = items.load(chosen);
    const Ints<N> cluster = gather(products.cluster, place);
    const ClusterTag<N> tag = clusters.tagAt(cluster);
    const Quad<Real> random = tag.lineage.template uniforms<float>(key, Draw::singleHadron);
    const Ints<N> begin = gather(tables.singleOffsets, tag.ends());
    const Ints<N> end = gather(tables.singleOffsets, tag.ends() + 1);
    const Ints<N> entry =
        lightest ? begin : near(begin, max(end, begin + 1), clusters.shapeAt(cluster).roughMass, random.a);
    const Ints<N> species = bitCast<int>(gatherQuad(tables.singles, entry, 0).c);
    const Quad<Real> line = gatherQuad(tables.lines, species, 0);
    const Doubles<N> mass = exactMass(tables.poleMass, species, drawMass(line, line.d, random.b));

    const Ints<N> system = systemOf(place);
    const auto single =
        begin < end && gather(clusterOffsets, system + 1) - gather(clusterOffsets, system) > 1;
    items.scatter(products.hadrons, place, 2 - oneIf<Ints<N>>(single));
    items.scatter(products.species, place, select(single, species << 16, gather(products.species, place)));
    items.scatter(products.singleMass, place, select(maskFor<Doubles<N>>(single), mass, 0.0));
    forEachItemIf(items, single, [&](int /*item*/, int lane) { setFlag(hasSingles[laneAt(system, lane)]); });
    forEachItemIf(items, !single && gather(products.fate, place) == Fate::single,
                  [&](int /*item*/, int lane) { setFlag(failed[laneAt(system, lane)]); });
  }

private:
  /// By the hadrons' own weights, damped by their distance from the cluster's mass.
  template <class Int, class Real>
  BT_KERNEL Int near(Int begin, Int end, Real mass, Real uniform) const {
    const auto weightAt = [&](Int entry, MaskOf<Real> present) {
      constexpr float reach = 0.15F;  // GeV
      const Quad<Real> hadron = gatherQuad(tables.singles, entry, 0);
      return select(present, hadron.b / square(1.0F + square((hadron.a - mass) * (1 / reach))), 0.0F);
    };
    Real rest{0};
    walkRange(begin, end, [&](Int entry, auto present) { rest += weightAt(entry, present); });
    rest *= uniform;
    Int found = begin;
    walkRange(begin, end, [&](Int entry, auto present) {
      found = select(rest > 0.0F, entry, found);
      rest -= weightAt(entry, present);
    });
    return found;
  }

  template <class Int>
  BT_KERNEL Int systemOf(Int place) const {
    Int low = 0;
    for (int size = clusterOffsets.size() - 1; size > 1; size -= size / 2) {
      low = select(gather(clusterOffsets, low + size / 2) <= place, low + size / 2, low);
    }
    return low;
  }
};

}  // namespace bt::detail

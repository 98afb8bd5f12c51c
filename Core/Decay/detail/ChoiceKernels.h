#pragma once

// When the particles of a wave decay, and by which mode.

#include "Core/Compute/QuickMath.h"
#include "Core/Decay/detail/DecayTree.h"

namespace bt::detail::cascade {

/// One block of random bits serves all that most decays need.
struct ChooseModes {
  static constexpr KernelInfo info{"decay", "ChooseModes", Lanes::floats, 8192, 2};
  DecayTables tables;
  DecayTree tree;
  Wave wave;
  int attemptsAllowed;  ///< after so many failed modes, all count as closed

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const int firstVertex = wave.firstVertex;
    const DecayRandom<N> random = tree.random<N>(items.load(wave.events), items.load(wave.lineageItems));
    const RandomBlock<N> bits = random.block(DecayDraw::mode);
    const Ints<N> tag = items.load(wave.species.tag);
    Ints<N> column = items.load(wave.species.firstColumn) +
                     (bitCast<int>(bits.word[0]) & items.load(wave.species.columnMask));
    Floats<N> lifetimes = -quickLog(openUnit<N>(bits.word[1]));
    if (const auto mixes = (tag & int{ProductTag::mixes}) != 0; any(mixes)) {
      const Words<N> leftOver = bits.word[1] << 23 | (bits.word[2] << 23) >> 9 | (bits.word[3] << 23) >> 18;
      const auto species = fetch<OffspringRecord>(
          tables.offspring, oscillate<N>(openUnit<N>(leftOver), ProductTag::species(tag), mixes, lifetimes));
      column = species.firstColumn + (bitCast<int>(bits.word[0]) & species.columnMask);
    }

    // Walker's alias method: the word's low bits name the column, and its high ones one of two modes.
    const auto alias = fetch<AliasRecord>(tables.aliases, column);
    Ints<N> mode = select(bitCast<int>(bits.word[0] >> 2) < alias.keep, alias.own, alias.other);
    // The last four bytes of a momentum record are the upper bits of its mass.
    const Ints<N> parentNode = items.load(tree.nodes, firstVertex);
    const Ints<N> massBits = bitCast<int>(gatherQuad(tree.momenta, parentNode, 1).d);
    auto outcome = fetch<OutcomeRecord>(tables.outcomes, mode);

    const Floats<N> cosine = fma(openUnit<N>(bits.word[2]), Floats<N>{2}, Floats<N>{-1});
    const Floats<N> sine = sqrt((1.0F - cosine) * (1.0F + cosine));
    const SinCos<Floats<N>> azimuth = randomAzimuth(openUnit<N>(bits.word[3]));
    items.store(wave.x, sine * azimuth.cos);
    items.store(wave.y, sine * azimuth.sin);
    items.store(wave.z, cosine);
    items.store(wave.cTau, bitCast<float>(items.load(wave.species.cTauBits)) * lifetimes);

    constexpr int infinite = 0x7FF00000;
    const Ints<N> mass =
        select(massBits < infinite && items.load(tree.attempts, firstVertex) < attemptsAllowed, massBits, 0);
    if (const auto closed = mass <= outcome.threshold; any(closed)) {
      mode =
          select(closed,
                 drawOpenMode<N>(random, alias.firstMode, select(closed, mode, alias.firstMode), mass), mode);
      outcome = fetch<OutcomeRecord>(tables.outcomes, mode);
      const auto open = mass > outcome.threshold;
      outcome.kinds = select(open, outcome.kinds, DecayKind::closed | DecayKind::closed << 8);
      outcome.counts = select(open, outcome.counts, 0);
    }

    const auto aligned = (tag & int{ProductTag::aligned}) != 0;
    const Ints<N> kind = select(aligned, outcome.kinds >> 8, outcome.kinds & 255);
    items.store(wave.kinds, kind);
    items.store(tree.modes, mode, firstVertex);
    items.store(tree.daughters, outcome.counts & 255, firstVertex);
    items.store(tree.unstable, outcome.counts >> 8, firstVertex);
    // A sole daughter, such as the K0S of a K0, shares its parent's node.
    const Ints<N> node =
        select(kind == int{DecayKind::oneBody}, parentNode, (items.index() << 1) + wave.firstNode);
    storePacked(items, tree.links,
                {node, outcome.firstProduct, items.load(wave.events), items.load(wave.lineageItems)},
                firstVertex);
  }

private:
  /// The species that a neutral meson decays as. Without CP violation it lives by exp(-t) cosh(y t), a sum of
  /// two exponentials, and has then changed flavour with the chance (1 - cos(x t) / cosh(y t)) / 2.
  template <int N>
  BT_KERNEL Ints<N> oscillate(Floats<N> uniform, Ints<N> species, MaskOf<Ints<N>> mixes,
                              Floats<N>& lifetimes) const {
    const auto mixing = fetch<MixingRecord>(tables.mixing, species);
    const Floats<N> y = bitCast<float>(mixing.yBits);
    // The uniform number picks the exponential, and its place in that one's share is uniform again.
    const auto slow = uniform + uniform < y + 1.0F;
    const Floats<N> rate = select(slow, 1.0F - y, 1.0F + y);
    const Floats<N> rest = select(slow, uniform, 1.0F - uniform);
    lifetimes = select(mixes, lifetimes / rate, lifetimes);
    const Floats<N> fading = exp(-abs(y) * lifetimes);
    const Floats<N> beat = cos(wrapAngle(bitCast<float>(mixing.xBits) * lifetimes));
    const Floats<N> changed = 0.5F - beat * fading / fma(fading, fading, Floats<N>{1});
    return select(mixes && rest + rest < changed * (2.0F - rate), mixing.antiparticle, species);
  }

  /// A second draw among the open modes alone leaves their ratios as they are. They lie between the species'
  /// first mode, which is returned if none is open, and a closed one.
  template <int N>
  BT_KERNEL Ints<N> drawOpenMode(const DecayRandom<N>& random, Ints<N> first, Ints<N> closed,
                                 Ints<N> mass) const {
    const auto isOpen = [&](Ints<N> which) {
      return fetch<OutcomeRecord>(tables.outcomes, which).threshold < mass;
    };
    const Ints<N> last = max(firstFailing<N>(first, closed, isOpen) - 1, first);
    const Floats<N> share =
        random.template uniforms<float>(DecayDraw::openMode).a * gather(tables.cumulative, last);
    return firstFailing<N>(first, last,
                           [&](Ints<N> which) { return gather(tables.cumulative, which) < share; });
  }

  /// By bisection; `high` if all before it pass.
  template <int N, class Test>
  BT_KERNEL static Ints<N> firstFailing(Ints<N> low, Ints<N> high, Test passes) {
    while (any(low < high)) {
      const Ints<N> middle = (low + high) >> 1;
      const auto above = low < high && passes(middle);
      low = select(above, middle + 1, low);
      high = select(above, high, middle);
    }
    return low;
  }
};

}  // namespace bt::detail::cascade

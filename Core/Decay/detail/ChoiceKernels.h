#pragma once

// Which particles decay, when, and by which mode.

#include "Core/Data/ParticleSpans.h"
#include "Core/Decay/detail/DecayTree.h"

namespace bt::detail::cascade {

struct FindUnstableRows {
  static constexpr KernelInfo info{"decay", "FindUnstableRows", Lanes::floats};
  DecayTables tables;
  Span<const int> pdgId, status;
  Span<int> unstableTags;  ///< 0 for any other row
  Span<int> counters;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Ints<N> code = items.load(pdgId);
    const auto isFinal = items.load(status) == int{ParticleStatus::final};
    Ints<N> slot = bitCast<int>(hashOfCode(bitCast<std::uint32_t>(code), tables.hashBits));
    Ints<N> tag = gather(tables.hashedTags, slot);
    for (auto taken = isFinal; any(taken = taken && tag >= 0 && gather(tables.hashedCodes, slot) != code);) {
      slot = select(taken, (slot + 1) & (tables.hashedTags.size() - 1), slot);
      tag = gather(tables.hashedTags, slot);
    }
    items.count(counters[DecayCounter::unknown], isFinal && tag < 0);
    items.store(unstableTags, select(isFinal && tag >= 0 && (tag & int{SpeciesTag::unstable}) != 0, tag, 0));
  }
};

struct PlantRoots {
  static constexpr KernelInfo info{"decay", "PlantRoots", Lanes::one};
  DecayTree tree;
  ParticlesIn input;
  Span<const int> offsets, rows, eventOfRow, tags;

  BT_KERNEL void operator()(int root) const {
    const int row = rows[root];
    const int event = eventOfRow[row];
    const int item = childItem<1>(0, row - offsets[event]);
    tree.nodes[root] = {tags[row], root, event, item};
    tree.momenta[root] = {input.px[row], input.py[row], input.pz[row], input.mass[row]};
    tree.decays[root] = {root, -1, event, item};
    tree.points[root] = {input.x[row], input.y[row], input.z[row], input.time[row]};
  }
};

/// Looks at the nodes that are new since the last wave.
struct FlagUnstableNodes {
  static constexpr KernelInfo info{"decay", "FlagUnstableNodes", Lanes::floats};
  Span<const Packed<int>> nodes;
  Span<int> flags, events;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const auto node = fetch<NodeRecord>(nodes, items.index());
    items.store(flags, node.tag & int{SpeciesTag::unstable});
    items.store(events, node.event);
  }
};

/// Gives each listed node a decay, with its time and mode.
struct ChooseModes {
  static constexpr KernelInfo info{"decay", "ChooseModes", Lanes::floats};
  DecayTables tables;
  DecayTree tree;
  Span<const int> listed;
  int listedFrom;  ///< added to each of them
  int firstDecay;
  int firstPlace;  ///< in the wave
  WaveDraws draws;
  Span<int> kinds;
  Span<int> daughters;  ///< 0 for a partonic mode, whose hadrons come later

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Ints<N> index = items.load(listed) + listedFrom;
    const auto node = fetch<NodeRecord>(tree.nodes, index);
    const DecayRandom<N> random = tree.random<N>(node.event, node.item);
    const Quad<Floats<N>> uniform = random.template uniforms<float>(DecayDraw::mode);
    const Quad<Floats<N>> angles = random.template uniforms<float>(DecayDraw::axis);

    const Ints<N> produced = SpeciesTag::species(node.tag);
    auto species = fetch<SpeciesRecord>(tables.species, produced);
    const Floats<N> cTau = bitCast<float>(species.cTauBits);
    Floats<N> lifetimes = -log(uniform.d);
    if (any(species.mixesWith >= 0)) {
      species =
          fetch<SpeciesRecord>(tables.species, oscillate(random, produced, species.mixesWith, lifetimes));
    }

    const Ints<N> place = items.index() + firstPlace;
    const ThreeVector<Floats<N>> axis = direction(fma(angles.a, Floats<N>{2}, Floats<N>{-1}), angles.b);
    scatterPacked(draws.records, place,
                  Quad<Ints<N>>{bitCast<int>(axis.x), bitCast<int>(axis.y), bitCast<int>(axis.z),
                                bitCast<int>(cTau * lifetimes)});
    items.store(draws.origins, node.origin, firstPlace);

    // The last four bytes of a momentum record are the upper bits of its mass.
    const Ints<N> mode = chooseMode<N>(species, bitCast<int>(gatherQuad(tree.momenta, index, 1).d), uniform);
    scatterPacked(tree.decays, place + firstDecay, Quad<Ints<N>>{index, mode, node.event, node.item});

    const auto record = fetch<ModeRecord>(tables.modes, max(mode, 0));
    const auto aligned =
        (node.tag & int{SpeciesTag::aligned}) != 0 &&
        (record.element == int{Element::longitudinal} || record.element == int{Element::transverse});
    const Ints<N> kind = select(mode < 0, Ints<N>{DecayKind::closed},
                                select(aligned, Ints<N>{DecayKind::twoBodyAligned}, record.kind));
    items.store(kinds, kind, firstPlace);
    items.store(daughters, select(kind < int{DecayKind::partonic}, record.products, 0), firstPlace);
  }

private:
  /// The species that a neutral meson decays as. Without CP violation it lives by exp(-t) cosh(y t), a sum of
  /// two exponentials, and has then changed flavour with the chance (1 - cos(x t) / cosh(y t)) / 2.
  template <int N>
  BT_KERNEL Ints<N> oscillate(const DecayRandom<N>& random, Ints<N> species, Ints<N> antiparticle,
                              Floats<N>& lifetimes) const {
    const Quad<Floats<N>> uniform = random.template uniforms<float>(DecayDraw::mixing);
    const auto mixes = antiparticle >= 0;
    const auto properties = fetch<PropertyRecord>(tables.properties, species);
    const Floats<N> y = bitCast<float>(properties.mixingYBits);
    const Floats<N> rate = select(uniform.a + uniform.a < y + 1.0F, 1.0F - y, 1.0F + y);
    lifetimes = select(mixes, lifetimes / rate, lifetimes);
    const Floats<N> fading = exp(-abs(y) * lifetimes);
    const Floats<N> wave = cos(wrapAngle(bitCast<float>(properties.mixingXBits) * lifetimes));
    const Floats<N> changed = 0.5F - wave * fading / fma(fading, fading, Floats<N>{1});
    return select(mixes && uniform.b < changed, antiparticle, species);
  }

  /// Walker's alias method. If that gives a closed mode, a second draw is made among the open ones alone,
  /// which leaves their ratios as they are. -1 if none is open.
  template <int N>
  BT_KERNEL Ints<N> chooseMode(const SpeciesRecord<Ints<N>>& species, Ints<N> massBits,
                               const Quad<Floats<N>>& uniform) const {
    const Ints<N> first = species.firstMode;
    const Ints<N> column =
        first + min(convert<int>(uniform.a * convert<float>(species.modes)), species.modes - 1);
    const auto alias = fetch<AliasRecord>(tables.aliases, column);
    const auto kept = uniform.b < bitCast<float>(alias.keepBits);
    const Ints<N> mode = select(kept, column, alias.other);
    constexpr int infinite = 0x7FF00000;
    const Ints<N> mass = select(massBits < infinite, massBits, 0);
    const auto closed = mass <= select(kept, alias.ownThreshold, alias.otherThreshold);
    if (!any(closed)) {
      return mode;
    }
    const auto isOpen = [&](Ints<N> which) { return gather(tables.threshold, which) < mass; };
    const Ints<N> end = firstFailing<N>(first, select(closed, mode, first), isOpen);
    const Ints<N> last = max(end - 1, first);
    const Floats<N> share = uniform.c * gather(tables.cumulative, last);
    const Ints<N> again =
        firstFailing<N>(first, last, [&](Ints<N> which) { return gather(tables.cumulative, which) < share; });
    return select(closed, select(end > first, again, -1), mode);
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

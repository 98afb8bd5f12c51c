#pragma once

// Follows the colour lines of each system, and puts its partons on their constituent masses.

#include "Core/Hadronisation/Hadroniser.h"
#include "Core/Hadronisation/Reshuffle.h"
#include "Core/Hadronisation/detail/State.h"
#include "Core/Hadronisation/detail/Tables.h"

namespace bt::detail {

enum class Fault { none, brokenColourFlow, unknownParton, notFinite, count };

/// The open colour chains that take their masses one by one, in no particular order.
struct Chains {
  Span<int> first, system;
  Span<int> fittedPartons;  ///< by system
};

struct PreparePartons {
  static constexpr KernelInfo info{"hadronisation", "PreparePartons", Lanes::one, 1024};
  static constexpr int chainCounter = 0, sizeClasses = 16;
  /// Of one parton [GeV]. The clusters of a much higher one would fill the memory.
  static constexpr double highestEnergy = 1e8;
  ClusterParameters parameters;
  Span<const PartonKind> kinds;
  PartonSystems systems;
  PartonState state;
  Chains chains;
  Span<int> sizeClass;
  Span<int> findings;  ///< the number of chains, and a flag for each Fault

  BT_KERNEL void operator()(int system) const {
    const int begin = systems.offsets[system];
    const int end = systems.offsets[system + 1];
    chains.fittedPartons[system] = 0;
    sizeClass[system] = min(end - begin, sizeClasses - 1);
    if (!copyInColourOrder(system, begin, end)) {
      Fault found = readFlavours(begin, end);
      if (found == Fault::none && !connect(begin, end)) {
        found = Fault::brokenColourFlow;
      }
      if (found != Fault::none) {
        setFlag(findings[static_cast<int>(found)]);
        return;
      }
    }
    if (!systems.byChain.empty() && systems.byChain[system] != 0) {
      listChains(system, begin, end);
    }
  }

private:
  /// True for sound quarks and gluons of which each takes up the colour of the one before, as a shower lists
  /// them. For others the flavours and lines are still to be found.
  BT_KERNEL bool copyInColourOrder(int system, int begin, int end) const {
    const Lineage<> root = systems.lineages[system];
    int flaws = 0;
    int open = 0;
    double energies = 0;
    for (int i = begin; i < end; ++i) {
      const Parton& parton = systems.partons[i];
      const PartonKind& kind = kinds[PartonKind::entryOf(parton.pdgId)];
      const int coloured = oneIf<int>(parton.colour != 0);
      const int anticoloured = oneIf<int>(parton.anticolour != 0);
      flaws |= ((coloured * PartonKind::hasColour + anticoloured * PartonKind::hasAnticolour) ^ kind.tags) |
               oneIf<int>(parton.colour == open) | (parton.anticolour ^ open);
      open = parton.colour;

      const double energy = onShell<double>({parton.px, parton.py, parton.pz}, parton.mass).e;
      energies += energy;
      state.given[i] = {energy, parton.px, parton.py, parton.pz};
      state.mass[i] = kind.mass;
      state.flavour[i] = kind.flavour;
      state.next[i] = (i + 1) | (coloured - 1);
      state.previous[i] = (i - 1) | (anticoloured - 1);
      state.lineage.eventLow[i] = root.eventLow;
      state.lineage.eventHigh[i] = root.eventHigh;
      state.lineage.item[i] = root.item + static_cast<std::uint32_t>(i - begin);
    }
    return (flaws | open) == 0 && energies < highestEnergy;
  }

  BT_KERNEL Fault readFlavours(int begin, int end) const {
    Fault found = Fault::none;
    for (int i = begin; i < end; ++i) {
      const Parton& parton = systems.partons[i];
      const int flavour = flavourOf(parton.pdgId);
      const bool gluon = flavour == gluonFlavour;
      const bool triplet = (parton.pdgId > 0) == (flavour < quarkFlavours);
      if (flavour == noFlavour) {
        const bool vacant = (parton.pdgId | parton.colour | parton.anticolour) == 0;
        found = vacant ? found : Fault::unknownParton;
      } else if (!(state.given[i].a < highestEnergy)) {
        found = Fault::notFinite;
      } else if ((parton.colour != 0) != (gluon || triplet) ||
                 (parton.anticolour != 0) != (gluon || !triplet) || parton.colour == parton.anticolour) {
        found = Fault::brokenColourFlow;
      }
      state.mass[i] = flavour == noFlavour ? 0 : parameters.constituentMass[flavour];
      state.flavour[i] = max(flavour, 0);
      state.next[i] = -1;
      state.previous[i] = -1;
    }
    return found;
  }

  BT_KERNEL bool connect(int begin, int end) const {
    int openLines = 0;
    for (int i = begin; i < end; ++i) {
      openLines += systems.partons[i].anticolour != 0 ? 1 : 0;
      const int colour = systems.partons[i].colour;
      if (colour == 0) {
        continue;
      }
      int other = i;
      do {
        other = other + 1 < end ? other + 1 : begin;
      } while (other != i && systems.partons[other].anticolour != colour);
      if (other == i || state.previous[other] >= 0) {
        return false;
      }
      state.next[i] = other;
      state.previous[other] = i;
      --openLines;
    }
    return openLines == 0;
  }

  BT_KERNEL void listChains(int system, int begin, int end) const {
    for (int i = begin; i < end; ++i) {
      state.fitted[i] = state.given[i];
      if (state.previous[i] < 0 && state.next[i] >= 0) {
        const int chain = fetchAdd(findings[chainCounter], 1);
        chains.first[chain] = i;
        chains.system[chain] = system;
      }
    }
  }
};

/// `each` walks one group of partons in each lane. Those of a group that is too light stay as they are.
template <int N, class Each>
BT_KERNEL MaskOf<Doubles<N>> fitMasses(const PartonState& state, Each each) {
  const Reshuffle<Doubles<N>> reshuffle{[&](auto visit) {
    each([&](Ints<N> parton, auto present) {
      visit(gatherMomentum(state.given, parton), gather(state.mass, parton), maskFor<Doubles<N>>(present));
    });
  }};
  each([&](Ints<N> parton, auto /*present*/) {
    const FourVector<Doubles<N>> given = gatherMomentum(state.given, parton);
    scatterMomentum(state.fitted, parton,
                    select(reshuffle.fits(), reshuffle.moved(given, gather(state.mass, parton)), given));
  });
  return reshuffle.fits();
}

/// Each open chain keeps its own momentum, so that a W's jets do not gain mass from the beam remnants.
struct FitChains {
  static constexpr KernelInfo info{"hadronisation", "FitChains", Lanes::doubles, 1024};
  PartonState state;
  Chains chains;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const auto each = [&](auto visit) {
      walk(
          items.load(chains.first), [&](Ints<N> parton) { return gather(state.next, parton); }, visit);
    };
    Ints<N> partons = 0;
    each([&](Ints<N> /*parton*/, auto present) { partons += oneIf<Ints<N>>(present); });
    forEachItemIf(items, fitMasses<N>(state, each), [&](int chain, int lane) {
      fetchAdd(chains.fittedPartons[chains.system[chain]], laneAt(partons, lane));
    });
  }
};

/// For the systems of which FitChains has left some parton out. One that is too light loses its colour lines,
/// and so forms no cluster.
struct FitSystems {
  static constexpr KernelInfo info{"hadronisation", "FitSystems", Lanes::doubles, 1024, 2};
  Span<const int> order;  ///< any will do; lanes are fullest if like sizes follow one another
  Span<const int> offsets;
  Span<const int> fittedPartons;
  PartonState state;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Ints<N> system = items.load(order);
    const Ints<N> begin = gather(offsets, system);
    const Ints<N> end = gather(offsets, system + 1);
    const Ints<N> fitted = gather(fittedPartons, system);
    MaskOf<Ints<N>> pending = fitted < end - begin;
    forEachItemIf(items, pending && fitted > 0, [&](int item, int /*lane*/) {
      for (int i = offsets[order[item]]; i < offsets[order[item] + 1]; ++i) {
        state.given[i] = state.fitted[i];
      }
    });
    while (any(pending)) {
      const Ints<N> from = repeatWanted(begin, pending);
      const Ints<N> to = repeatWanted(end, pending);
      const auto fits = fitMasses<N>(state, [&](auto visit) { walkRange(from, to, visit); });
      const auto failed = pending && !maskFor<Ints<N>>(fits);
      pending = MaskOf<Ints<N>>{false};
      forEachItemIf(items, failed, [&](int item, int /*lane*/) {
        const int first = offsets[order[item]];
        const int beyond = offsets[order[item] + 1];
        if (absorbSoftestGluon(first, beyond)) {
          pending = pending || items.index() == item;
        } else {
          for (int i = first; i < beyond; ++i) {
            state.next[i] = -1;
          }
        }
      });
    }
  }

private:
  /// Merges the gluon and colour neighbour that have the least relative momentum.
  BT_KERNEL bool absorbSoftestGluon(int begin, int end) const {
    int gluon = -1;
    int neighbour = -1;
    double least = 0;
    for (int i = begin; i < end; ++i) {
      if (state.flavour[i] != gluonFlavour || state.next[i] == state.previous[i]) {
        continue;
      }
      for (int side = 0; side < 2; ++side) {
        const int other = side == 0 ? state.next[i] : state.previous[i];
        const double product = dot(gatherMomentum(state.given, i), gatherMomentum(state.given, other));
        if (gluon < 0 || product < least) {
          gluon = i;
          neighbour = other;
          least = product;
        }
      }
    }
    if (gluon < 0) {
      return false;
    }
    scatterMomentum(state.given, neighbour,
                    gatherMomentum(state.given, gluon) + gatherMomentum(state.given, neighbour));
    state.given[gluon] = {};
    state.mass[gluon] = 0;
    state.next[state.previous[gluon]] = state.next[gluon];
    state.previous[state.next[gluon]] = state.previous[gluon];
    state.next[gluon] = -1;
    state.previous[gluon] = -1;
    return true;
  }
};

}  // namespace bt::detail

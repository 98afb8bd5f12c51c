#pragma once

// From Particles to the shower's store, and back.

#include "Core/Compute/Items.h"
#include "Core/Compute/Lineage.h"
#include "Core/Data/PartonRows.h"
#include "Core/Qcd/Constants.h"
#include "Core/Shower/detail/CouplingTables.h"
#include "Core/Shower/detail/Records.h"

namespace bt::detail {

BT_KERNEL bool isShowered(const ParticlesIn& particles, int row) {
  return particles.status[row] == ParticleStatus::final &&
         (particles.colour[row] | particles.anticolour[row]) != 0;
}

BT_KERNEL ShowerParton outgoingParton(const ParticleRow& from, const FourVector<double>& momentum) {
  const auto threeCharge = static_cast<std::int16_t>(round(clamp(3 * from.charge, -1e4F, 1e4F)));
  return {momentum, from.mass, from.pdgId, threeCharge, Role::outgoing, {from.colour, from.anticolour},
          {-1, -1}};
}

/// Gluons make no flavour whose mesons the coloured particles could not afford.
BT_KERNEL int openFlavours(const FourVector<double>& total, double restMasses) {
  const double mass2 = dot(total, total);
  return pdg::strange + oneIf<int>(mass2 > square(restMasses + qcd::openCharm)) +
         oneIf<int>(mass2 > square(restMasses + qcd::openBottom));
}

/// Events that have systems are left without partons.
struct LoadPartons {
  static constexpr KernelInfo info{"shower", "LoadPartons", Lanes::one, 2048};
  Span<const int> offsets, systems;
  ParticlesIn particles;
  Span<const std::uint64_t> numbers;
  int pairFlavours, mostEmissions;
  ShowerStore store;
  Span<int> goesOn;

  BT_KERNEL void operator()(int event) const {
    ShowerLedger ledger{0, 0, -1};
    FourVector<double> total{};
    double restMasses = 0;
    const int end = systems[event] == 0 ? offsets[event + 1] : 0;
    for (int row = offsets[event]; row < end; ++row) {
      const ParticleRow from = particles.get(row);
      ledger.lastTag = max(ledger.lastTag, max(from.colour, from.anticolour));
      if (isShowered(particles, row)) {
        const FourVector<double> momentum = onShell<double>({from.px, from.py, from.pz}, from.mass);
        ledger.vertex = ledger.partons == 0 ? row - offsets[event] : ledger.vertex;
        store.partons[ledger.partons++ * store.stride + event] = outgoingParton(from, momentum);
        total = total + momentum;
        restMasses += from.mass;
      }
    }
    store.ledgers[event] = ledger;

    const int open = openFlavours(total, restMasses);
    const Lineage<> lineage = eventLineage(numbers[event]);
    const int dipoles = store.joinPartons(event);
    store.events[event] = {0,
                           0,
                           dipoles,
                           0,
                           lineage.eventLow,
                           lineage.eventHigh,
                           static_cast<float>(min(open, pairFlavours)),
                           mostEmissions};
    store.findLargestInvariant(event);
    goesOn[event] = oneIf<int>(dipoles > 0 && mostEmissions > 0);
  }
};

/// No dipole can emit a pT^2 above its invariant, so the evolution starts there at the latest.
struct SetStartLevels {
  static constexpr KernelInfo info{"shower", "SetStartLevels", Lanes::floats};
  CouplingView coupling;
  Span<const float> scales;  ///< may be empty
  Span<ShowerEvent> events;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    Quad<Floats<N>> state = gatherQuad(events, items.index(), 0);
    Floats<N> start2 = state.d;
    if (!scales.empty()) {
      const Floats<N> scale = items.load(scales);
      start2 = select(scale > 0.0F, min(square(scale), start2), start2);
    }
    state.a = coupling.levelAt(log(start2));
    scatterQuad(events, items.index(), 0, state);
  }
};

struct NarrowToFloat {
  static constexpr KernelInfo info{"shower", "NarrowToFloat", Lanes::doubles};
  Span<const double> from;
  double factor;
  Span<float> to;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    items.store(to, convert<float>(items.load(from) * factor));
  }
};

struct CopyStore {
  static constexpr KernelInfo info{"shower", "CopyStore", Lanes::one, 1024};
  ShowerStore from, to;

  BT_KERNEL void operator()(int event) const {
    for (int place = event; place < from.ledgers[event].partons * from.stride; place += from.stride) {
      to.partons[place] = from.partons[place];
    }
    for (int place = event; place < from.events[event].dipoles * from.stride; place += from.stride) {
      to.dipoles[place] = from.dipoles[place];
      to.ends[2 * place] = from.ends[2 * place];
      to.ends[2 * place + 1] = from.ends[2 * place + 1];
    }
  }
};

struct CountShoweredRows {
  static constexpr KernelInfo info{"shower", "CountShoweredRows", Lanes::one};
  Span<const int> offsets;
  ShowerStore store;
  int mostEmissions;
  Span<int> rows, emissions;

  BT_KERNEL void operator()(int event) const {
    rows[event] = offsets[event + 1] - offsets[event] + store.ledgers[event].partons;
    emissions[event] = mostEmissions - store.events[event].emissionsLeft;
  }
};

/// The input's rows, then the partons in colour order: open chains from their quark, then gluon loops.
struct WriteShowered {
  static constexpr KernelInfo info{"shower", "WriteShowered", Lanes::doubles, 1024};
  Span<const int> oldOffsets, offsets, systems;
  ParticlesIn old;
  ShowerStore store;
  ParticlesOut particles;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    forEachItem(items, [&](int event) {
      if (systems[event] == 0) {
        write<N>(event);
      }
    });
  }

private:
  template <int N>
  BT_KERNEL void write(int event) const {
    const ShowerLedger ledger = store.ledgers[event];
    const int oldRows = oldOffsets[event + 1] - oldOffsets[event];
    copyEndingPartons<N>(old, oldOffsets[event], particles, offsets[event], oldRows, ledger.vertex);
    if (ledger.partons == 0) {
      return;
    }
    const int row = offsets[event] + oldRows;
    const Origin origin{old, oldOffsets[event], ledger.vertex};
    forEachStretch<N>(ledger.partons, [&](auto rows) { origin.store(rows, particles, row); });
    writePartons(event, ledger.partons, row);
  }

  /// One loop for all chains, without branches, since a mispredicted one costs as much as two partons.
  BT_KERNEL void writePartons(int event, int count, int firstRow) const {
    // A chain's first parton has no dipole on its second side, and that place now names the next chain.
    int nextChain = -1;
    for (int place = event + (count - 1) * store.stride; place >= 0; place -= store.stride) {
      int& before = store.partons[place].dipole[1];
      const int starts = before >> 31;
      before = chooseBits(starts, nextChain, before);
      nextChain = chooseBits(starts, place, nextChain);
    }
    int place = -1;
    for (int row = firstRow; row < firstRow + count; ++row) {
      if ((place & nextChain) < 0) [[unlikely]] {
        place = openLoop(event);
      }
      const int starts = place >> 31;
      ShowerParton& parton = store.partons[chooseBits(starts, nextChain, place)];
      nextChain = chooseBits(starts, parton.dipole[1], nextChain);
      const int dipole = parton.dipole[0];
      place = store.ends[2 * max(dipole, 0) + 1] | (dipole >> 31);
      parton.role = written;
      particles.pdgId[row] = parton.pdgId;
      particles.charge[row] = parton.charge();
      particles.px[row] = parton.momentum.p.x;
      particles.py[row] = parton.momentum.p.y;
      particles.pz[row] = parton.momentum.p.z;
      particles.mass[row] = parton.mass;
      particles.colour[row] = parton.tag[0];
      particles.anticolour[row] = parton.tag[1];
    }
  }

  /// Cuts the loop of the first gluon that is left, just before it.
  BT_KERNEL int openLoop(int event) const {
    int place = event;
    while (store.partons[place].role == written) {
      place += store.stride;
    }
    store.partons[store.ends[2 * store.partons[place].dipole[1]]].dipole[0] = -1;
    return place;
  }

  BT_KERNEL static int chooseBits(int mask, int yes, int no) { return no ^ ((yes ^ no) & mask); }

  static constexpr std::int16_t written = -1;
};

}  // namespace bt::detail

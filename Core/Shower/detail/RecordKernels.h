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
        write<(N < 4 ? N : 4)>(event);
      }
    });
  }

private:
  template <int N>
  BT_KERNEL void write(int event) const {
    const ShowerLedger ledger = store.ledgers[event];
    // The way along the colour lines would wait for each parton in turn.
    constexpr int usualPartons = 8;
    BT_UNROLL
    for (int slot = 0; slot < usualPartons; ++slot) {
      prefetch(store.partons, min(slot, max(ledger.partons - 1, 0)) * store.stride + event);
    }
    const int oldRows = oldOffsets[event + 1] - oldOffsets[event];
    copyEndingPartons<N>(old, oldOffsets[event], particles, offsets[event], oldRows, ledger.vertex);
    if (ledger.partons == 0) {
      return;
    }
    int row = offsets[event] + oldRows;
    const Origin origin{old, oldOffsets[event], ledger.vertex};
    forEachStretch<N>(ledger.partons, [&](auto rows) { origin.store(rows, particles, row); });

    constexpr int written = -2;
    const auto writeChain = [&](int place) {
      while (place >= 0 && store.partons[place].dipole[1] != written) {
        ShowerParton& parton = store.partons[place];
        particles.pdgId[row] = parton.pdgId;
        particles.charge[row] = parton.charge();
        particles.px[row] = parton.momentum.p.x;
        particles.py[row] = parton.momentum.p.y;
        particles.pz[row] = parton.momentum.p.z;
        particles.mass[row] = parton.mass;
        particles.colour[row] = parton.tag[0];
        particles.anticolour[row++] = parton.tag[1];
        parton.dipole[1] = written;
        place = parton.dipole[0] < 0 ? -1 : store.ends[2 * parton.dipole[0] + 1];
      }
    };
    for (int pass = 0; pass < 2; ++pass) {
      for (int slot = 0; slot < ledger.partons && row < offsets[event + 1]; ++slot) {
        const int place = slot * store.stride + event;
        if (pass == 1 || store.partons[place].dipole[1] == -1) {
          writeChain(place);
        }
      }
    }
  }
};

}  // namespace bt::detail

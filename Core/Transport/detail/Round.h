#pragma once

// One round of the loop, as kernels see it. Every track has a slot, and between rounds it waits on one of two
// stacks. A round takes tracks from their tops, and hands each from kernel to kernel through lists, for one
// step and the interaction at its end. The lengths of those lists stay on the device.

#include "Core/Compute/Compress.h"
#include "Core/Transport/detail/Tallies.h"

namespace bt::transport {

/// Each has a counter. The lists between `leptons` and `photons` are those of the processes, by their
/// numbers.
struct List {
  enum {
    leptons = em::Process::none,
    photons = em::Process::rayleigh + 1,
    freeSlots,
    // These three have arrays of their own, in Tallies.
    deposits,
    hits,
    escapes,
    /// The host reads the counters up to here.
    lasting,
    // These hold the numbers of a round's Steps.
    softLeptons = lasting,
    hardLeptons,
    flyingLeptons,
    unsettledLeptons,
    // And this one slots again.
    flyingPhotons,
    count
  };
};

/// What ended a step that no boundary did.
BT_KERNEL ReportedStep::End endBy(int process, bool stopped) {
  using End = ReportedStep::End;
  switch (process) {
    case em::Process::ionisation:
      return End::ionisation;
    case em::Process::bremsstrahlung:
      return End::radiation;
    case em::Process::annihilation:
      return End::annihilation;
    case em::Process::photoelectric:
      return End::absorption;
    case em::Process::compton:
      return End::compton;
    case em::Process::pairProduction:
      return End::conversion;
    default:
      return stopped ? End::ionisation : End::scattering;
  }
}

/// Launches shorter than this stay on one thread.
inline constexpr int roundGrain = 4096;

/// One launch may work through several lists. Each then starts at a multiple of this, so that the lanes of a
/// vector or a warp do the same work.
inline constexpr int listGranule = 32;

/// The entries of one list that a call works on.
template <int N>
struct Share {
  int list, used;
  Ints<N> entry;
};

/// The host has made room in every array for all that the round can add.
struct Round {
  World world;
  Tallies tallies;
  RandomKey<> key;
  Span<Track> tracks;
  /// World::cells and World::locations if each slot has its own; else empty.
  Span<Cell> ownCells;
  Span<Location> ownLocations;
  Span<int> lists, counters;
  int listStart[List::count];
  Adder add;

  BT_KERNEL void enlist(int list, int entry) const {
    lists[listStart[list] + add(counters[list], 1)] = entry;
  }

  template <int N>
  BT_KERNEL void enlist(int used, Ints<N> list, Ints<N> entry) const {
    const Spread<int, N> which{list};
    const Spread<int, N> entries{entry};
    for (int lane = 0; lane < used; ++lane) {
      enlist(which[lane], entries[lane]);
    }
  }

  /// The same for the chosen lanes, which all go to one list. Each item may add one entry, so the list has
  /// room for what storeChosen writes beyond them.
  template <int N>
  BT_KERNEL void enlist(int used, MaskOf<Ints<N>> chosen, int list, Ints<N> entry) const {
    if (N > 1 && used == N && add.alone) {
      counters[list] += storeChosen(entry, chosen, &lists[listStart[list] + counters[list]]);
    } else if (const LaneSet<N> lanes{chosen, used}; lanes.size() > 0) {
      int place = listStart[list] + add(counters[list], lanes.size());
      for (const int lane : lanes) {
        lists[place++] = laneAt(entry, lane);
      }
    }
  }

  /// Among lanes an idle sum costs less than a branch; on a GPU it costs more.
  template <int N>
  BT_KERNEL void addUnless(bool idle, std::int64_t& sum, std::int64_t value) const {
    if (N > 1 || !idle) {
      add(sum, value);
    }
  }

  /// The entry of a list that an item works on, or -1 beyond its end.
  BT_KERNEL int entryOf(int list, int item) const {
    return item < counters[list] ? lists[listStart[list] + item] : -1;
  }

  /// The same among the lists from `first` to `last`. No lane is used beyond their ends.
  template <int N>
  BT_KERNEL Share<N> shareOf(Items<N> items, int first, int last) const {
    static_assert(listGranule % N == 0);
    int item = laneAt(items.index(), 0);
    for (int list = first; list <= last && item >= 0; ++list) {
      if (item < counters[list]) {
        const int used = min(counters[list] - item, N);
        return {list, used, Items<N>{item, used}.load(lists, listStart[list])};
      }
      item -= (counters[list] + listGranule - 1) & -listGranule;
    }
    return {first, 0, 0};
  }

  /// Free slots for the first `used` lanes. No kernel that takes any gives any back.
  template <int N>
  BT_KERNEL Ints<N> takeSlots(int used) const {
    return Items<N>{add(counters[List::freeSlots], -used) - used, used}.load(lists,
                                                                             listStart[List::freeSlots]);
  }

  /// For a particle that ends, or turns into another.
  BT_KERNEL void countSteps(const Track& track) const {
    add(tallies.sumOf(track, track.kind() == Kind::photon ? Tally::photonSteps : Tally::leptonSteps),
        track.steps);
  }

  BT_KERNEL void end(int slot) const {
    countSteps(tracks[slot]);
    enlist(List::freeSlots, slot);
  }

  BT_KERNEL void bookEscape(const Track& track, std::int64_t cell) const {
    add(tallies.sumOf(track, Tally::escaped), tallies.unitsOf(track, track.available()));
    tallies.escapes[add(counters[List::escapes], 1)] = {track, cell};
  }

  BT_KERNEL void escape(int slot, std::int64_t cell) const {
    bookEscape(tracks[slot], cell);
    end(slot);
  }

  /// Ends a looper or a stuck track. Its energy counts for the material, but makes no hit.
  BT_KERNEL void abandon(int slot, int reason) const {
    const Track& track = tracks[slot];
    const Cell& cell = world.cellOf(track);
    add(tallies.sumOf(track, reason), 1);
    if (hasFlag(cell.flags, CellFlag::transported)) {
      const std::int64_t units = tallies.unitsOf(track, track.available());
      add(tallies.sumOf(track, cell.materialTally), units);
      add(tallies.sumOf(track, Tally::abandoned), units);
    } else {
      bookEscape(track, cell.number);
    }
    end(slot);
  }

  /// Keeps the track's step, whose other fields are set, if a sensitive cell got energy from it.
  BT_KERNEL void report(const Track& track, ReportedStep step, std::uint32_t draws) const {
    if (const Cell& cell = world.cellOf(track); cell.grid >= 0 && step.deposit > 0) {
      step.lineage = track.lineage();
      step.lineage.draws = draws;
      step.cell = cell.number;
      step.pdgId = track.pdgId();
      tallies.steps[add(counters[List::deposits], 1)] = step;
    }
  }
};

}  // namespace bt::transport

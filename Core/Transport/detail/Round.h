#pragma once

// One round of the loop, as kernels see it. Each track in flight is on one list, which says what it needs
// next. A kernel works through one list, and puts every track on a list of the next round.

#include "Core/Transport/detail/Tallies.h"

namespace bt::transport {

/// The lists between `leptons` and `photons` are those of the processes, by their numbers.
struct List {
  static constexpr int leptons = em::Process::none;
  static constexpr int photons = em::Process::rayleigh + 1;
  static constexpr int ended = photons + 1;
  static constexpr int count = ended + 1;

  BT_KERNEL static int toStep(int kind) { return kind == Kind::photon ? photons : leptons; }
};

/// The lengths of the next round's lists come first.
struct Counter {
  enum { freeSlots = List::count, waiting, deposits, escapes, count };
};

/// Lists shorter than this stay on one thread.
inline constexpr int roundGrain = 4096;

/// The host has made room in every array for all that the round can add.
struct Round {
  World world;
  Tallies tallies;
  RandomKey<> key;
  Span<Slot> slots;
  Span<int> nextLists;  ///< each as long as `slots`
  Span<int> freeSlots;
  Span<Waiting> waiting;
  Span<int> counters;
  Adder add;

  BT_KERNEL void enlist(int list, int slot) const {
    nextLists[list * slots.size() + add(counters[list], 1)] = slot;
  }

  /// Counts a particle that has ended, or turned into another.
  BT_KERNEL void countTrack(const Track& track) const {
    add(tallies.sumOf(track, Tally::tracks), 1);
    add(tallies.sumOf(track, track.kind() == Kind::photon ? Tally::photonSteps : Tally::leptonSteps),
        track.steps);
  }

  BT_KERNEL void end(int slot) const {
    countTrack(slots[slot].track);
    enlist(List::ended, slot);
  }

  BT_KERNEL void bookEscape(const Track& track) const {
    add(tallies.sumOf(track, Tally::escaped), tallies.unitsOf(track, track.available()));
    tallies.escapes[add(counters[Counter::escapes], 1)] = track;
  }

  /// Ends a track that has left the world or the chosen regions, and returns false; else notes its new
  /// couple. One that has not yet been in those regions flies on.
  BT_KERNEL bool goesOn(int slot, bool wasTransported) const {
    auto& [track, location] = slots[slot];
    if (location.inWorld() && (world.factsOf(location).transported || !wasTransported)) {
      track.couple = world.factsOf(location).couple;
      return true;
    }
    bookEscape(track);
    end(slot);
    return false;
  }

  /// Ends a looper or a stuck track. Its energy counts for the material, but makes no hit.
  BT_KERNEL void abandon(int slot, int reason) const {
    const auto& [track, location] = slots[slot];
    const VolumeFacts& facts = world.factsOf(location);
    add(tallies.sumOf(track, reason), 1);
    if (facts.transported) {
      const std::int64_t units = tallies.unitsOf(track, track.available());
      add(tallies.sumOf(track, facts.materialTally), units);
      add(tallies.sumOf(track, Tally::abandoned), units);
    } else {
      bookEscape(track);
    }
    end(slot);
  }

  BT_KERNEL void deposit(const Slot& slot, double energy, const Vector& point) const {
    const auto& [track, location] = slot;
    const VolumeFacts& facts = world.factsOf(location);
    const Primary& primary = tallies.primaries[track.primary];
    const double exact = energy * primary.unitsPerGeV;
    const auto units = static_cast<std::int64_t>(exact);
    const auto addTo = [&](int tally) { add(tallies.sums[primary.firstTally + tally], units); };
    addTo(facts.materialTally);
    if (facts.layers > 0) {
      addTo(facts.firstLayerTally +
            clamp(layerOf(world.geometry, location, tallies.layerLevel), 0, facts.layers - 1));
    }
    if (const ProfileRecord& profile = tallies.profile; profile.bins > 0 && facts.transported) {
      const Vector offset = point - primary.start;
      const double depth = dot(offset, primary.direction);
      const double radius = sqrt(max(fma(-depth, depth, dot(offset, offset)), 0.0));
      const double last = profile.bins - 1;
      addTo(profile.firstTally +
            convert<int>(clamp((depth - profile.depthOrigin) * profile.binsPerDepth, 0.0, last)));
      addTo(profile.firstTally + profile.bins + convert<int>(min(radius * profile.binsPerRadius, last)));
    }
    if (facts.grid >= 0 && units > 0) {
      Deposit& made = tallies.deposits[add(counters[Counter::deposits], 1)];
      const Vector offset = (1 / hitReach) * (point - location.frame.origin);
      const auto moment = [&](double share) {
        return static_cast<std::int64_t>(exact * clamp(share, -1.0, 1.0));
      };
      made = {{location.cell, track.primary, {0, 0, 0}},
              units,
              {moment(offset.x), moment(offset.y), moment(offset.z)},
              earlinessOf(static_cast<float>(track.time))};
      if (const GridRecord& grid = tallies.grids[facts.grid]; grid.divided) {
        findBins(grid, location, Vector{point}, made.key.bin);
      }
    }
  }
};

}  // namespace bt::transport

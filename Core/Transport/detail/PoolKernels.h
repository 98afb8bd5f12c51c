#pragma once

// Kernels that bring tracks into the pool, and look after its arrays.

#include "Core/Data/ParticleSpans.h"
#include "Core/Transport/detail/Crossing.h"

namespace bt::transport {

/// The Kind of a particle that is to be transported, or -1.
BT_KERNEL int kindOf(const detail::ParticlesIn& particles, int row) {
  return particles.status[row] == ParticleStatus::final ? Kind::of(particles.pdgId[row]) : -1;
}

/// The track of such a particle, without what depends on the geometry and the event.
BT_KERNEL Track trackOf(const detail::ParticlesIn& particles, int row) {
  const int kind = kindOf(particles, row);
  const Vector momentum{particles.px[row], particles.py[row], particles.pz[row]};
  const double squared = dot(momentum, momentum);
  constexpr double mass = constants::electronMass;
  const Vector heading = unit(momentum);
  Track track{};
  track.direction = {static_cast<float>(heading.x), static_cast<float>(heading.y),
                     static_cast<float>(heading.z)};
  track.energy = static_cast<float>(kind == Kind::photon ? sqrt(squared)
                                                         : squared / (sqrt(squared + mass * mass) + mass));
  track.state = kind;
  track.primary = row;
  track.position = {particles.x[row], particles.y[row], particles.z[row]};
  track.time = particles.time[row];
  return track;
}

/// Checks each event's primaries, and sums their energy.
struct SurveyEvents {
  static constexpr KernelInfo info{"transport", "SurveyEvents", Lanes::one, 64};
  geo::GeometryView geometry;
  detail::ParticlesIn particles;
  Span<const int> offsets;
  bool refuseOutside;
  Span<EventStart> starts;

  BT_KERNEL void operator()(int event) const {
    using Fault = EventStart::Fault;
    EventStart start{0, 0, Fault::none, 0};
    for (int row = offsets[event]; row < offsets[event + 1] && start.fault == Fault::none; ++row) {
      if (kindOf(particles, row) < 0) {
        continue;
      }
      const Track track = trackOf(particles, row);
      start.faultyRow = row;
      if (!isFinite(particles.px[row] + particles.py[row] + particles.pz[row] + length(track.position) +
                    track.time)) {
        start.fault = Fault::notFinite;
      } else if (!(track.energy <= em::highestEnergy)) {
        start.fault = Fault::tooEnergetic;
      } else if (refuseOutside && !geo::locate(geometry, track.position).inWorld()) {
        start.fault = Fault::outside;
      }
      start.injected += track.available();
      ++start.primaries;
    }
    starts[event] = start;
  }
};

/// Names and locates a primary, and puts it on its stack.
BT_KERNEL void startTrack(const Round& round, Track& track, const RandomKey<>& own) {
  for (int word = 0; word < 3; ++word) {
    track.name[word] = own.bits.word[word];
  }
  const Location location = geo::locate(round.world.geometry, track.position);
  if (!location.inWorld()) {
    round.add(round.tallies.sumOf(track, Tally::outside), 1);
    round.bookEscape(track, location.cell);
    return;
  }
  const int slot = round.takeSlots<1>(1);
  Track& started = round.tracks[slot] = track;
  putInCell(round, slot, location);
  const Cell& cell = round.world.cellOf(started);
  const bool photon = track.kind() == Kind::photon;
  started.state = stateOf(photon ? cell.photonRow : cell.couple, track.kind());
  started.clear = photon ? 0 : round.world.safetyOf(started);
  round.add(round.tallies.sumOf(track, Tally::tracks), 1);
  round.enlist(photon ? List::photons : List::leptons, slot);
}

struct StartPrimaries {
  static constexpr KernelInfo info{"transport", "StartPrimaries", Lanes::one, roundGrain};
  Round round;
  detail::ParticlesIn particles;
  Span<const int> offsets;
  Span<const std::uint64_t> events;
  Span<const EventStart> starts;
  int talliesPerEvent;
  Span<Primary> primaries;

  BT_KERNEL void operator()(int row) const {
    const int kind = kindOf(particles, row);
    if (kind < 0) {
      return;
    }
    const int event = rowOf(offsets, row);
    Track track = trackOf(particles, row);
    if (!(track.available() > 0)) {
      return;
    }
    primaries[row] = {track.position, unitsPerEvent / starts[event].injected, track.direction,
                      event * talliesPerEvent, event};
    startTrack(round, track,
               round.key.forEvent(events[event]).child(static_cast<std::uint32_t>(row - offsets[event])));
  }
};

/// The same for handed tracks, which all share one set of sums.
struct StartHanded {
  static constexpr KernelInfo info{"transport", "StartHanded", Lanes::one, roundGrain};
  Round round;
  Span<const HandedTrack> handed;
  double unitsPerGeV;
  Span<Primary> primaries;

  BT_KERNEL void operator()(int item) const {
    Track track = trackOf(handed[item]);
    track.primary = item;
    primaries[item] = {track.position, unitsPerGeV, track.direction, 0, 0};
    startTrack(round, track, round.key.forEvent(handed[item].seed));
  }
};

/// Takes the round's tracks from the tops of the stacks, the leptons first, and sets the counters.
struct BeginRound {
  static constexpr KernelInfo info{"transport", "BeginRound", Lanes::one, 4 * roundGrain};
  Span<const int> leptons, photons;
  Span<int> taken, counters;
  int counts[List::count];

  /// There are at least as many items as counters.
  BT_KERNEL void operator()(int item) const {
    if (item < List::count) {
      counters[item] = counts[item];
    }
    if (item < leptons.size() + photons.size()) {
      taken[item] = item < leptons.size() ? leptons[item] : photons[item - leptons.size()];
    }
  }
};

/// numbers[item] = first + item.
struct NumberSlots {
  static constexpr KernelInfo info{"transport", "NumberSlots"};
  Span<int> numbers;
  int first;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    items.store(numbers, items.index() + first);
  }
};

/// Copies records of any type, a word at a time.
struct CopyRecords {
  static constexpr KernelInfo info{"transport", "CopyRecords", Lanes::one};
  const void* from;
  void* to;
  int words;

  BT_KERNEL void operator()(int record) const {
    const std::size_t first = std::size_t{4} * words * record;
    for (std::size_t byte = first; byte < first + std::size_t{4} * words; byte += 4) {
      std::memcpy(static_cast<char*>(to) + byte, static_cast<const char*>(from) + byte, 4);
    }
  }
};

}  // namespace bt::transport

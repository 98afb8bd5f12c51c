#pragma once

#include "Core/EmPhysics/LeptonInteractions.h"
#include "Core/EmPhysics/PhotonInteractions.h"
#include "Core/Transport/detail/Booking.h"
#include "Core/Transport/detail/Step.h"

namespace bt::transport {

/// What an interaction makes. The first particle takes over the slot.
struct Offspring {
  static constexpr int same = -1;  ///< the incoming particle goes on
  static constexpr int none = -2;
  int first, second;
};

/// Works through the lists of all processes. The lanes of one call have the same process.
struct Interact {
  static constexpr KernelInfo info{"transport", "Interact", Lanes::floats, roundGrain};
  Round round;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    const Share<N> share = round.shareOf(items, List::leptons + 1, List::photons - 1);
    if (share.used == 0) {
      return;
    }
    const int process = share.list;
    const auto track = recordsAt(round.tracks, share.entry);
    const Quad<Real> motion = track.floats(Track::motionQuad);
    const Quad<Real> name = track.floats(Track::nameQuad);
    TrackRandom<N> random{round.key, track.floats(Track::memoryQuad).d, name};
    const em::FinalState<Real> made = finalState(process, leptonOf(motion, name), vectorIn(motion), random);

    // Fetched only now, so that they take no registers from the sampling.
    const Parent<N> parent{N == 1 ? 1 : share.used, share.entry, track.floats(Track::memoryQuad), name,
                           track.floats(Track::booksQuad)};
    const Quad<Doubles<N>> point = track.doubles(Track::pointQuad);
    if (any(made.deposit > 0.0F)) {
      Booking<N>{round, parent.used, parent.cell(), bitCast<int>(parent.books.a), vectorIn(point)}.book(
          made.deposit, convert<float>(point.d));
      if (round.tallies.reportsSteps()) {
        report(parent, process, made, random.draws());
      }
    }
    const Quad<Real> rows = recordsAt(round.world.cells, parent.cell()).floats(Cell::physicsQuad);
    count(parent, process, made);
    if (const int second = offspringOf(process).second; second != Offspring::none) {
      bear(parent, rows, second, made.second, random.latest(), point);
    }
    goOn(parent, rows, process, made.first, random.draws());
  }

private:
  /// The incoming tracks.
  template <int N>
  struct Parent {
    int used;
    Ints<N> slot;
    Quad<Floats<N>> memory, name, books;

    BT_KERNEL Ints<N> cell() const { return bitCast<int>(books.d); }
  };

  BT_KERNEL static Offspring offspringOf(int process) {
    switch (process) {
      case em::Process::ionisation:
      case em::Process::compton:
        return {Offspring::same, Kind::electron};
      case em::Process::bremsstrahlung:
        return {Offspring::same, Kind::photon};
      case em::Process::annihilation:
      case em::Process::annihilationAtRest:
        return {Kind::photon, Kind::photon};
      case em::Process::photoelectric:
        return {Kind::electron, Offspring::none};
      case em::Process::pairProduction:
        return {Kind::electron, Kind::positron};
      default:
        return {Offspring::same, Offspring::none};
    }
  }

  /// `lepton` stands for a photon too.
  template <class Real, class Random>
  BT_KERNEL em::FinalState<Real> finalState(int process, const em::Lepton<Real>& lepton,
                                            const ThreeVector<Real>& direction, Random& random) const {
    const em::EmView& physics = round.world.physics;
    const em::Photon<Real> photon{lepton.energy, lepton.couple};
    switch (process) {
      case em::Process::ionisation:
        return em::ionise(physics, lepton, direction, random);
      case em::Process::bremsstrahlung:
        return em::radiate(physics, lepton, direction, random);
      case em::Process::annihilation:
        return em::annihilate(lepton.energy, direction, random);
      case em::Process::annihilationAtRest:
        return em::annihilateAtRest<Real>(random);
      case em::Process::photoelectric: {
        const em::FinalState<Real> made = em::absorbPhoton(physics, photon, direction, random);
        return {made.second, made.first, made.deposit};
      }
      case em::Process::compton:
        return em::scatterCompton(photon.energy, direction, random);
      case em::Process::pairProduction:
        return em::producePair(physics, photon, direction, random);
      default:
        return em::scatterRayleigh(physics, photon, direction, random);
    }
  }

  template <int N>
  BT_KERNEL void report(const Parent<N>& parent, int process, const em::FinalState<Floats<N>>& made,
                        Floats<N> draws) const {
    for (const int lane : LaneSet<N>{made.deposit > 0.0F, parent.used}) {
      const Track& track = round.tracks[laneAt(parent.slot, lane)];
      const auto [x, y, z] = made.first.direction;
      const float left = offspringOf(process).first == Offspring::same ? laneAt(made.first.energy, lane) : 0;
      round.report(
          track,
          {.before = track.point(),
           .after = {track.position, track.time, {laneAt(x, lane), laneAt(y, lane), laneAt(z, lane)}, left},
           .deposit = laneAt(made.deposit, lane),
           .end = endBy(process, true)},
          bitCast<std::uint32_t>(laneAt(draws, lane)));
    }
  }

  /// An electron or a photon without energy is no particle. It gets a slot all the same, as an electron that
  /// ends in its first step, and neither it nor that step is counted.
  template <class Real>
  BT_KERNEL static MaskOf<Real> isVoid(int kind, const em::Outgoing<Real>& particle) {
    return kind == Kind::positron ? MaskOf<Real>{false} : particle.energy == 0.0F;
  }

  /// Counts the new tracks, and the steps of those that turn into others.
  template <int N>
  BT_KERNEL void count(const Parent<N>& parent, int process, const em::FinalState<Floats<N>>& made) const {
    const Offspring kinds = offspringOf(process);
    const bool turns = kinds.first != Offspring::same;
    if (!turns && kinds.second == Offspring::none) {
      return;
    }
    const Spread<int, N> born{
        (kinds.second == Offspring::none ? Ints<N>{0} : oneIf<Ints<N>>(!isVoid(kinds.second, made.second))) +
        (turns ? 1 : 0)};
    const Spread<int, N> primary{bitCast<int>(parent.books.a)};
    const Spread<int, N> steps{bitCast<int>(parent.books.b)};
    const int stepTally = process < em::Process::photoelectric ? Tally::leptonSteps : Tally::photonSteps;
    for (int lane = 0; lane < parent.used; ++lane) {
      const int first = round.tallies.primaries[primary[lane]].firstTally;
      round.add(round.tallies.sums[first + Tally::tracks], born[lane]);
      if (turns) {
        round.add(round.tallies.sums[first + stepTally], steps[lane]);
      }
    }
  }

  /// Prepares new tracks for their first step. `own` holds their name and the number of their draws.
  template <int N>
  BT_KERNEL void begin(const Parent<N>& parent, const Quad<Floats<N>>& rows, Ints<N> slot, Ints<N> cell,
                       int kind, const em::Outgoing<Floats<N>>& particle, const Quad<Floats<N>>& own) const {
    using Real = Floats<N>;
    using Int = Ints<N>;
    const auto track = recordsAt(round.tracks, slot);
    const auto empty = isVoid(kind, particle);
    const Int state = select(empty, stateOf(bitCast<int>(rows.a), Kind::electron),
                             stateOf(bitCast<int>(kind == Kind::photon ? rows.b : rows.a), kind));
    track.store(Track::motionQuad, quadOf(particle.direction, particle.energy));
    track.store(Track::memoryQuad,
                Quad<Real>{0.0F, 0.0F, kind == Kind::photon ? Real{0} : parent.memory.c, own.d});
    track.store(Track::nameQuad, Quad<Real>{own.a, own.b, own.c, bitCast<float>(state)});
    track.store(Track::booksQuad, Quad<Real>{parent.books.a, bitCast<float>(select(empty, Int{-1}, Int{0})),
                                             0.0F, bitCast<float>(cell)});
    stack<N>(parent.used, slot, kind == Kind::photon ? !empty : MaskOf<Real>{false});
  }

  template <int N>
  BT_KERNEL void stack(int used, Ints<N> slot, MaskOf<Ints<N>> photon) const {
    if (const bool photons = any(photon); !photons || all(photon)) {
      const int list = photons ? List::photons : List::leptons;
      Items<N>{round.add(round.counters[list], used), used}.store(round.lists, slot, round.listStart[list]);
    } else {
      round.enlist<N>(used, select(photon, Ints<N>{List::photons}, Ints<N>{List::leptons}), slot);
    }
  }

  template <int N>
  BT_KERNEL void bear(const Parent<N>& parent, const Quad<Floats<N>>& rows, int kind,
                      const em::Outgoing<Floats<N>>& particle, const ThreeVector<Floats<N>>& name,
                      const Quad<Doubles<N>>& point) const {
    const Ints<N> slot = round.takeSlots<N>(parent.used);
    if (!round.ownCells.empty()) {
      const Spread<int, N> from{parent.slot};
      const Spread<int, N> to{slot};
      for (int lane = 0; lane < parent.used; ++lane) {
        round.ownCells[to[lane]] = round.ownCells[from[lane]];
        round.ownLocations[to[lane]] = round.ownLocations[from[lane]];
      }
    }
    recordsAt(round.tracks, slot).store(Track::pointQuad, point);
    begin(parent, rows, slot, round.ownCells.empty() ? parent.cell() : slot, kind, particle,
          quadOf(name, 0.0F));
  }

  template <int N>
  BT_KERNEL void goOn(const Parent<N>& parent, const Quad<Floats<N>>& rows, int process,
                      const em::Outgoing<Floats<N>>& particle, Floats<N> draws) const {
    using Real = Floats<N>;
    const auto [a, b, c, state] = parent.name;
    if (const int kind = offspringOf(process).first; kind != Offspring::same) {
      begin(parent, rows, parent.slot, parent.cell(), kind, particle, {a, b, c, draws});
      return;
    }
    const auto track = recordsAt(round.tracks, parent.slot);
    const bool photon = process >= em::Process::photoelectric;
    const auto flies = photon ? !isVoid(Kind::photon, particle) : MaskOf<Real>{false};
    const Quad<Real>& memory = parent.memory;
    track.store(Track::motionQuad, quadOf(particle.direction, particle.energy));
    track.store(Track::memoryQuad, photon ? Quad<Real>{0.0F, 0.0F, 0.0F, draws}
                                          : Quad<Real>{memory.a, memory.b, memory.c, draws});
    if (photon) {
      const Ints<N> aimed = select(flies, stateOf(bitCast<int>(rows.b), Kind::photon),
                                   stateOf(bitCast<int>(rows.a), Kind::electron));
      track.store(Track::nameQuad, Quad<Real>{a, b, c, bitCast<float>(aimed)});
    }
    stack<N>(parent.used, parent.slot, flies);
  }
};

}  // namespace bt::transport

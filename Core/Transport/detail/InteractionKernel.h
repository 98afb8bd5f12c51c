#pragma once

#include "Core/EmPhysics/LeptonInteractions.h"
#include "Core/EmPhysics/PhotonInteractions.h"
#include "Core/Transport/detail/Round.h"

namespace bt::transport {

/// What an interaction makes. The first particle takes over the slot.
struct Offspring {
  static constexpr int same = -1;  ///< the incoming particle goes on
  static constexpr int none = -2;
  int first, second;
};

/// The process is an argument, so every lane of a launch takes the same branch.
struct Interact {
  static constexpr KernelInfo info{"transport", "Interact", Lanes::floats, roundGrain};
  Round round;
  Span<const int> list;
  int process;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    const Ints<N> slots = items.load(list);
    TrackRandom<N> random{round.key, round.slots, slots};
    const Offspring kinds = offspring();
    RandomBlock<N> name{};
    if (kinds.second != Offspring::none) {
      name = random.block(MaskOf<Real>{true});
    }
    const em::FinalState<Real> made = finalState<N>(slots, random);

    const Spread<int, N> slot{slots};
    const Spread<std::uint32_t, N> draws{random.draws()};
    const Spread<std::uint32_t, N> names[3] = {Spread<std::uint32_t, N>{name.word[0]},
                                               Spread<std::uint32_t, N>{name.word[1]},
                                               Spread<std::uint32_t, N>{name.word[2]}};
    const Spread<float, N> deposit{made.deposit};
    const Spread<float, N> firstEnergy{made.first.energy};
    const Spread<float, N> secondEnergy{made.second.energy};
    const SpreadVector<N> firstDirection{made.first.direction};
    const SpreadVector<N> secondDirection{made.second.direction};
    const int used = usedLanes(items);
    for (int lane = 0; lane < used; ++lane) {
      Slot& at = round.slots[slot[lane]];
      Track& track = at.track;
      if (deposit[lane] > 0) {
        round.deposit(at, deposit[lane], track.position);
      }
      if (track.kind() == Kind::photon && process != em::Process::rayleigh) {
        track.clear =
            static_cast<float>(0.999999 * geo::safety(round.world.geometry, at.location, track.position));
      }
      if (kinds.second != Offspring::none && (secondEnergy[lane] > 0 || kinds.second == Kind::positron)) {
        const std::uint32_t own[3] = {names[0][lane], names[1][lane], names[2][lane]};
        bear(at, kinds.second, {secondEnergy[lane], secondDirection[lane]}, own);
      }
      track.draws = draws[lane];
      goOn(slot[lane], kinds.first, {firstEnergy[lane], firstDirection[lane]});
    }
  }

private:
  BT_KERNEL Offspring offspring() const {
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

  template <int N>
  BT_KERNEL em::FinalState<Floats<N>> finalState(Ints<N> slots, TrackRandom<N>& random) const {
    using Real = Floats<N>;
    const em::EmView& physics = round.world.physics;
    const Quad<Real> motion = gatherQuad(round.slots, slots, Track::motionQuad);
    const Ints<N> state = bitCast<int>(gatherQuad(round.slots, slots, Track::stateQuad).d);
    const ThreeVector<Real> direction{motion.a, motion.b, motion.c};
    const em::Lepton<Real> lepton{motion.d, state >> 2, (state & 3) == Kind::positron};
    const em::Photon<Real> photon{motion.d, state >> 2};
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

  /// Gives a secondary a free slot, or lets it wait.
  BT_KERNEL void bear(const Slot& parent, int kind, const em::Outgoing<float>& particle,
                      const std::uint32_t* name) const {
    const int place = round.add(round.counters[Counter::freeSlots], -1) - 1;
    Track* track = nullptr;
    if (place >= 0) {
      const int index = round.freeSlots[place];
      round.slots[index] = parent;
      round.enlist(List::toStep(kind), index);
      track = &round.slots[index].track;
    } else {
      Waiting& waiting = round.waiting[round.add(round.counters[Counter::waiting], 1)];
      waiting = {parent.track, parent.location.cell};
      track = &waiting.track;
    }
    track->direction = particle.direction;
    track->energy = particle.energy;
    for (int word = 0; word < 3; ++word) {
      track->name[word] = name[word];
    }
    track->draws = 0;
    round.world.begin(*track, parent.location, kind);
  }

  BT_KERNEL void goOn(int index, int kind, const em::Outgoing<float>& particle) const {
    auto& [track, location] = round.slots[index];
    track.direction = particle.direction;
    track.energy = particle.energy;
    if (kind != Offspring::same) {
      round.countTrack(track);
      round.world.begin(track, location, kind);
    } else if (track.kind() == Kind::photon) {
      track.clear = 0;
      round.world.aimPhoton(track, location);
    }
    if (track.energy > 0 || track.kind() == Kind::positron) {
      round.enlist(List::toStep(track.kind()), index);
    } else {
      round.end(index);
    }
  }
};

}  // namespace bt::transport

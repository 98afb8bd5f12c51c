#pragma once

#include "Core/EmPhysics/LeptonStep.h"
#include "Core/Transport/detail/Flight.h"
#include "Core/Transport/detail/Round.h"

namespace bt::transport {

/// One step of each electron and positron. The physics runs on lanes, and the geometry lane by lane.
struct StepLeptons {
  static constexpr KernelInfo info{"transport", "StepLeptons", Lanes::floats, roundGrain};
  Round round;
  Span<const int> list;

  /// What the physics did to one lepton, besides changing its energy and direction.
  struct Outcome {
    float deposit, elapsed;
    float moved, reach;  ///< no boundary beyond `reach` matters to it
    ThreeVector<float> shift;
    float shiftLength;
    int process;
  };

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    const em::EmView& physics = round.world.physics;
    const int used = usedLanes(items);
    const Ints<N> slots = items.load(list);
    const Spread<int, N> slot{slots};
    Quad<Real> motion = gatherQuad(round.slots, slots, Track::motionQuad);
    const Quad<Real> state = gatherQuad(round.slots, slots, Track::stateQuad);
    TrackRandom<N> random{round.key, round.slots, slots};

    const Ints<N> bits = bitCast<int>(state.d);
    const em::Lepton<Real> lepton{motion.d, bits >> 2, (bits & 3) == Kind::positron};
    em::StepMemory<Real> memory{state.a, state.b};
    const em::StepPlan<Real> plan = em::planStep(physics, lepton, state.c, memory, random);

    Flight flights[N];
    Spread<float, N> moved{plan.geometricLength};
    for (int lane = 0; lane < used; ++lane) {
      moved[lane] = fly(round.slots[slot[lane]], moved[lane], flights[lane]);
    }
    if (round.world.field.present) {
      motion = gatherQuad(round.slots, slots, Track::motionQuad);
    }

    const em::StepResult<Real> end =
        em::finishStep(physics, lepton, ThreeVector<Real>{motion.a, motion.b, motion.c}, memory, plan,
                       moved.joined(used), random);
    scatterQuad(round.slots, slots, Track::motionQuad,
                Quad<Real>{end.direction.x, end.direction.y, end.direction.z, end.energy});
    scatterQuad(round.slots, slots, Track::stateQuad,
                Quad<Real>{memory.limit, memory.shortest, state.c, state.d});

    const Real energy = max(lepton.energy, em::lowestEnergy);
    const Real slowness = (energy + em::electronMass) / sqrt(energy * (energy + 2 * em::electronMass));
    const Spread<float, N> elapsed{end.trueLength * slowness * static_cast<float>(1 / lightSpeed)};
    const Spread<float, N> deposit{end.deposit};
    const Spread<float, N> reach{2.0F * plan.range};
    const SpreadVector<N> shift{end.shift};
    const Spread<float, N> shiftLength{length(end.shift)};
    const Spread<int, N> process{end.process};
    const Spread<std::uint32_t, N> draws{random.draws()};
    for (int lane = 0; lane < used; ++lane) {
      round.slots[slot[lane]].track.draws = draws[lane];
      settle(slot[lane], flights[lane],
             {deposit[lane], elapsed[lane], moved[lane], reach[lane], shift[lane], shiftLength[lane],
              process[lane]});
    }
  }

private:
  /// The result is below `wanted` whenever the move was cut short, however little.
  BT_KERNEL float fly(Slot& slot, float wanted, Flight& flight) const {
    const double moved = round.world.field.present ? flyInField(round.world, slot, wanted, flight)
                                                   : flyStraight(round.world, slot, wanted, flight);
    return min(static_cast<float>(moved), flight.crosses ? em::detail::floatBelow(wanted) : wanted);
  }

  BT_KERNEL void settle(int index, const Flight& flight, const Outcome& outcome) const {
    const World& world = round.world;
    Slot& slot = round.slots[index];
    auto& [track, location] = slot;
    const Vector end = addScaled(flight.boundary.distance, flight.heading, track.position);
    round.deposit(slot, outcome.deposit, 0.5 * (flight.start + end));
    track.time += outcome.elapsed;
    ++track.steps;
    if (track.energy == 0) {
      if (outcome.process == em::Process::none) {
        round.end(index);
      } else {
        track.position = flight.crosses ? 0.5 * (track.position + end) : end;
        round.enlist(outcome.process, index);
      }
      return;
    }
    if (flight.crosses) {
      const bool wasTransported = world.factsOf(location).transported;
      geo::crossBoundary(world.geometry, location, track.position, flight.heading, flight.boundary);
      if (!round.goesOn(index, wasTransported)) {
        return;
      }
      track.stepLimit = 0;
      track.shortestStep = 0;
      track.clear = 0;
      track.state = 4 * track.couple + track.kind();
    } else {
      track.position = end;
      displace(slot, outcome);
    }
    if (track.steps >= world.maxSteps || track.idleAngle > world.looperAngle) [[unlikely]] {
      round.abandon(index, track.steps >= world.maxSteps ? Tally::stuck : Tally::loopers);
    } else {
      round.enlist(outcome.process, index);
    }
  }

  /// Shifts the lepton sideways as far as no boundary is crossed, and finds its safety there.
  BT_KERNEL void displace(Slot& slot, const Outcome& outcome) const {
    auto& [track, location] = slot;
    const auto safety = [&] {
      return static_cast<float>(
          geo::safety(round.world.geometry, slot.location, slot.track.position, outcome.reach));
    };
    float known = track.clear - outcome.moved;
    if (0.99F * known < outcome.shiftLength) {
      known = safety();
    }
    const double share = min(0.99F * known / outcome.shiftLength, 1.0F);
    track.position =
        addScaled(share, Vector{outcome.shift.x, outcome.shift.y, outcome.shift.z}, track.position);
    known -= outcome.shiftLength;
    track.clear = 0.999999F * (known > 0.6F * outcome.reach ? known : safety());
  }
};

}  // namespace bt::transport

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

    const ThreeVector<Real> heading{motion.a, motion.b, motion.c};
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
    const Spread<float, N> elapsed{end.trueLength * slowness * static_cast<float>(1 / constants::lightSpeed)};
    const Spread<float, N> deposit{end.deposit};
    const Spread<float, N> reach{2.0F * plan.range};
    const SpreadVector<N> shift{end.shift};
    const Spread<float, N> shiftLength{length(end.shift)};
    Spread<int, N> process{end.process};
    if (round.world.nuclear.present()) {
      chooseNuclear<N>(slot, used, end.trueLength, random, process);
    }
    const Spread<std::uint32_t, N> draws{random.draws()};
    if (round.tallies.reportsSteps()) {
      const Spread<float, N> trueLength{end.trueLength};
      const Spread<float, N> firstEnergy{lepton.energy};
      const SpreadVector<N> firstHeading{heading};
      for (int lane = 0; lane < used; ++lane) {
        const TrackPoint before{flights[lane].start, round.slots[slot[lane]].track.time, firstHeading[lane],
                                firstEnergy[lane]};
        report(round.slots[slot[lane]], flights[lane], elapsed[lane], process[lane], draws[lane],
               {.before = before, .deposit = deposit[lane], .length = trueLength[lane]});
      }
    }
    for (int lane = 0; lane < used; ++lane) {
      round.slots[slot[lane]].track.draws = draws[lane];
      settle(slot[lane], flights[lane],
             {deposit[lane], elapsed[lane], moved[lane], reach[lane], shift[lane], shiftLength[lane],
              process[lane]});
    }
  }

private:
  /// Such a reaction is so rare that it may take the place of whatever else ends the step.
  template <int N>
  BT_KERNEL void chooseNuclear(const Spread<int, N>& slot, int used, Floats<N> trueLength,
                               TrackRandom<N>& random, Spread<int, N>& process) const {
    const Spread<std::uint32_t, N> bits{random.block(MaskOf<Floats<N>>{true}).word[0]};
    const Spread<float, N> path{trueLength};
    for (int lane = 0; lane < used; ++lane) {
      const Track& track = round.slots[slot[lane]].track;
      const float chance = path[lane] * round.world.nuclear.rate(track.kind(), track.couple, track.energy);
      if (static_cast<float>(bits[lane]) + 0.5F < 0x1p32F * chance) {
        process[lane] = NuclearView::process;
      }
    }
  }

  BT_KERNEL void report(const Slot& slot, const Flight& flight, float elapsed, int process,
                        std::uint32_t draws, ReportedStep step) const {
    const Track& track = slot.track;
    step.after = {addScaled(flight.boundary.distance, flight.heading, track.position), track.time + elapsed,
                  track.direction, track.energy};
    const bool stopped = track.energy == 0;
    step.end = flight.crosses && !stopped ? ReportedStep::End::boundary : endBy(process, stopped);
    step.startsOnBoundary = track.clear < static_cast<float>(2 * geo::boundaryPush);
    round.report(slot, step, draws);
  }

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
    if (track.energy == 0 || outcome.process == NuclearView::process) {
      track.position = flight.crosses ? 0.5 * (track.position + end) : end;
      if (outcome.process == em::Process::none) {
        round.end(index);
      } else if (outcome.process == NuclearView::process) {
        round.escape(index);
      } else {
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

#pragma once

// The parts of a lepton's step that need the navigator. LeptonKernels.h lists their order.

#include "Core/Transport/detail/Crossing.h"
#include "Core/Transport/detail/Step.h"

namespace bt::transport {

struct FlyLeptons {
  static constexpr KernelInfo info{"transport", "FlyLeptons", Lanes::one, roundGrain};
  Round round;
  Steps steps;

  BT_KERNEL void operator()(int item) const {
    const int index = round.entryOf(List::flyingLeptons, item);
    if (index < 0) {
      return;
    }
    Track& track = round.tracks[steps.slots[index]];
    Step& step = steps.records[index];
    Flight& flight = steps.flights[index];
    if (round.tallies.reportsSteps()) {
      flight.before = track.point();
    }
    const float wanted = step.plan.geometricLength;
    const double moved = round.world.field.present ? flyInField(round.world, track, wanted, flight)
                                                   : flyStraight(round.world, track, wanted, flight);
    step.offset = convertEach<float>(flight.end() - track.position);
    // It is below `wanted` whenever the move was cut short, however little.
    step.moved = min(static_cast<float>(moved), flight.crosses ? em::detail::floatBelow(wanted) : wanted);
    round.enlist(track.energy > em::detail::wentzelEnergy ? List::hardLeptons : List::softLeptons, index);
  }
};

struct SettleSteps {
  static constexpr KernelInfo info{"transport", "SettleSteps", Lanes::one, roundGrain};
  Round round;
  Steps steps;

  BT_KERNEL void operator()(int item) const {
    const int index = round.entryOf(List::unsettledLeptons, item);
    if (index < 0) {
      return;
    }
    const World& world = round.world;
    const int slot = steps.slots[index];
    Track& track = round.tracks[slot];
    const Step& step = steps.records[index];
    const Flight& flight = steps.flights[index];
    const int next = step.outcome.next;
    const bool flown = steps.room[index] < 0;
    const bool crosses = flown && flight.crosses;
    if (flown) {
      track.position = crosses ? flight.corner : flight.end();
      if (round.tallies.reportsSteps()) {
        report(track, flight, step.outcome);
      }
    }
    if (track.energy == 0 || next == NuclearView::process) {
      if (crosses) {
        track.position = 0.5 * (flight.corner + flight.end());
      }
      finish(slot, next);
      return;
    }
    if (crosses) {
      if (!passBoundary(round, slot, flight.heading, flight.boundary)) {
        return;
      }
      track.stepLimit = 0;
      track.shortestStep = 0;
      track.clear = 0;
    } else if (const bool plain = hasFlag(world.cellOf(track).flags, CellFlag::plain); flown || !plain) {
      displace(track, step, plain);
    }
    if (track.steps >= world.maxSteps || track.idleAngle > world.looperAngle) [[unlikely]] {
      round.abandon(slot, track.steps >= world.maxSteps ? Tally::stuck : Tally::loopers);
    } else {
      round.enlist(next, slot);
    }
  }

private:
  BT_KERNEL void report(const Track& track, const Flight& flight, const Outcome<float>& outcome) const {
    const bool stopped = track.energy == 0;
    round.report(
        track,
        {.before = flight.before,
         .after = {flight.end(), track.time, track.direction, track.energy},
         .deposit = outcome.deposit,
         .length = outcome.trueLength,
         .end = flight.crosses && !stopped ? ReportedStep::End::boundary : endBy(outcome.next, stopped),
         .startsOnBoundary = track.clear < static_cast<float>(2 * geo::boundaryPush)},
        track.draws);
  }

  /// For a lepton that has stopped, or is to react with a nucleus.
  BT_KERNEL void finish(int slot, int next) const {
    if (next == List::freeSlots) {
      round.end(slot);
    } else if (next == NuclearView::process) {
      round.escape(slot, round.world.cellOf(round.tracks[slot]).number);
    } else {
      round.enlist(next, slot);
    }
  }

  /// Shifts the lepton sideways as far as no boundary is crossed, and finds its safety there unless PlanSteps
  /// will.
  BT_KERNEL void displace(Track& track, const Step& step, bool plain) const {
    // No boundary beyond this matters to it.
    const float reach = 2 * step.outcome.range;
    const float shift = length(step.outcome.shift);
    float known = track.clear - step.moved;
    if (0.99F * known < shift) {
      known = round.world.safetyOf(track, reach);
    }
    track.position = track.position + convertEach<double>(em::shiftWithin(step.outcome.shift, known));
    known -= shift;
    if (!plain) {
      track.clear = known > 0.6F * reach ? 0.999999F * known : round.world.safetyOf(track, reach);
    }
  }
};

}  // namespace bt::transport

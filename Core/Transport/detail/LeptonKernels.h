#pragma once

// The step of an electron or a positron, as far as it runs on lanes. In their order:
//   PlanSteps    all: the length of the step, and the move if it needs no navigator
//   FlyLeptons   the other moves (LeptonNavigation.h)
//   FinishSteps  those that do not simply stop: loss and scattering
//   CloseSteps   all: the deposit and the new position
//   SettleSteps  those that need the navigator again, or end in a rare way (LeptonNavigation.h)

#include "Core/Transport/detail/Booking.h"
#include "Core/Transport/detail/Step.h"

namespace bt::transport {

struct PlanSteps {
  static constexpr KernelInfo info{"transport", "PlanSteps", Lanes::floats, roundGrain};
  Round round;
  Steps steps;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    using Int = Ints<N>;
    const World& world = round.world;
    const Int slot = items.load(steps.slots);
    const Quad<Real> motion = gatherQuad(round.tracks, slot, Track::motionQuad);
    const Quad<Real> kept = gatherQuad(round.tracks, slot, Track::memoryQuad);
    const Quad<Real> name = gatherQuad(round.tracks, slot, Track::nameQuad);
    const Int cell = bitCast<int>(gatherQuad(round.tracks, slot, Track::booksQuad).d);
    const Points<N> start = vectorIn(gatherDoubles(round.tracks, slot, Track::pointQuad));
    const PlainShape<N> shape{world.cells, cell};
    const Real here = shape.clearance(start);
    const Real clear = select(isFinite(here), max(0.999999F * here, 0.0F), kept.c);

    TrackRandom<N> random{round.key, kept, name};
    const em::Lepton<Real> lepton = leptonOf(motion, name);
    em::StepMemory<Real> memory{kept.a, kept.b};
    const em::StepPlan<Real> plan = em::planStep(world.physics, lepton, clear, memory, random);
    scatterQuad(round.tracks, slot, Track::memoryQuad,
                Quad<Real>{memory.limit, memory.shortest, clear, random.draws()});

    const Real wanted = plan.geometricLength;
    const Arc<Real> arc = world.field.present ? arcInField(world.field, lepton, convertEach<float>(start),
                                                           vectorIn(motion), wanted)
                                              : straightArc(vectorIn(motion), wanted);
    const Real there = shape.clearance(start + convertEach<double>(arc.offset));
    auto moves = arc.sound &&
                 (wanted < clear || (there > 0.0F && arc.nearChord && !shape.mayStray(start, arc.offset)));
    if (round.tallies.reportsSteps()) {
      moves = moves && bitCast<int>(gatherQuad(world.cells, cell, Cell::tallyQuad).c) < 0;
    }
    if (world.field.present) {
      scatterQuad(round.tracks, slot, Track::motionQuad,
                  quadOf(select(moves, arc.direction, vectorIn(motion)), motion.d));
    }
    items.store(steps.room, select(moves, max(there, 0.0F), -1.0F));
    scatterQuad(steps.records, items.index(), Step::moveQuad, quadOf(arc.offset, wanted));

    // One that stops on the way has its Outcome at once.
    const auto stops = moves && !em::outlasts(lepton, plan.trueLength, plan.range);
    const Int last = select(lepton.positron, Int{em::Process::annihilationAtRest}, Int{List::freeSlots});
    steps.store(items.index(),
                Quad<Real>{select(stops, Real{0}, wanted), select(stops, Real{0}, plan.trueLength),
                           select(stops, Real{0}, plan.range),
                           select(stops, bitCast<float>(last), plan.stoppingPower)},
                Quad<Real>{select(stops, lepton.energy, plan.transportLength),
                           select(stops, timeFor(plan.trueLength, lepton.energy), plan.shrinking),
                           plan.rateBound, plan.shiftFactor});

    const int used = usedLanes(items);
    const auto fast = lepton.energy > em::detail::wentzelEnergy;
    round.enlist<N>({moves && !stops && !fast, used}, List::slowLeptons, items.index());
    round.enlist<N>({moves && !stops && fast, used}, List::fastLeptons, items.index());
    round.enlist<N>({!moves, used}, List::flyingLeptons, items.index());
  }
};

/// Slow and fast leptons scatter by different models, so each vector holds only one sort.
struct FinishSteps {
  static constexpr KernelInfo info{"transport", "FinishSteps", Lanes::floats, roundGrain, 2};
  Round round;
  Steps steps;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    using Int = Ints<N>;
    const auto [list, used, step] = round.shareOf(items, List::slowLeptons, List::fastLeptons);
    if (used == 0) {
      return;
    }
    const Int slot = gather(steps.slots, step);
    const Quad<Real> motion = gatherQuad(round.tracks, slot, Track::motionQuad);
    const Quad<Real> kept = gatherQuad(round.tracks, slot, Track::memoryQuad);
    const Quad<Real> name = gatherQuad(round.tracks, slot, Track::nameQuad);
    const Quad<Real> first = gatherQuad(steps.records, step, Step::firstQuad);
    const Quad<Real> second = gatherQuad(steps.records, step, Step::secondQuad);
    const em::StepPlan<Real> plan{first.a, first.b, first.c, first.d, second.a, second.b, second.c, second.d};

    TrackRandom<N> random{round.key, kept, name};
    const em::Lepton<Real> lepton = leptonOf(motion, name);
    const em::StepResult<Real> end =
        em::finishStep(round.world.physics, lepton, vectorIn(motion), em::StepMemory<Real>{kept.a, kept.b},
                       plan, gatherQuad(steps.records, step, Step::moveQuad).d, random);
    Int next = select(end.energy == 0.0F && !lepton.positron, Int{List::freeSlots}, end.process);
    if (const NuclearView& nuclear = round.world.nuclear; nuclear.present()) {
      // Such a reaction is so rare that it may take the place of whatever else ends the step.
      const Real pick = convert<float>(bitCast<int>(random.block(MaskOf<Real>{true}).word[0] >> 1)) + 0.5F;
      const Real rate = nuclear.rate(kindIn(bitCast<int>(name.d)), lepton.couple, end.energy);
      next = select(pick < 0x1p31F * end.trueLength * rate, Int{NuclearView::process}, next);
    }
    scatterQuad(round.tracks, slot, Track::motionQuad, quadOf(end.direction, end.energy));
    scatterQuad(round.tracks, slot, Track::memoryQuad, Quad<Real>{kept.a, kept.b, kept.c, random.draws()});
    steps.store(step, quadOf(end.shift, bitCast<float>(next)),
                Quad<Real>{end.deposit, timeFor(end.trueLength, lepton.energy), end.trueLength, plan.range});
  }
};

struct CloseSteps {
  static constexpr KernelInfo info{"transport", "CloseSteps", Lanes::floats, roundGrain};
  Round round;
  Steps steps;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    using Int = Ints<N>;
    const int used = usedLanes(items);
    const Int slot = items.load(steps.slots);
    const Real room = items.load(steps.room);
    const Quad<Real> books = gatherQuad(round.tracks, slot, Track::booksQuad);
    const Quad<Doubles<N>> start = gatherDoubles(round.tracks, slot, Track::pointQuad);
    const Quad<Real> first = gatherQuad(steps.records, items.index(), Step::firstQuad);
    const Quad<Real> second = gatherQuad(steps.records, items.index(), Step::secondQuad);
    const Points<N> offset =
        convertEach<double>(vectorIn(gatherQuad(steps.records, items.index(), Step::moveQuad)));

    const Booking<N> booking{round, used, bitCast<int>(books.d), bitCast<int>(books.a),
                             addScaled(Doubles<N>{0.5}, offset, vectorIn(start))};
    // The room is 0 unless the cell is plain. SettleSteps gives a flight its position.
    const Points<N> shift = convertEach<double>(em::shiftWithin(vectorIn(first), room));
    scatterPoint(round.tracks, slot,
                 quadOf(vectorIn(start) + offset + shift, start.d + convert<double>(second.b)));
    const auto flown = room < 0.0F;
    const Int count = bitCast<int>(books.b) + 1;
    scatterQuad(round.tracks, slot, Track::booksQuad,
                Quad<Real>{books.a, bitCast<float>(count), select(flown, books.c, 0.0F), books.d});
    booking.book(second.a, convert<float>(start.d));

    const Int next = bitCast<int>(first.d);
    const auto ends = next == List::freeSlots;
    const auto stopped = ends || next == em::Process::annihilationAtRest;
    const auto unsettled =
        flown || next == NuclearView::process ||
        (!stopped && (!hasFlag(booking.flags(), CellFlag::plain) || count >= round.world.maxSteps));
    const Spread<int, N> tally{booking.firstTally() + Tally::leptonSteps};
    const Spread<int, N> counts{count};
    for (const int lane : LaneSet<N>{ends && !unsettled, used}) {
      round.add(round.tallies.sums[tally[lane]], counts[lane]);
    }
    round.enlist<N>(used, select(unsettled, Int{List::unsettledLeptons}, next),
                    select(unsettled, items.index(), slot));
  }
};

}  // namespace bt::transport

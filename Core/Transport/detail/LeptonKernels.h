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
  static constexpr KernelInfo info{"transport", "PlanSteps", Lanes::floats, roundGrain, 2};
  Round round;
  Steps steps;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    using Int = Ints<N>;
    const World& world = round.world;
    const auto track = recordsAt(round.tracks, items.load(steps.slots));
    const auto step = recordsAt(steps.records, items.index());
    const Quad<Real> motion = track.floats(Track::motionQuad);
    const Quad<Real> kept = track.floats(Track::memoryQuad);
    const Quad<Real> name = track.floats(Track::nameQuad);
    const Int cell = bitCast<int>(track.floats(Track::booksQuad).d);
    const Points<N> start = vectorIn(track.doubles(Track::pointQuad));
    const PlainShape<N> shape{recordsAt(world.cells, cell)};
    const Real here = shape.clearance(start);
    const Real clear = select(isFinite(here), max(0.999999F * here, 0.0F), kept.c);

    TrackRandom<N> random{round.key, kept.d, name};
    const em::Lepton<Real> lepton = leptonOf(motion, name);
    em::StepMemory<Real> memory{kept.a, kept.b};
    const em::StepPlan<Real> plan = em::planStep(world.physics, lepton, clear, memory, random);
    track.store(Track::memoryQuad, Quad<Real>{memory.limit, memory.shortest, clear, random.draws()});

    const Real wanted = plan.geometricLength;
    const Arc<Real> arc = world.field.present ? arcInField(world.field, lepton, convertEach<float>(start),
                                                           vectorIn(motion), wanted)
                                              : straightArc(vectorIn(motion), wanted);
    const Real there = shape.clearance(start + convertEach<double>(arc.offset));
    auto moves = arc.sound &&
                 (wanted < clear || (there > 0.0F && arc.nearChord && !shape.mayStray(start, arc.offset)));
    if (round.tallies.reportsSteps()) {
      moves = moves && bitCast<int>(recordsAt(world.cells, cell).floats(Cell::tallyQuad).c) < 0;
    }
    if (world.field.present) {
      track.store(Track::motionQuad, quadOf(select(moves, arc.direction, vectorIn(motion)), motion.d));
    }
    items.store(steps.room, select(moves, max(there, 0.0F), -1.0F));
    step.store(Step::moveQuad, quadOf(arc.offset, wanted));

    // One that stops on the way has its Outcome at once.
    const auto stops = moves && !em::outlasts(lepton, plan.trueLength, plan.range);
    const Int last = select(lepton.positron, Int{em::Process::annihilationAtRest}, Int{List::freeSlots});
    step.store(Step::firstQuad,
               Quad<Real>{select(stops, Real{0}, wanted), select(stops, Real{0}, plan.trueLength),
                          select(stops, Real{0}, plan.range),
                          select(stops, bitCast<float>(last), plan.stoppingPower)});
    step.store(Step::secondQuad,
               Quad<Real>{select(stops, lepton.energy, plan.transportLength),
                          select(stops, timeFor(plan.trueLength, lepton.energy), plan.shrinking),
                          plan.rateBound, plan.shiftFactor});

    const int used = usedLanes(items);
    const auto hard = lepton.energy > em::detail::wentzelEnergy;
    round.enlist<N>(used, moves && !stops && !hard, List::softLeptons, items.index());
    round.enlist<N>(used, moves && !stops && hard, List::hardLeptons, items.index());
    round.enlist<N>(used, !moves, List::flyingLeptons, items.index());
  }
};

/// Soft and hard leptons scatter by different models, so each vector holds only one sort.
struct FinishSteps {
  static constexpr KernelInfo info{"transport", "FinishSteps", Lanes::floats, roundGrain, 2};
  Round round;
  Steps steps;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    using Int = Ints<N>;
    const auto [list, used, index] = round.shareOf(items, List::softLeptons, List::hardLeptons);
    if (used == 0) {
      return;
    }
    const auto track = recordsAt(round.tracks, gather(steps.slots, index));
    const auto step = recordsAt(steps.records, index);
    const Quad<Real> motion = track.floats(Track::motionQuad);
    const Quad<Real> kept = track.floats(Track::memoryQuad);
    const Quad<Real> name = track.floats(Track::nameQuad);
    const Quad<Real> first = step.floats(Step::firstQuad);
    const Quad<Real> second = step.floats(Step::secondQuad);
    const em::StepPlan<Real> plan{first.a, first.b, first.c, first.d, second.a, second.b, second.c, second.d};

    TrackRandom<N> random{round.key, kept.d, name};
    const em::Lepton<Real> lepton = leptonOf(motion, name);
    const em::StepResult<Real> end =
        em::finishStep(round.world.physics, lepton, vectorIn(motion), em::StepMemory<Real>{kept.a, kept.b},
                       plan, step.floats(Step::moveQuad).d, random);
    Int next = select(end.energy == 0.0F && !lepton.positron, Int{List::freeSlots}, end.process);
    if (const NuclearView& nuclear = round.world.nuclear; nuclear.present()) {
      // Such a reaction is so rare that it may take the place of whatever else ends the step.
      const Real pick = convert<float>(bitCast<int>(random.block(MaskOf<Real>{true}).word[0] >> 1)) + 0.5F;
      const Real rate = nuclear.rate(kindIn(bitCast<int>(name.d)), lepton.couple, end.energy);
      next = select(pick < 0x1p31F * end.trueLength * rate, Int{NuclearView::process}, next);
    }
    track.store(Track::motionQuad, quadOf(end.direction, end.energy));
    track.store(Track::memoryQuad, Quad<Real>{kept.a, kept.b, kept.c, random.draws()});
    step.store(Step::firstQuad, quadOf(end.shift, bitCast<float>(next)));
    step.store(Step::secondQuad,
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
    const auto track = recordsAt(round.tracks, slot);
    const auto step = recordsAt(steps.records, items.index());
    const Real room = items.load(steps.room);
    const Quad<Real> books = track.floats(Track::booksQuad);
    const Quad<Doubles<N>> start = track.doubles(Track::pointQuad);
    const Quad<Real> first = step.floats(Step::firstQuad);
    const Quad<Real> second = step.floats(Step::secondQuad);
    const Points<N> offset = convertEach<double>(vectorIn(step.floats(Step::moveQuad)));

    const Booking<N> booking{round, used, bitCast<int>(books.d), bitCast<int>(books.a),
                             addScaled(Doubles<N>{0.5}, offset, vectorIn(start))};
    // The room is 0 unless the cell is plain. SettleSteps gives a flight its position.
    const Points<N> shift = convertEach<double>(em::shiftWithin(vectorIn(first), room));
    track.store(Track::pointQuad,
                quadOf(vectorIn(start) + offset + shift, start.d + convert<double>(second.b)));
    const auto flown = room < 0.0F;
    const Int count = bitCast<int>(books.b) + 1;
    track.store(Track::booksQuad,
                Quad<Real>{books.a, bitCast<float>(count), select(flown, books.c, 0.0F), books.d});
    booking.book(second.a, convert<float>(start.d));

    const Int next = bitCast<int>(first.d);
    const auto ends = next == List::freeSlots;
    const auto stopped = ends || next == em::Process::annihilationAtRest;
    const auto unsettled =
        flown || next == NuclearView::process ||
        (!stopped && (!hasFlag(booking.flags(), CellFlag::plain) || count >= round.world.maxSteps));
    const Spread<int, N> tally{booking.firstTally() + Tally::leptonSteps};
    const Spread<int, N> counts{select(ends && !unsettled, count, 0)};
    for (int lane = 0; lane < used; ++lane) {
      round.addUnless<N>(counts[lane] == 0, round.tallies.sums[tally[lane]], counts[lane]);
    }
    round.enlist<N>(used, select(unsettled, Int{List::unsettledLeptons}, next),
                    select(unsettled, items.index(), slot));
  }
};

}  // namespace bt::transport

#pragma once

// One step of each photon. Within an envelope it is Woodcock's: the distance is drawn from the highest rate
// of any material there, boundaries are ignored, and the rates at the end accept or reject an interaction.
//
// That wastes steps in a large, light cell. So after a rejection in the cell where the step began, the next
// one uses that cell's own rate, up to its boundary. Distances have no memory, so the choice biases nothing.

#include "Core/EmPhysics/PhotonInteractions.h"
#include "Core/Transport/detail/Crossing.h"

namespace bt::transport {

/// What happens at the end of a step, for a `pick` that is uniform up to the rate that it was drawn with.
template <RealLane Real>
BT_KERNEL IntOf<Real> photonProcess(const World& world, const em::Photon<Real>& photon, Real pick) {
  if (world.nuclear.present()) {
    pick -= world.nuclear.rate(IntOf<Real>{Kind::photon}, photon.couple, photon.energy);
  }
  return select(pick < 0.0F, IntOf<Real>{NuclearView::process},
                em::photonRates(world.physics, photon).choose(pick));
}

/// Draws the step, and makes it if it ends in the photon's own plain cell or in the one that its guide names.
struct StepPhotons {
  static constexpr KernelInfo info{"transport", "StepPhotons", Lanes::floats, roundGrain};
  Round round;
  Span<const int> slots;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    using Int = Ints<N>;
    const World& world = round.world;
    const Int slot = items.load(slots);
    const auto track = recordsAt(round.tracks, slot);
    const Quad<Real> motion = track.floats(Track::motionQuad);
    const Quad<Real> kept = track.floats(Track::memoryQuad);
    const Quad<Real> name = track.floats(Track::nameQuad);
    const Quad<Real> books = track.floats(Track::booksQuad);
    const Int row = rowIn(bitCast<int>(name.d));
    TrackRandom<N> random{round.key, kept.d, name};
    const auto flat = random.uniforms(MaskOf<Real>{true});
    Real bound = em::photonMajorant(world.physics, row, motion.d);
    if (world.nuclear.present()) {
      bound += world.nuclear.rate(Int{Kind::photon}, row, motion.d);
    }
    const Real free = min(-quickLog(flat.value[0]) / bound, 1e30F);
    const Real pick = flat.value[1] * bound;

    const Quad<Doubles<N>> start = track.doubles(Track::pointQuad);
    const Points<N> end =
        addScaled(convert<double>(free), convertEach<double>(vectorIn(motion)), vectorIn(start));
    const Int before = bitCast<int>(books.d);
    Quad<Real> facts = recordsAt(world.cells, before).floats(Cell::physicsQuad);
    Int cell = before;
    if (const auto guided = row >= world.couples && bitCast<int>(facts.d) > 0; any(guided)) {
      const Int likely = guess(world.guideBins, recordsAt(world.cells, before).floats(Cell::guideQuad),
                               guideLevel(bitCast<int>(facts.c), convertEach<float>(end)), 0.0F);
      cell = select(guided && likely >= 0, likely, before);
      facts = recordsAt(world.cells, cell).floats(Cell::physicsQuad);
    }
    const PlainShape<N> shape{recordsAt(world.cells, cell)};
    const Int couple = bitCast<int>(facts.a);
    const Int process = photonProcess(world, em::Photon<Real>{motion.d, couple}, pick);
    const Int count = bitCast<int>(books.b) + 1;
    const auto arrives = shape.clearance(end) > 0.0F &&
                         !shape.mayStray(vectorIn(start), free * vectorIn(motion)) &&
                         process != NuclearView::process && count < world.maxSteps;

    const auto passes = process == em::Process::none;
    const Int state = stateOf(select(passes && cell != before, bitCast<int>(facts.b), couple), Kind::photon);
    const Doubles<N> moved = convert<double>(select(arrives, free, 0.0F));
    track.store(Track::pointQuad,
                quadOf(addScaled(moved, convertEach<double>(vectorIn(motion)), vectorIn(start)),
                       fma(moved, 1 / constants::lightSpeed, start.d)));
    track.store(Track::memoryQuad,
                Quad<Real>{free, pick, select(arrives, max(kept.c - free, 0.0F), kept.c), random.draws()});
    track.store(Track::nameQuad,
                Quad<Real>{name.a, name.b, name.c, select(arrives, bitCast<float>(state), name.d)});
    track.store(Track::booksQuad, Quad<Real>{books.a, bitCast<float>(count), books.c,
                                             bitCast<float>(select(arrives, cell, before))});
    round.enlist<N>(usedLanes(items),
                    select(arrives, select(passes, Int{List::photons}, process), Int{List::flyingPhotons}),
                    slot);
  }
};

/// Makes the other steps with the navigator.
struct FlyPhotons {
  static constexpr KernelInfo info{"transport", "FlyPhotons", Lanes::one, roundGrain};
  Round round;

  BT_KERNEL void operator()(int item) const {
    const int slot = round.entryOf(List::flyingPhotons, item);
    if (slot < 0) {
      return;
    }
    const World& world = round.world;
    Track& track = round.tracks[slot];
    const std::int64_t before = world.cellOf(track).number;
    const Arrival arrival = track.row() < world.couples ? flyInCell(slot) : flyInEnvelope(slot);
    if (arrival == Arrival::escaped) {
      return;
    }
    const Cell& cell = world.cellOf(track);
    const int process =
        arrival == Arrival::onBoundary
            ? em::Process::none
            : photonProcess(world, em::Photon<float>{track.energy, cell.couple}, track.shortestStep);
    if (track.steps >= world.maxSteps) [[unlikely]] {
      round.abandon(slot, Tally::stuck);
    } else if (process == NuclearView::process) {
      round.escape(slot, cell.number);
    } else if (process != em::Process::none) {
      // For the leptons that it makes.
      if (process != em::Process::rayleigh && !hasFlag(cell.flags, CellFlag::plain)) {
        track.clear = world.safetyOf(track);
      }
      round.enlist(process, slot);
    } else {
      if (arrival == Arrival::onBoundary || cell.number != before) {
        track.state = stateOf(cell.photonRow, Kind::photon) | track.stalls() << 2;
      }
      round.enlist(List::photons, slot);
    }
  }

private:
  enum class Arrival : unsigned char { escaped, onBoundary, inCell };

  /// For all but the position.
  BT_KERNEL static void advance(Track& track, double distance) {
    track.clear = max(track.clear - static_cast<float>(distance + geo::boundaryPush), 0.0F);
    track.time = fma(distance, 1 / constants::lightSpeed, track.time);
  }

  BT_KERNEL Arrival flyInCell(int slot) const {
    Track& track = round.tracks[slot];
    const double free = track.stepLimit;
    const Vector heading = track.heading();
    const geo::Boundary boundary =
        geo::findBoundary(round.world.geometry, round.world.locationOf(track), track.position, heading, free);
    advance(track, boundary.distance);
    if (boundary.distance < free) {
      return passBoundary(round, slot, heading, boundary) ? Arrival::onBoundary : Arrival::escaped;
    }
    track.position = addScaled(free, heading, track.position);
    return Arrival::inCell;
  }

  BT_KERNEL Arrival flyInEnvelope(int slot) const {
    const geo::GeometryView& geometry = round.world.geometry;
    Track& track = round.tracks[slot];
    const double free = track.stepLimit;
    const Vector heading = track.heading();
    const int level = round.world.cellOf(track).envelopeLevel;
    Location scratch;
    Location& location = whereabouts(round, slot, scratch);
    double distance = free;
    if (free >= track.clear) {
      distance = min(distanceToLeave(track, location, level), 1e30);
      track.clear = static_cast<float>(0.999 * distance);
    }
    const bool leaves = distance < free;
    advance(track, min(distance, free));
    if (leaves) {
      geo::detail::followPath(geometry, location, level + 1);
      geo::crossBoundary(geometry, location, track.position, heading, {distance});
    } else {
      track.position = addScaled(free, heading, track.position);
      geo::relocate(geometry, location, track.position);
    }
    return !enter(round, slot, location) ? Arrival::escaped : leaves ? Arrival::onBoundary : Arrival::inCell;
  }

  /// The distance to the surface of the cell's ancestor at that level.
  BT_KERNEL double distanceToLeave(const Track& track, const Location& location, int level) const {
    const geo::GeometryView& geometry = round.world.geometry;
    geo::detail::Ray ray{track.position, track.heading()};
    for (int step = 1; step <= level; ++step) {
      ray = geo::detail::inward(geometry, geometry.placements[location.path[step]].pose, ray);
    }
    const geo::VolumeRecord& envelope = geometry.volumes[geometry.placements[location.path[level]].volume];
    return geo::detail::exit(geometry, envelope.solid, ray, geo::infinite);
  }
};

}  // namespace bt::transport

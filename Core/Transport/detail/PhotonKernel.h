#pragma once

#include "Core/EmPhysics/PhotonInteractions.h"
#include "Core/Transport/detail/Round.h"

namespace bt::transport {

/// One step of each photon. Within an envelope it is Woodcock's: the distance is drawn from the highest rate
/// of any material there, boundaries are ignored, and the rates at the end accept or reject an interaction.
///
/// That wastes steps in a large, light cell. So after a rejection in the cell where the step began, the next
/// one uses that cell's own rate, up to its boundary. Distances have no memory, so the choice biases nothing.
struct StepPhotons {
  static constexpr KernelInfo info{"transport", "StepPhotons", Lanes::floats, roundGrain};
  Round round;
  Span<const int> list;

  enum class Arrival : unsigned char { escaped, onBoundary, inSameCell, inOtherCell };

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    const em::EmView& physics = round.world.physics;
    const int used = usedLanes(items);
    const Ints<N> slots = items.load(list);
    const Spread<int, N> slot{slots};
    const Real energy = gatherQuad(round.slots, slots, Track::motionQuad).d;
    const Ints<N> row = bitCast<int>(gatherQuad(round.slots, slots, Track::stateQuad).d) >> 2;
    TrackRandom<N> random{round.key, round.slots, slots};
    const auto flat = random.uniforms(MaskOf<Real>{true});
    Real bound = em::photonMajorant(physics, row, energy);
    const NuclearView& nuclear = round.world.nuclear;
    if (nuclear.present()) {
      Spread<float, N> more;
      for (int lane = 0; lane < used; ++lane) {
        const Track& track = round.slots[slot[lane]].track;
        more[lane] = nuclear.rate(Kind::photon, track.row(), track.energy);
      }
      bound = bound + more.joined(used);
    }
    const Spread<float, N> free{min(-log(flat.value[0]) / bound, 1e30F)};

    Arrival arrivals[N];
    Spread<int, N> couple;
    for (int lane = 0; lane < used; ++lane) {
      arrivals[lane] = fly(slot[lane], free[lane]);
      couple[lane] = round.slots[slot[lane]].track.couple;
    }

    const em::Photon<Real> photon{energy, couple.joined(used)};
    Spread<int, N> process{em::photonRates(physics, photon).choose(flat.value[1] * bound)};
    if (nuclear.present()) {
      // The other processes take their shares from the bottom of the bound, and this one from the top.
      const Spread<float, N> fromTop{(1.0F - flat.value[1]) * bound};
      for (int lane = 0; lane < used; ++lane) {
        if (fromTop[lane] < nuclear.rate(Kind::photon, couple[lane], round.slots[slot[lane]].track.energy)) {
          process[lane] = NuclearView::process;
        }
      }
    }
    for (int lane = 0; lane < used; ++lane) {
      if (arrivals[lane] != Arrival::escaped) {
        settle(slot[lane], arrivals[lane], process[lane]);
      }
    }
  }

private:
  /// The distance to the surface of the cell's ancestor at that level.
  BT_KERNEL double distanceToLeave(const Slot& slot, int level) const {
    const geo::GeometryView& geometry = round.world.geometry;
    geo::detail::Ray ray{slot.track.position, slot.track.heading()};
    for (int step = 1; step <= level; ++step) {
      ray = geo::detail::inward(geometry, geometry.placements[slot.location.path[step]].pose, ray);
    }
    const geo::VolumeRecord& envelope =
        geometry.volumes[geometry.placements[slot.location.path[level]].volume];
    return geo::detail::exit(geometry, envelope.solid, ray, geo::infinite);
  }

  BT_KERNEL Arrival fly(int index, double free) const {
    const World& world = round.world;
    Slot& slot = round.slots[index];
    auto& [track, location] = slot;
    ++track.draws;
    ++track.steps;
    const Vector heading = track.heading();
    const std::int64_t startCell = location.cell;
    const bool wasTransported = world.factsOf(location).transported;
    const bool ignoresBoundaries = track.row() >= world.couples;
    geo::Boundary boundary{free};
    if (!ignoresBoundaries) {
      boundary = geo::findBoundary(world.geometry, location, track.position, heading, free);
    } else if (free >= track.clear) {
      const int level = world.envelopeLevel(location);
      boundary.distance = min(distanceToLeave(slot, level), 1e30);
      track.clear = static_cast<float>(0.999 * boundary.distance);
      if (boundary.distance < free) {
        geo::detail::followPath(world.geometry, location, level + 1);
      }
    }
    const bool crosses = boundary.distance < free;
    double moved = free;
    if (crosses) {
      moved = geo::crossBoundary(world.geometry, location, track.position, heading, boundary);
    } else {
      track.position = addScaled(free, heading, track.position);
      if (ignoresBoundaries) {
        geo::relocate(world.geometry, location, track.position);
      }
    }
    track.clear = max(track.clear - static_cast<float>(moved), 0.0F);
    track.time = fma(moved, 1 / constants::lightSpeed, track.time);
    if (!round.goesOn(index, wasTransported)) {
      return Arrival::escaped;
    }
    return crosses                      ? Arrival::onBoundary
           : location.cell == startCell ? Arrival::inSameCell
                                        : Arrival::inOtherCell;
  }

  BT_KERNEL void settle(int index, Arrival arrival, int process) const {
    auto& [track, location] = round.slots[index];
    track.state = 4 * track.couple + Kind::photon;
    if (track.steps >= round.world.maxSteps) [[unlikely]] {
      round.abandon(index, Tally::stuck);
    } else if (arrival != Arrival::onBoundary && process == NuclearView::process) {
      round.escape(index);
    } else if (arrival != Arrival::onBoundary && process != em::Process::none) {
      round.enlist(process, index);
    } else {
      if (arrival != Arrival::inSameCell) {
        round.world.aimPhoton(track, location);
      }
      round.enlist(List::photons, index);
    }
  }
};

}  // namespace bt::transport

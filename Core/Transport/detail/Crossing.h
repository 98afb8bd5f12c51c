#pragma once

// A track's passage from cell to cell, in plain code.

#include "Core/Transport/detail/Round.h"

namespace bt::transport {

BT_KERNEL void putInCell(const Round& round, int slot, const Location& location) {
  if (round.ownCells.empty()) {
    round.tracks[slot].cell = static_cast<int>(location.cell);
    return;
  }
  round.tracks[slot].cell = slot;
  if (&location != &round.ownLocations[slot]) {
    round.ownLocations[slot] = location;
  }
  round.ownCells[slot] =
      describeCell(round.world.geometry, round.world.volumes, round.tallies.layerLevel, location);
}

/// Ends a track that has left the world or the chosen regions, and returns false; else notes its new cell,
/// and takes that cell's couple for its row. One that has not yet been in those regions flies on.
BT_KERNEL bool enter(const Round& round, int slot, const Location& location) {
  Track& track = round.tracks[slot];
  const Cell& before = round.world.cellOf(track);
  if (!location.inWorld() || (hasFlag(before.flags, CellFlag::transported) &&
                              !hasFlag(round.world.volumes[location.volume].flags, CellFlag::transported))) {
    round.escape(slot, location.cell);
    return false;
  }
  if (location.cell != before.number) {
    putInCell(round, slot, location);
  }
  track.state = stateOf(round.world.cellOf(track).couple, track.kind()) | location.stalls << 2;
  return true;
}

/// The track's location, for the navigator to change: its own, or else a copy in `scratch`.
BT_KERNEL Location& whereabouts(const Round& round, int slot, Location& scratch) {
  const Track& track = round.tracks[slot];
  Location& location =
      round.ownLocations.empty() ? scratch = round.world.locationOf(track) : round.ownLocations[slot];
  location.stalls = static_cast<unsigned char>(track.stalls());
  return location;
}

/// Crosses a boundary as the navigator would, if the guide knows the cell behind it.
BT_KERNEL bool crossByGuide(const World& world, Track& track, const Vector& heading, double distance) {
  const Vector point = addScaled(distance + geo::boundaryPush, heading, track.position);
  const int axis = world.cellOf(track).guideAxis;
  const auto rise = static_cast<float>(axis == Cell::radialAxis ? fma(point.x, heading.x, point.y * heading.y)
                                                                : guideLevel(axis, heading));
  const int next = guess(world.guideBins, recordsAt(world.cells, track.cell).floats(Cell::guideQuad),
                         static_cast<float>(guideLevel(axis, point)), copySign(0.5F, rise));
  if (next < 0 || next == track.cell || track.stalls() > 0 ||
      !(PlainShape<1>{recordsAt(world.cells, next)}.clearance(point) > 0)) {
    return false;
  }
  track.position = point;
  track.cell = next;
  track.state = stateOf(world.cells[next].couple, track.kind());
  return true;
}

/// Moves the track from where the boundary was found to just past it, and returns what `enter` does.
BT_KERNEL bool passBoundary(const Round& round, int slot, const Vector& heading,
                            const geo::Boundary& boundary) {
  Track& track = round.tracks[slot];
  if (crossByGuide(round.world, track, heading, boundary.distance)) {
    return true;
  }
  Location scratch;
  Location& location = whereabouts(round, slot, scratch);
  geo::crossBoundary(round.world.geometry, location, track.position, heading, boundary);
  return enter(round, slot, location);
}

}  // namespace bt::transport

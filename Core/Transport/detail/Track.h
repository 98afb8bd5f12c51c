#pragma once

#include "Core/Base/Units.h"
#include "Core/EmPhysics/EmView.h"
#include "Core/Geometry/Navigator.h"
#include "Core/Transport/Handover.h"

namespace bt::transport {

using geo::Location;
using geo::Vector;

struct Kind {
  static constexpr int electron = 0;
  static constexpr int positron = 1;
  static constexpr int photon = 2;

  /// -1 for a particle that is not transported.
  BT_KERNEL static int of(int pdgId) {
    return pdgId == 11 ? electron : pdgId == -11 ? positron : pdgId == 22 ? photon : -1;
  }
  BT_KERNEL static int pdgIdOf(int kind) { return kind == photon ? 22 : kind == electron ? 11 : -11; }
};

/// A track's kind and its row of the tables, in one int. The row is a lepton's couple, or the group whose
/// majorant a photon's next step uses. The bits between them hold Location::stalls.
template <class Int>
BT_KERNEL Int stateOf(Int row, Same<Int> kind) {
  return (row << 6) | kind;
}

template <class Int>
BT_KERNEL Int rowIn(Int state) {
  return state >> 6;
}

template <class Int>
BT_KERNEL Int kindIn(Int state) {
  return state & 3;
}

/// Lanes fetch and store it in quads, of which each kernel needs only some.
struct alignas(16) Track {
  enum { motionQuad, memoryQuad, nameQuad, booksQuad, pointQuad };

  ThreeVector<float> direction;
  float energy;

  /// A lepton's StepMemory. A photon that waits for the navigator keeps here the length of its step, and
  /// the pick for photonProcess.
  float stepLimit, shortestStep;
  /// For a lepton, a distance that is free in every direction; in a plain cell each step finds it anew. For
  /// a photon, one straight ahead within which it does not leave its envelope.
  float clear;
  std::uint32_t draws;

  std::uint32_t name[3];  ///< of its random stream
  int state;

  int primary;  ///< its row in the batch's particles
  int steps;
  float idleAngle;  ///< turned in the field since physics last limited a step
  int cell;         ///< its row in World::cells

  Vector position;
  double time;

  BT_KERNEL int kind() const { return kindIn(state); }
  BT_KERNEL int pdgId() const { return Kind::pdgIdOf(kind()); }
  BT_KERNEL Lineage lineage() const { return {primary, {name[0], name[1]}, draws}; }
  BT_KERNEL TrackPoint point() const { return {position, time, direction, energy}; }
  BT_KERNEL int row() const { return rowIn(state); }
  BT_KERNEL int stalls() const { return state >> 2 & 15; }
  BT_KERNEL Vector heading() const { return {direction.x, direction.y, direction.z}; }
  /// What it adds to the balance.
  BT_KERNEL double available() const {
    return double{energy} + (kind() == Kind::positron ? 2.0 * em::electronMass : 0.0);
  }
};

/// Without what depends on the geometry and the batch.
BT_KERNEL Track trackOf(const HandedTrack& handed) {
  Track track{};
  track.direction = handed.point.direction;
  track.energy = handed.point.energy;
  track.state = Kind::of(handed.pdgId);
  track.position = handed.point.position;
  track.time = handed.point.time;
  return track;
}

BT_KERNEL std::uint64_t joinWords(std::uint32_t high, std::uint32_t low) {
  return std::uint64_t{high} << 32 | low;
}

/// A track that the transport has let go. One that has left the world has the cell -1.
struct Escape {
  Track track;
  std::int64_t cell;
};

}  // namespace bt::transport

#pragma once

#include "Core/Base/Units.h"
#include "Core/Compute/Items.h"
#include "Core/Compute/Random.h"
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

/// Lanes fetch the first three quads; the rest is for plain code.
struct alignas(16) Track {
  enum { motionQuad, stateQuad, randomQuad };

  ThreeVector<float> direction;
  float energy;

  /// A lepton's StepMemory.
  float stepLimit, shortestStep;
  /// For a lepton, a distance that is free in every direction. For a photon, one straight ahead within which
  /// it does not leave its envelope.
  float clear;
  /// 4 * row + kind. The row is a lepton's couple, or the group whose majorant a photon's next step uses.
  int state;

  std::uint32_t name[3];  ///< of its random stream
  std::uint32_t draws;

  int primary;  ///< its row in the batch's particles
  int steps;
  float idleAngle;  ///< turned in the field since physics last limited a step
  int couple;

  Vector position;
  double time;

  BT_KERNEL int kind() const { return state & 3; }
  BT_KERNEL int pdgId() const { return Kind::pdgIdOf(kind()); }
  BT_KERNEL Lineage lineage() const { return {primary, {name[0], name[1]}, draws}; }
  BT_KERNEL TrackPoint point() const { return {position, time, direction, energy}; }
  BT_KERNEL int row() const { return state >> 2; }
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

/// A track in flight.
struct alignas(64) Slot {
  Track track;
  Location location;
};

/// A track without a slot. One that has left the world has the cell -1.
struct Waiting {
  Track track;
  std::int64_t cell;
};

/// The random numbers of the tracks in a vector. All share the module's key; the counter is the track's
/// 96-bit name and the number of its draw. A secondary's name is one of its parent's draws.
template <int N>
class TrackRandom {
public:
  using Real = Floats<N>;

  BT_KERNEL TrackRandom(const RandomKey<>& key, Span<Slot> slots, Ints<N> slot) : key_{key} {
    const Quad<Real> stored = gatherQuad(slots, slot, Track::randomQuad);
    counter_ = {{bitCast<std::uint32_t>(stored.a), bitCast<std::uint32_t>(stored.b),
                 bitCast<std::uint32_t>(stored.c), bitCast<std::uint32_t>(stored.d)}};
  }

  BT_KERNEL RandomBlock<N> block(MaskOf<Real> active) {
    const RandomBlock<N> bits = threefry(key_.broadcast<N>().bits, counter_);
    counter_.word[3] += oneIf<Words<N>>(maskFor<Words<N>>(active));
    return bits;
  }

  BT_KERNEL typename RandomStream<Real>::Uniforms uniforms(MaskOf<Real> active) {
    const RandomBlock<N> bits = block(active);
    return {{detail::openUnit<N>(bits.word[0]), detail::openUnit<N>(bits.word[1]),
             detail::openUnit<N>(bits.word[2]), detail::openUnit<N>(bits.word[3])}};
  }

  BT_KERNEL Words<N> draws() const { return counter_.word[3]; }

private:
  RandomKey<> key_;
  RandomBlock<N> counter_;
};

/// A vector's lanes in memory, where plain code reaches them one by one.
template <class T, int N>
struct Spread {
  T values[N];

  Spread() = default;
  BT_KERNEL explicit Spread(Lane<T, N> lanes) {
    if constexpr (N == 1) {
      values[0] = lanes;
    } else {
      lanes.store(values);
    }
  }

  BT_KERNEL T& operator[](int lane) { return values[lane]; }
  BT_KERNEL T operator[](int lane) const { return values[lane]; }

  /// Spare lanes repeat the last of the `used` ones.
  BT_KERNEL Lane<T, N> joined(int used) {
    if constexpr (N == 1) {
      return values[0];
    } else {
      for (int lane = used; lane < N; ++lane) {
        values[lane] = values[used - 1];
      }
      return Lane<T, N>::load(values);
    }
  }
};

template <int N>
struct SpreadVector {
  Spread<float, N> x, y, z;

  BT_KERNEL explicit SpreadVector(const ThreeVector<Floats<N>>& lanes) : x{lanes.x}, y{lanes.y}, z{lanes.z} {}
  BT_KERNEL ThreeVector<float> operator[](int lane) const { return {x[lane], y[lane], z[lane]}; }
};

template <int N>
BT_KERNEL int usedLanes(Items<N> items) {
  const Spread<int, N> index{items.index()};
  return index[N - 1] - index[0] + 1;
}

}  // namespace bt::transport

#pragma once

// A lepton's way through the geometry in one step: straight, or along a helix in a field.

#include "Core/Transport/detail/World.h"

namespace bt::transport {

/// What is left to do of a move: a straight piece from the track's position, which may end on a boundary.
struct Flight {
  Vector start;  ///< of the whole move
  Vector heading;
  geo::Boundary boundary;
  bool crosses;
};

/// Returns the length of the move, which is `wanted` unless a boundary comes first.
BT_KERNEL double flyStraight(const World& world, const Slot& slot, double wanted, Flight& flight) {
  const auto& [track, location] = slot;
  flight.start = track.position;
  flight.heading = track.heading();
  flight.boundary = wanted < track.clear
                        ? geo::Boundary{wanted}
                        : geo::findBoundary(world.geometry, location, flight.start, flight.heading, wanted);
  flight.crosses = flight.boundary.distance < wanted;
  return flight.boundary.distance;
}

/// The solution of d' = turning x d, for a direction d as a function of the path.
class Helix {
public:
  struct Point {
    Vector offset, direction;
  };

  BT_KERNEL Helix(const Vector& direction, const Vector& turning)
      : direction_{direction},
        inward_{cross(turning, direction)},
        back_{cross(turning, inward_)},
        rateSquared_{dot(turning, turning)},
        curvature_{length(inward_)} {}

  BT_KERNEL double curvature() const { return curvature_; }

  /// The longest path that strays at most so far from its chord.
  BT_KERNEL double pathWithin(double distance) const {
    constexpr double largestAngle = 1e4;
    const bool narrow = 2 * curvature_ <= distance * rateSquared_;
    return narrow ? largestAngle / sqrt(rateSquared_) : sqrt(8 * distance / curvature_);
  }

  BT_KERNEL Point after(double path) const {
    // With t the angle: sin t / t, (1 - cos t) / t^2 and (t - sin t) / t^3.
    const double t2 = rateSquared_ * path * path;
    double second =
        fma(t2, fma(t2, fma(t2, fma(t2, 1.0 / 3628800, -1.0 / 40320), 1.0 / 720), -1.0 / 24), 0.5);
    double third = fma(t2, fma(t2, fma(t2, -1.0 / 362880, 1.0 / 5040), -1.0 / 120), 1.0 / 6);
    double first = fma(-t2, third, 1.0);
    if (t2 > 0.25) {
      const double angle = sqrt(t2);
      const SinCos<double> phase = sinCos(angle);
      first = phase.sin / angle;
      second = (1 - phase.cos) / t2;
      third = (1 - first) / t2;
    }
    return {path * addScaled(path, addScaled(third * path, back_, second * inward_), direction_),
            addScaled(path, addScaled(second * path, back_, first * inward_), direction_)};
  }

private:
  Vector direction_, inward_, back_;
  double rateSquared_, curvature_;
};

/// How far the helix may stray from the chord along which boundaries are sought. With Geant4's 0.25 mm, soft
/// electrons would miss thin sensors across narrow gaps.
inline constexpr double chordMiss = 0.01;
/// A step ends after so many chords, so that one looper does not hold up the other lanes.
inline constexpr int chordsPerStep = 16;
/// A varying field is taken at the middle of arcs that are no longer, and no more bent, than this.
inline constexpr double longestMappedChord = 50;
inline constexpr double mappedChordMiss = 1;

/// The same in a field. It moves and turns the track, up to the start of the last chord if that meets a
/// boundary.
BT_KERNEL_CALL double flyInField(const World& world, Slot& slot, double wanted, Flight& flight) {
  auto& [track, location] = slot;
  const double energy = track.energy;
  const double bending = (track.kind() == Kind::electron ? constants::bending : -constants::bending) /
                         sqrt(max(energy * (energy + 2 * constants::electronMass), 1e-20));
  Vector direction = track.heading();
  flight = {track.position, direction, {0}, false};
  double left = wanted;
  double clear = track.clear;
  for (int chord = 0; chord < chordsPerStep && left > 0 && !flight.crosses; ++chord) {
    Helix helix{direction, bending * world.field.at(track.position)};
    const double close = helix.pathWithin(chordMiss);
    if (chord > 0 && left > max(clear, close)) {
      clear = 0.999999 * geo::safety(world.geometry, location, track.position, 2 * left);
    }
    double path = min(left, max(clear, close));
    if (world.field.varies) {
      path = min(min(path, longestMappedChord), helix.pathWithin(mappedChordMiss));
      helix = {direction, bending * world.field.at(addScaled(0.5 * path, direction, track.position))};
    }
    Helix::Point end = helix.after(path);
    if (const double span = path > clear ? length(end.offset) : 0; span > 0) {
      const Vector heading = (1 / span) * end.offset;
      const geo::Boundary boundary =
          geo::findBoundary(world.geometry, location, track.position, heading, span);
      if (boundary.distance < span) {
        flight = {flight.start, heading, boundary, true};
        path *= boundary.distance / span;
        end = {{0, 0, 0}, helix.after(path).direction};
      }
    }
    track.position = track.position + end.offset;
    track.idleAngle += static_cast<float>(min(helix.curvature() * path, 1.0));
    direction = end.direction;
    clear -= path;
    left -= path;
  }
  track.direction = {static_cast<float>(direction.x), static_cast<float>(direction.y),
                     static_cast<float>(direction.z)};
  if (left <= 0) {
    track.idleAngle = 0;
  }
  return wanted - left;
}

}  // namespace bt::transport

#pragma once

// A lepton's way through the geometry in one step: straight, or along a helix in a field.

#include "Core/Transport/detail/World.h"

namespace bt::transport {

/// The solution of d' = turning x d, for a direction d as a function of the path.
template <class Real>
class Helix {
public:
  struct Point {
    ThreeVector<Real> offset, direction;
  };

  BT_KERNEL Helix(const ThreeVector<Real>& direction, const ThreeVector<Real>& turning)
      : direction_{direction},
        inward_{cross(turning, direction)},
        back_{cross(turning, inward_)},
        rateSquared_{dot(turning, turning)},
        curvature_{length(inward_)} {}

  BT_KERNEL Real curvature() const { return curvature_; }
  BT_KERNEL Real angleSquared(Real path) const { return rateSquared_ * path * path; }

  /// The longest path that strays at most so far from its chord.
  BT_KERNEL double pathWithin(double distance) const {
    constexpr double largestAngle = 1e4;
    const bool narrow = 2 * curvature_ <= distance * rateSquared_;
    return narrow ? largestAngle / sqrt(rateSquared_) : sqrt(8 * distance / curvature_);
  }

  BT_KERNEL Point after(Real path) const {
    using T = ElementOf<Real>;
    // With t the angle: sin t / t, (1 - cos t) / t^2 and (t - sin t) / t^3.
    const Real t2 = angleSquared(path);
    Real second = detail::horner(t2, T{0.5}, T{-1} / 24, T{1} / 720, T{-1} / 40320, T{1} / 3628800);
    Real third = detail::horner(t2, T{1} / 6, T{-1} / 120, T{1} / 5040, T{-1} / 362880);
    Real first = fma(-t2, third, T{1});
    if (const auto wide = t2 > T{0.25}; any(wide)) {
      const Real angle = sqrt(t2);
      const SinCos<Real> phase = sinCos(angle);
      first = select(wide, phase.sin / angle, first);
      second = select(wide, (T{1} - phase.cos) / t2, second);
      third = select(wide, (T{1} - first) / t2, third);
    }
    return {path * addScaled(path, addScaled(third * path, back_, second * inward_), direction_),
            addScaled(path, addScaled(second * path, back_, first * inward_), direction_)};
  }

private:
  ThreeVector<Real> direction_, inward_, back_;
  Real rateSquared_, curvature_;
};

/// How far the helix may stray from the chord along which boundaries are sought. With Geant4's 0.25 mm, soft
/// electrons would miss thin sensors across narrow gaps.
inline constexpr float chordMiss = 0.01F;
/// A step ends after so many chords, so that one looper does not hold up the others.
inline constexpr int chordsPerStep = 16;
/// A varying field is taken at the middle of arcs that are no longer, and no more bent, than this.
inline constexpr float longestMappedChord = 50;
inline constexpr float mappedChordMiss = 1;

/// Helix::turning for one tesla.
template <RealLane Real>
BT_KERNEL Real bendingOf(Real energy, MaskOf<Real> positron) {
  using T = ElementOf<Real>;
  constexpr auto bending = static_cast<T>(constants::bending);
  return select(positron, Real{-bending}, Real{bending}) /
         sqrt(max(energy * (energy + static_cast<T>(2 * constants::electronMass)), static_cast<T>(1e-20)));
}

/// A whole move in one piece and in floats, whatever boundaries there are.
template <class Real>
struct Arc {
  ThreeVector<Real> offset, direction;
  MaskOf<Real> sound;      ///< floats, and the field at one point, are enough for it
  MaskOf<Real> nearChord;  ///< within chordMiss
};

template <RealLane Real>
BT_KERNEL Arc<Real> straightArc(const ThreeVector<Real>& direction, Real path) {
  return {path * direction, direction, MaskOf<Real>{true}, MaskOf<Real>{true}};
}

template <RealLane Real>
BT_KERNEL Arc<Real> arcInField(const FieldRecord& field, const em::Lepton<Real>& lepton,
                               const ThreeVector<Real>& start, const ThreeVector<Real>& direction,
                               Real path) {
  const Helix<Real> helix{direction, bendingOf(lepton.energy, lepton.positron) *
                                         field.at(addScaled(0.5F * path, direction, start))};
  const auto end = helix.after(path);
  const Real sagitta = 0.125F * helix.curvature() * path * path;
  auto sound = helix.angleSquared(path) < 100.0F;
  if (field.varies) {
    sound = sound && path <= longestMappedChord && sagitta <= mappedChordMiss;
  }
  return {end.offset, end.direction, sound, sagitta <= chordMiss};
}

/// A move that the navigator has followed. Its last piece is straight, and may end on a boundary.
struct Flight {
  Vector corner, heading;  ///< of that piece
  geo::Boundary boundary;
  bool crosses;
  TrackPoint before;  ///< only if steps are reported

  BT_KERNEL Vector end() const { return addScaled(boundary.distance, heading, corner); }
};

/// Returns the length of the move, which is `wanted` unless a boundary comes first.
BT_KERNEL double flyStraight(const World& world, const Track& track, double wanted, Flight& flight) {
  const Vector heading = track.heading();
  const geo::Boundary boundary =
      wanted < track.clear
          ? geo::Boundary{wanted}
          : geo::findBoundary(world.geometry, world.locationOf(track), track.position, heading, wanted);
  flight.corner = track.position;
  flight.heading = heading;
  flight.boundary = boundary;
  flight.crosses = boundary.distance < wanted;
  return boundary.distance;
}

/// The same in a field, which also turns the track.
BT_KERNEL_CALL double flyInField(const World& world, Track& track, double wanted, Flight& flight) {
  const Location& location = world.locationOf(track);
  const double bending = bendingOf(double{track.energy}, track.kind() == Kind::positron);
  Vector position = track.position;
  Vector direction = track.heading();
  flight.heading = direction;
  flight.boundary = {0};
  flight.crosses = false;
  double left = wanted;
  double clear = track.clear;
  for (int chord = 0; chord < chordsPerStep && left > 0 && !flight.crosses; ++chord) {
    Helix<double> helix{direction, bending * world.field.at(position)};
    const double close = helix.pathWithin(chordMiss);
    if (chord > 0 && left > max(clear, close)) {
      clear = 0.999999 * geo::safety(world.geometry, location, position, 2 * left);
    }
    double path = min(left, max(clear, close));
    if (world.field.varies) {
      path = min(min(path, longestMappedChord), helix.pathWithin(mappedChordMiss));
      helix = {direction, bending * world.field.at(addScaled(0.5 * path, direction, position))};
    }
    Helix<double>::Point end = helix.after(path);
    if (const double span = path > clear ? length(end.offset) : 0; span > 0) {
      const Vector heading = (1 / span) * end.offset;
      const geo::Boundary boundary = geo::findBoundary(world.geometry, location, position, heading, span);
      if (boundary.distance < span) {
        flight.heading = heading;
        flight.boundary = boundary;
        flight.crosses = true;
        path *= boundary.distance / span;
        end = {{0, 0, 0}, helix.after(path).direction};
      }
    }
    position = position + end.offset;
    track.idleAngle += static_cast<float>(min(helix.curvature() * path, 1.0));
    direction = end.direction;
    clear -= path;
    left -= path;
  }
  flight.corner = position;
  track.direction = convertEach<float>(direction);
  if (left <= 0) {
    track.idleAngle = 0;
  }
  return wanted - left;
}

}  // namespace bt::transport

#pragma once

#include "Core/Simulation/TrueState.h"
#include "Core/Simulation/detail/TrackerView.h"

namespace bt::detail {

inline constexpr double never = infinity<double>;

BT_KERNEL Vector3 positionOf(const TrueState& state) {
  return {state.x, state.y, state.z};
}

/// Per unit of transverse length.
BT_KERNEL Vector3 velocityOf(const TrueState& state) {
  return {state.cosPhi, state.sinPhi, state.cotTheta};
}

struct PlaneCrossing {
  int plane = -1;
  double length = never;
};

/// Finds the modules on one step: a piece of a helix that is no longer in space than a side of the grid.
struct PlaneSearch {
  /// Places closer than this [mm] are one.
  static constexpr double touching = 1e-7;
  /// The least cosine to a sensor's normal.
  static constexpr double flattestIncidence = 1e-3;

  const TrueState& start;
  double length, curvature;

  /// Of the planes through the start itself, only those after `lastPlane` count, so each is met once.
  BT_KERNEL PlaneCrossing first(const TrackerView& tracker, int lastPlane) const {
    const Span<const int> candidates = tracker.grid.near(positionOf(after(length / 2)));
    PlaneCrossing best;
    if (candidates.empty()) {
      return best;
    }
    const Vector3 end = positionOf(after(length));
    for (int index = 0; index < candidates.size(); ++index) {
      const double toPlane = lengthTo(tracker.planes[candidates[index]], end, candidates[index] > lastPlane);
      if (toPlane < best.length - touching) {
        best = {candidates[index], toPlane};
      }
    }
    return best;
  }

private:
  BT_KERNEL TrueState after(double part) const {
    TrueState moved = start;
    moved.advance(part, curvature);
    return moved;
  }

  BT_KERNEL static bool crosses(const Plane& plane, const TrueState& state) {
    return plane.holds(positionOf(state), 0) &&
           abs(dot(plane.normal, velocityOf(state))) > flattestIncidence * state.stretch();
  }

  BT_KERNEL double lengthTo(const Plane& plane, const Vector3& end, bool startCounts) const {
    const Vector3 begin = positionOf(start);
    const double before = dot(plane.normal, begin - plane.centre);
    const double beyond = dot(plane.normal, end - plane.centre);
    if (abs(before) < touching) {
      return startCounts && crosses(plane, start) ? 0 : never;
    }
    if (before * beyond > 0) {
      return never;
    }
    // The helix stays within a sagitta of its chord, which bounds how far apart the two cross the plane.
    const double fraction = before / (before - beyond);
    const Vector3 chord = end - begin;
    const double sagitta = abs(curvature) * length * length / 8;
    const double doubt = sagitta * (1 + sqrt(dot(chord, chord)) / abs(before - beyond)) + touching;
    if (!plane.holds(begin + fraction * chord, doubt * (1 + abs(plane.flare) * plane.halfWidth))) {
      return never;
    }
    // Newton's method, kept between two places on either side of the plane.
    double low = 0;
    double high = length;
    double guess = length * fraction;
    for (int iteration = 0; iteration < 40; ++iteration) {
      const TrueState there = after(guess);
      const double distance = dot(plane.normal, positionOf(there) - plane.centre);
      if (abs(distance) < touching / 100) {
        return crosses(plane, there) ? guess : never;
      }
      (distance * before > 0 ? low : high) = guess;
      guess -= distance / dot(plane.normal, velocityOf(there));
      guess = guess > low && guess < high ? guess : (low + high) / 2;
    }
    return never;
  }
};

}  // namespace bt::detail

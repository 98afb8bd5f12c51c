#pragma once

#include "Core/Simulation/detail/PlaneSearch.h"

namespace bt::detail {

struct Crossing {
  int layer = -1;
  int plane = -1;  ///< -1 on a layer without modules
};

/// Takes a particle from one sensor to the next, until it leaves the tracker, decays or has looped enough.
class Navigator {
public:
  /// `flight` is the path in space up to its decay. It is followed for `looperTurns` after it turns back.
  BT_KERNEL Navigator(const TrackerView& tracker, const TrueState& start, double flight, double looperTurns)
      : tracker_{tracker},
        cylinder_{firstBeyond(tracker.cylinders, sqrt(start.radiusSquared()))},
        discAbove_{firstBeyond(tracker.discs, start.z)},
        discBelow_{discAbove_ - 1},
        flightLeft_{flight},
        looperAngle_{2 * pi<double> * looperTurns} {}

  /// Moves the state to its next crossing. The layer is -1 if there is none.
  BT_KERNEL Crossing next(TrueState& state) {
    while (isInside(state) && flightLeft_ > 0 && !isLooper()) {
      wasOutgoing_ = wasOutgoing_ || state.outwardness() > 0;
      const Crossing crossing = step(state);
      const bool incoming = state.outwardness() < 0;
      if (incoming && wasOutgoing_ && !turnedBack_) {
        turnedBack_ = true;
        angleLeft_ = looperAngle_;
      }
      const bool counts = crossing.plane >= 0 ? !isLooper()
                                              : crossing.layer >= 0 && !incoming && !turnedBack_ &&
                                                    holds(tracker_.layers[crossing.layer], state);
      if (counts) {
        return crossing;
      }
    }
    return {};
  }

  /// Whether it has been given up inside the tracker.
  BT_KERNEL bool isLooper() const { return angleLeft_ <= 0 || stepsLeft_ <= 0; }

private:
  static constexpr double largestTurn = 0.5;

  BT_KERNEL static int firstBeyond(Span<const Surface> sorted, double position) {
    int index = 0;
    while (index < sorted.size() && sorted[index].position <= position) {
      ++index;
    }
    return index;
  }

  BT_KERNEL static bool holds(const TrackerLayer& layer, const TrueState& state) {
    const double q = layer.qOf(positionOf(state));
    return (layer.barrel ? q >= layer.zMin && q <= layer.zMax : q >= layer.rMin && q <= layer.rMax) &&
           !layer.isInGap(q);
  }

  /// False for NaN too.
  BT_KERNEL bool isInside(const TrueState& state) const {
    return state.radiusSquared() < square(tracker_.outerRadius) && abs(state.z) < tracker_.halfLength &&
           isFinite(state.pt) && isFinite(state.stretch()) && isFinite(state.charge / state.pt);
  }

  BT_KERNEL double lengthToDisc(const TrueState& state) const {
    const int disc = state.cotTheta > 0 ? discAbove_ : discBelow_;
    if (state.cotTheta == 0 || disc < 0 || disc >= tracker_.discs.size()) {
      return never;
    }
    return max((tracker_.discs[disc].position - state.z) / state.cotTheta, 0.0);
  }

  BT_KERNEL double lengthToCylinder(const TrueState& state, double curvature, double reach) const {
    if (cylinder_ == tracker_.cylinders.size()) {
      return never;
    }
    const double radius = tracker_.cylinders[cylinder_].position;
    const bool outOfReach = radius > reach && square(radius - reach) > state.radiusSquared();
    return outOfReach ? never : state.lengthToCylinder(radius, curvature);
  }

  BT_KERNEL TrueState aboutFieldAxis(TrueState state) const {
    state.x -= tracker_.field.axisX;
    state.y -= tracker_.field.axisY;
    return state;
  }

  /// A map's radial field acts in two kicks, around the helix in Bz.
  BT_KERNEL void kick(TrueState& state, double length) const {
    if (!tracker_.field.map.cells.empty()) {
      TrueState kicked = aboutFieldAxis(state);
      kicked.kick(tracker_.field.interpolate(kicked.radiusSquared(), kicked.z).r, length);
      kicked.x = state.x;
      kicked.y = state.y;
      state = kicked;
    }
  }

  /// Returns the module, or the whole cylinder or plane, on which the step ends.
  BT_KERNEL Crossing step(TrueState& state) {
    const double stretch = state.stretch();
    const double atStart = aboutFieldAxis(state).curvature(tracker_.field, 0);
    const double toDecay = flightLeft_ / stretch;
    const double reach = min(min(tracker_.longestStep / stretch, largestTurn / abs(atStart)), toDecay);
    const double estimate = min(min(lengthToDisc(state), lengthToCylinder(state, atStart, reach)), reach);
    kick(state, estimate / 2);
    const double curvature = aboutFieldAxis(state).curvature(tracker_.field, estimate / 2);
    const double toDisc = lengthToDisc(state);
    const double toCylinder = lengthToCylinder(state, curvature, reach);
    double length = min(min(toDisc, toCylinder), reach);
    const PlaneCrossing module = tracker_.planes.empty()
                                     ? PlaneCrossing{}
                                     : PlaneSearch{state, length, curvature}.first(tracker_, lastPlane_);
    length = min(length, module.length);
    state.advance(length, curvature);
    const bool rising = state.cotTheta > 0;
    kick(state, length - estimate / 2);

    angleLeft_ -= abs(atStart) * length;
    flightLeft_ = length == toDecay ? 0 : flightLeft_ - length * stretch;
    --stepsLeft_;
    if (module.plane >= 0) {
      lastPlane_ = module.plane;
      return {tracker_.planes[module.plane].layer, module.plane};
    }
    lastPlane_ = length > 0 ? -1 : lastPlane_;
    if (length == toCylinder) {
      return {tracker_.cylinders[cylinder_++].layer};
    }
    if (length == toDisc) {
      return {tracker_.discs[rising ? discAbove_++ : discBelow_--].layer};
    }
    return {};
  }

  const TrackerView& tracker_;
  int cylinder_;
  int discAbove_;
  int discBelow_;
  int lastPlane_ = -1;
  int stepsLeft_ = 100000;  // ends even a particle that a field map traps
  double flightLeft_;
  double looperAngle_;
  double angleLeft_ = 2 * pi<double>;
  bool wasOutgoing_ = false;
  bool turnedBack_ = false;
};

}  // namespace bt::detail

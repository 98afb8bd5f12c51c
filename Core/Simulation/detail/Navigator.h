#pragma once

#include "Core/Simulation/TrueState.h"

namespace bt::detail {

inline constexpr double never = infinity<double>;

/// The middle of a layer: the radius of a cylinder or the z of a disc.
struct Surface {
  double position;
  int layer;
};

struct SurfacesView {
  Span<const Layer> layers;
  Span<const Surface> cylinders, discs;  ///< by rising position
  SolenoidField field;
  double outerRadius, halfLength;  ///< of a cylinder that holds every layer
  double longestStep;              ///< in space; the field is taken at the middle of each step
};

/// Takes a particle from one layer to the next, until it leaves the tracker or turns back towards the beam.
class Navigator {
public:
  BT_KERNEL Navigator(const SurfacesView& surfaces, const TrueState& start)
      : surfaces_{surfaces},
        cylinder_{firstBeyond(surfaces.cylinders, sqrt(start.radiusSquared()))},
        discAbove_{firstBeyond(surfaces.discs, start.z)},
        discBelow_{discAbove_ - 1} {}

  /// Moves the state to its next crossing and returns the layer, or -1 if there is none.
  BT_KERNEL int toNextLayer(TrueState& state) {
    while (isInside(state) && turned_ < 2 * pi<double>) {
      wasOutgoing_ = wasOutgoing_ || state.outwardness() > 0;
      const int layer = step(state);
      if (state.outwardness() < 0) {
        if (wasOutgoing_) {
          break;
        }
      } else if (layer >= 0 && holds(surfaces_.layers[layer], state)) {
        return layer;
      }
    }
    return -1;
  }

private:
  static constexpr double largestTurn = 0.5;

  BT_KERNEL static int firstBeyond(Span<const Surface> sorted, double position) {
    int index = 0;
    while (index < sorted.size() && sorted[index].position <= position) {
      ++index;
    }
    return index;
  }

  BT_KERNEL static bool holds(const Layer& layer, const TrueState& state) {
    if (layer.kind == LayerKind::barrel) {
      return state.z >= layer.zMin && state.z <= layer.zMax;
    }
    const double radius = sqrt(state.radiusSquared());
    return radius >= layer.rMin && radius <= layer.rMax;
  }

  /// False for NaN too.
  BT_KERNEL bool isInside(const TrueState& state) const {
    return state.radiusSquared() < square(surfaces_.outerRadius) && abs(state.z) < surfaces_.halfLength &&
           isFinite(state.pt) && isFinite(state.stretch()) && isFinite(state.charge / state.pt);
  }

  BT_KERNEL double lengthToDisc(const TrueState& state) const {
    const int disc = state.cotTheta > 0 ? discAbove_ : discBelow_;
    if (state.cotTheta == 0 || disc < 0 || disc >= surfaces_.discs.size()) {
      return never;
    }
    return max((surfaces_.discs[disc].position - state.z) / state.cotTheta, 0.0);
  }

  BT_KERNEL double lengthToCylinder(const TrueState& state, double curvature, double reach) const {
    if (cylinder_ == surfaces_.cylinders.size()) {
      return never;
    }
    const double radius = surfaces_.cylinders[cylinder_].position;
    const bool outOfReach = radius > reach && square(radius - reach) > state.radiusSquared();
    return outOfReach ? never : state.lengthToCylinder(radius, curvature);
  }

  /// Returns the layer on whose cylinder or plane the step ends, or -1.
  BT_KERNEL int step(TrueState& state) {
    const double atStart = state.curvature(surfaces_.field, 0);
    const double reach = min(surfaces_.longestStep / state.stretch(), largestTurn / abs(atStart));
    const double toDisc = lengthToDisc(state);
    const double estimate = min(min(toDisc, lengthToCylinder(state, atStart, reach)), reach);
    const double curvature = state.curvature(surfaces_.field, estimate / 2);
    const double toCylinder = lengthToCylinder(state, curvature, reach);
    const double length = min(min(toDisc, toCylinder), reach);
    state.advance(length, curvature);
    turned_ += abs(atStart) * length;
    if (length == toCylinder) {
      return surfaces_.cylinders[cylinder_++].layer;
    }
    if (length == toDisc) {
      return surfaces_.discs[state.cotTheta > 0 ? discAbove_++ : discBelow_--].layer;
    }
    return -1;
  }

  const SurfacesView& surfaces_;
  int cylinder_;
  int discAbove_;
  int discBelow_;
  double turned_ = 0;
  bool wasOutgoing_ = false;
};

}  // namespace bt::detail

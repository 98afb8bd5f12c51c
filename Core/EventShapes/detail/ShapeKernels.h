#pragma once

#include "Core/EventShapes/EventShapes.h"
#include "Core/EventShapes/detail/MomentumTensor.h"
#include "Core/EventShapes/detail/Thrust.h"

namespace bt::detail {

/// Sums over the particles, in a frame whose z axis is the thrust axis.
template <class Real>
struct HemisphereSums {
  FourVector<Real> momentum{Real{0}, zeroVector<Real>()};
  Real transverse{0};  ///< sum |p x n|
};

struct FindShapes {
  static constexpr KernelInfo info{"event_shapes", "FindShapes", Lanes::doubles, 512};
  TileSpans tiles;
  Span<double> projections;  ///< scratch memory: the two components across the thrust axis
  Span<EventShapes> shapes;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Doubles<N>;
    const TileLanes<N> lanes{tiles, items};
    Real scalarSum{0};
    MomentumTensor<Real> linear;
    LeadingThree<Real> leading;
    for (int particle = 0; particle < lanes.longest(); ++particle) {
      const ThreeVector<Real> momentum = lanes.momentum(particle);
      const Real size = length(momentum);
      leading.offer(dot(momentum, momentum));
      scalarSum += size;
      linear.add(Real{1} / max(size, Real{1e-300}), momentum);
    }
    const ThrustAxis<Real> axis = findThrust(lanes, leading);

    // Both hemispheres together, and the forward one less the backward one.
    HemisphereSums<Real> both;
    HemisphereSums<Real> excess;
    const Transverse<Real> frame{axis.direction};
    LeadingThree<Real> leadingAcross;
    for (int particle = 0; particle < lanes.longestInBlocks(); ++particle) {
      const ThreeVector<Real> p = lanes.momentum(particle);
      const FourVector<Real> k{lanes.energy(particle),
                               {dot(p, frame.first), dot(p, frame.second), dot(p, axis.direction)}};
      lanes.scratchRow(particle, 2).store(projections, k.p.x);
      lanes.scratchRow(particle, 2).store(projections, k.p.y, tileWidth);
      const Real squared = fma(k.p.x, k.p.x, square(k.p.y));
      leadingAcross.offer(squared);
      const Real transverse = sqrt(squared);
      const Real side = select(k.p.z == 0.0, Real{0}, copySign(Real{1}, k.p.z));
      both = {both.momentum + k, both.transverse + transverse};
      excess = {addScaled(side, k, excess.momentum), fma(side, transverse, excess.transverse)};
    }

    const auto acrossAt = [&](int particle) {
      const Items<N> row = lanes.scratchRow(particle, 2);
      return PlaneVector<Real>{row.load(projections), row.load(projections, tileWidth)};
    };
    const auto gatherAcross = [&](Ints<N> particle) {
      const Ints<N> element = particle * (2 * tileWidth) + lanes.scratchRow(0, 2).index();
      return PlaneVector<Real>{gather(projections, element), gather(projections, element + tileWidth)};
    };
    const PlaneVector<Real> major = longestSignedSum(lanes, leadingAcross, acrossAt, gatherAcross);
    const Real majorSum = sqrt(dot(major, major));
    Real minorSum{0};
    for (int particle = 0; particle < lanes.longest(); ++particle) {
      minorSum += abs(cross(major, acrossAt(particle)));
    }
    minorSum = select(majorSum > 0.0, minorSum / majorSum, Real{0});

    const auto moves = scalarSum > 0.0;
    const auto overScalarSum = [&](Real sum) { return select(moves, sum / scalarSum, Real{-1}); };
    const auto thrustLike = [&](Real sum, double ofTwo) {
      return select(lanes.counts() > 2.0, overScalarSum(sum),
                    select(lanes.counts() == 2.0, Real{ofTwo}, Real{-1}));
    };
    const Real thrust = thrustLike(axis.sum, 1);
    const Real thrustMajor = thrustLike(majorSum, 0);
    const Real thrustMinor = thrustLike(minorSum, 0);
    const FourVector<Real> forward = both.momentum + excess.momentum;  // twice that, as is the next
    const FourVector<Real> backward = both.momentum - excess.momentum;
    const Real heavy = 0.25 * max(dot(forward, forward), dot(backward, backward));
    const Real heavyJetMass = select(heavy > 0.0, heavy / square(both.momentum.e), Real{0});
    const Real total = overScalarSum(0.5 * both.transverse);
    const Real wide = overScalarSum(0.25 * (both.transverse + abs(excess.transverse)));
    const Real cParameter = max(3.0 * linear.pairedEigenvalues() / square(scalarSum), Real{0});

    lanes.storeByEvent(shapes, [&](int lane) {
      return EventShapes{laneAt(thrust, lane),       laneAt(thrustMajor, lane), laneAt(thrustMinor, lane),
                         laneAt(heavyJetMass, lane), laneAt(total, lane),       laneAt(wide, lane),
                         laneAt(cParameter, lane)};
    });
  }
};

template <class Real>
BT_KERNEL EventAxes::Axis axisInLane(const ThreeVector<Real>& axis, int lane) {
  return {laneAt(axis.x, lane), laneAt(axis.y, lane), laneAt(axis.z, lane)};
}

struct FindThrustAxes {
  static constexpr KernelInfo info{"event_shapes", "FindThrustAxes", Lanes::doubles, 1024};
  TileSpans tiles;
  Span<EventAxes> axes;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const TileLanes<N> lanes{tiles, items};
    LeadingThree<Doubles<N>> leading;
    for (int particle = 0; particle < lanes.longest(); ++particle) {
      leading.offer(dot(lanes.momentum(particle), lanes.momentum(particle)));
    }
    const ThreeVector<Doubles<N>> thrust = findThrust(lanes, leading).direction;
    lanes.forEachEvent([&](int event, int lane) { axes[event].thrust = axisInLane(thrust, lane); });
  }
};

struct FindSphericityAxes {
  static constexpr KernelInfo info{"event_shapes", "FindSphericityAxes", Lanes::doubles, 1024,
                                   vectorsPerTile};
  TileSpans tiles;
  Span<EventAxes> axes;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Doubles<N>;
    const TileLanes<N> lanes{tiles, items};
    MomentumTensor<Real> quadratic;
    for (int particle = 0; particle < lanes.longest(); ++particle) {
      quadratic.add(Real{1}, lanes.momentum(particle));
    }
    const PrincipalAxes<Real> principal = principalAxes(quadratic);
    lanes.forEachEvent([&](int event, int lane) {
      axes[event].sphericity = axisInLane(principal.first.direction, lane);
      axes[event].sphericityMajor = axisInLane(principal.second.direction, lane);
      axes[event].sphericityMinor = axisInLane(principal.third.direction, lane);
    });
  }
};

}  // namespace bt::detail

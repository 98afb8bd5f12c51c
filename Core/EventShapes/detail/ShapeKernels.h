#pragma once

#include "Core/EventShapes/EventShapes.h"
#include "Core/EventShapes/detail/MomentumTensor.h"
#include "Core/EventShapes/detail/Thrust.h"

namespace bt::detail {

template <class Real>
struct Hemisphere {
  FourVector<Real> momentum{Real{0}, zeroVector<Real>()};
  Real transverse{0};  ///< sum |p x n|

  BT_KERNEL void add(Real share, const FourVector<Real>& particle, Real particleTransverse) {
    momentum = addScaled(share, particle, momentum);
    transverse = fma(share, particleTransverse, transverse);
  }
};

struct FindShapes {
  static constexpr KernelInfo info{"event_shapes", "FindShapes", Lanes::doubles, 512};
  TileSpans tiles;
  Span<EventShapes> shapes;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Doubles<N>;
    const TileLanes<N> lanes{tiles, items};
    const ThrustAxis<Real> axis = findThrust(lanes);
    const ThrustAxis<Real> majorAxis = searchThrust(lanes, axis.direction);
    const ThreeVector<Real> minorAxis = cross(axis.direction, majorAxis.direction);

    Real scalarSum{0};
    Real minorSum{0};
    Hemisphere<Real> forward;
    Hemisphere<Real> backward;
    MomentumTensor<Real> linear;
    for (int particle = 0; particle < lanes.longest(); ++particle) {
      const FourVector<Real> momentum{lanes.energy(particle), lanes.momentum(particle)};
      const Real size = length(momentum.p);
      scalarSum += size;
      minorSum += abs(dot(momentum.p, minorAxis));
      linear.add(select(size > 0.0, Real{1} / size, Real{0}), momentum.p);

      const Real along = dot(momentum.p, axis.direction);
      const Real share = select(along == 0.0, Real{0.5}, oneIf<Real>(along > 0.0));
      const Real transverse = length(across(axis.direction, momentum.p));
      forward.add(share, momentum, transverse);
      backward.add(Real{1} - share, momentum, transverse);
    }

    const auto moves = scalarSum > 0.0;
    const auto overScalarSum = [&](Real sum) { return select(moves, sum / scalarSum, Real{-1}); };
    const auto thrustLike = [&](Real sum, double ofTwo) {
      return select(lanes.counts() > 2.0, overScalarSum(sum),
                    select(lanes.counts() == 2.0, Real{ofTwo}, Real{-1}));
    };
    const Real thrust = thrustLike(axis.sum, 1);
    const Real thrustMajor = thrustLike(majorAxis.sum, 0);
    const Real thrustMinor = thrustLike(minorSum, 0);
    const Real heavy =
        max(dot(forward.momentum, forward.momentum), dot(backward.momentum, backward.momentum));
    const Real heavyJetMass =
        select(heavy > 0.0, heavy / square(forward.momentum.e + backward.momentum.e), Real{0});
    const Real total = overScalarSum(0.5 * (forward.transverse + backward.transverse));
    const Real wide = overScalarSum(0.5 * max(forward.transverse, backward.transverse));
    const Real cParameter = max(3.0 * linear.pairedEigenvalues() / square(scalarSum), Real{0});

    lanes.storeByEvent(shapes, [&](int lane) {
      return EventShapes{laneAt(thrust, lane),       laneAt(thrustMajor, lane), laneAt(thrustMinor, lane),
                         laneAt(heavyJetMass, lane), laneAt(total, lane),       laneAt(wide, lane),
                         laneAt(cParameter, lane)};
    });
  }
};

struct FindAxes {
  static constexpr KernelInfo info{"event_shapes", "FindAxes", Lanes::doubles, 1024};
  TileSpans tiles;
  Span<EventAxes> axes;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Doubles<N>;
    const TileLanes<N> lanes{tiles, items};
    const ThreeVector<Real> thrust = findThrust(lanes).direction;
    MomentumTensor<Real> quadratic;
    for (int particle = 0; particle < lanes.longest(); ++particle) {
      quadratic.add(Real{1}, lanes.momentum(particle));
    }
    const PrincipalAxes<Real> sphericity = principalAxes(quadratic);

    lanes.storeByEvent(axes, [&](int lane) {
      const auto ofLane = [lane](const ThreeVector<Real>& axis) {
        return EventAxes::Axis{laneAt(axis.x, lane), laneAt(axis.y, lane), laneAt(axis.z, lane)};
      };
      return EventAxes{ofLane(thrust), ofLane(sphericity.first.direction),
                       ofLane(sphericity.second.direction), ofLane(sphericity.third.direction)};
    });
  }
};

}  // namespace bt::detail

#pragma once

#include "Core/EventShapes/EventShapes.h"
#include "Core/EventShapes/detail/Clustering.h"

namespace bt::detail {

/// d_ij = 2 min(E_i, E_j)^2 (1 - cos theta_ij), with no beam. Catani et al., Phys. Lett. B269 (1991) 432.
struct DurhamMeasure {
  double reach = 4;  ///< more than any 1 - cos theta

  template <class Real>
  BT_KERNEL static ThreeVector<Real> position(const FourVector<Real>& momentum) {
    return unit(momentum.p);
  }
  template <class Real>
  BT_KERNEL static Real scale(const FourVector<Real>& momentum) {
    return 2.0 * square(momentum.e);
  }
  template <class Real>
  BT_KERNEL static Real separation(const ThreeVector<Real>& a, const ThreeVector<Real>& b) {
    return fma(-a.x, b.x, fma(-a.y, b.y, fma(-a.z, b.z, Real{1})));
  }
};

struct ClusterDurham {
  static constexpr KernelInfo info{"event_shapes", "ClusterDurham", Lanes::doubles, 512};
  TileSpans tiles;
  PseudoJets scratch;
  Span<JetResolutions> resolutions;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Doubles<N>;
    const TileLanes<N> lanes{tiles, items};
    Real toTwo{0};
    Real toThree{0};
    Real toFour{0};
    Clustering<N, DurhamMeasure>{lanes, {}, scratch}.run(2, [&](const ClusteringStep<Real>& step) {
      const Real distance = select(step.merged, step.distance, Real{0});
      toTwo = max(distance, toTwo);
      toThree = select(step.merged && step.remaining == 3.0, toTwo, toThree);
      toFour = select(step.merged && step.remaining == 4.0, toTwo, toFour);
    });

    Real energy{0};
    for (int particle = 0; particle < lanes.longest(); ++particle) {
      energy += lanes.energy(particle);
    }
    const Real unitOfY = select(energy > 0.0, Real{1} / square(energy), Real{0});
    lanes.storeByEvent(resolutions, [&](int lane) {
      return JetResolutions{laneAt(toTwo * unitOfY, lane), laneAt(toThree * unitOfY, lane),
                            laneAt(toFour * unitOfY, lane)};
    });
  }
};

}  // namespace bt::detail

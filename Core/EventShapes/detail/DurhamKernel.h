#pragma once

#include "Core/EventShapes/EventShapes.h"
#include "Core/EventShapes/detail/Clustering.h"

namespace bt::detail {

/// d_ij = 2 min(E_i, E_j)^2 (1 - cos theta_ij), with no beam. Catani et al., Phys. Lett. B269 (1991) 432.
struct DurhamMeasure {
  double reach = 4;  ///< more than any 1 - cos theta

  template <class Real>
  BT_KERNEL static ThreeVector<Real> position(const FourVector<Real>& momentum) {
    // As `unit`, without its branches: a particle at rest points along z.
    const ThreeVector<Real> p{momentum.p.x, momentum.p.y, momentum.p.z + 1e-150};
    return (1.0 / length(p)) * p;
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
  static constexpr KernelInfo info{"event_shapes", "ClusterDurham", Lanes::doubles, 512, vectorsPerTile};
  TileSpans tiles;
  PseudoJets scratch;
  Span<JetResolutions> resolutions;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Doubles<N>;
    const TileLanes<N> lanes{tiles, items};
    // The largest distance so far, and what it was when 3 and 4 jets remained.
    constexpr double none = -infinity<double>;
    Real toTwo{none};
    Real toThree{none};
    Real toFour{none};
    Clustering<N, DurhamMeasure> clustering{lanes, {}, scratch};
    clustering.run(2, [&](const ClusteringStep<N>& step) {
      toTwo = select(maskFor<Real>(step.merged), max(step.distance, toTwo), toTwo);
      if (any(step.remaining <= 4)) {
        toThree = select(maskFor<Real>(step.merged && step.remaining == 3), toTwo, toThree);
        toFour = select(maskFor<Real>(step.merged && step.remaining == 4), toTwo, toFour);
      }
    });

    Real energy{0};
    for (int particle = 0; particle < lanes.longest(); ++particle) {
      energy += lanes.energy(particle);
    }
    const Real unitOfY = select(energy > 0.0, Real{1} / square(energy), Real{0});
    lanes.storeByEvent(resolutions, [&](int lane) {
      const auto yOf = [&](double distance) {
        return distance == none ? 0
                                : max(clustering.exactDistance(lane, distance), 0.0) * laneAt(unitOfY, lane);
      };
      return JetResolutions{yOf(laneAt(toTwo, lane)), yOf(laneAt(toThree, lane)), yOf(laneAt(toFour, lane))};
    });
  }
};

}  // namespace bt::detail

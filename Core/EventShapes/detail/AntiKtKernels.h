#pragma once

#include "Core/EventShapes/AntiKt.h"
#include "Core/EventShapes/detail/Clustering.h"

namespace bt::detail {

template <class Real>
BT_KERNEL Real ptSquaredOf(const FourVector<Real>& momentum) {
  return fma(momentum.p.x, momentum.p.x, square(momentum.p.y));
}

/// From E + |pz| and the transverse mass, which keeps its precision near the beam.
template <class Real>
BT_KERNEL Real rapidityOf(const FourVector<Real>& momentum) {
  const Real forward = momentum.e + abs(momentum.p.z);
  const Real transverse = max(forward * (momentum.e - abs(momentum.p.z)), ptSquaredOf(momentum));
  return copySign(0.5 * log(square(forward) / transverse), momentum.p.z);
}

/// d_ij = min(1 / pT_i^2, 1 / pT_j^2) (dy^2 + dphi^2), and R^2 / pT^2 to the beam.
/// Cacciari, Salam and Soyez, JHEP 04 (2008) 063.
struct AntiKtMeasure {
  double reach;  ///< R^2

  template <class Real>
  BT_KERNEL static ThreeVector<Real> position(const FourVector<Real>& momentum) {
    return {rapidityOf(momentum), atan2(momentum.p.y, momentum.p.x), Real{0}};
  }
  template <class Real>
  BT_KERNEL static Real scale(const FourVector<Real>& momentum) {
    return Real{1} / ptSquaredOf(momentum);
  }
  template <class Real>
  BT_KERNEL static Real separation(const ThreeVector<Real>& a, const ThreeVector<Real>& b) {
    const Real around = abs(a.y - b.y);
    return fma(a.x - b.x, a.x - b.x, square(min(around, Real{2 * pi<double>} - around)));
  }
};

/// Leaves each event's jets in its own column of `found`, which has the layout of the tiles.
struct ClusterAntiKt {
  static constexpr KernelInfo info{"event_shapes", "ClusterAntiKt", Lanes::doubles, 128, vectorsPerTile};
  TileSpans tiles;
  PseudoJets scratch;
  AntiKtConfig config;
  Span<Packed<double>> found;
  Span<int> counts;  ///< by event

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const TileLanes<N> lanes{tiles, items};
    int count[N] = {};
    Clustering<N, AntiKtMeasure> clustering{lanes, {square(config.radius)}, scratch};
    clustering.run(0, [&](const ClusteringStep<N>& step) {
      for (std::uint64_t done = laneBits(step.toBeam), lane = 0; done != 0; done >>= 1, ++lane) {
        if ((done & 1) != 0) {
          const int own = static_cast<int>(lane);
          const FourVector<double> jet = clustering.momentum(own, Tagged::tagOf(laneAt(step.distance, own)));
          if (ptSquaredOf(jet) >= square(config.minPt) && abs(rapidityOf(jet)) <= config.maxRapidity) {
            found[lanes.row(count[own]++).first() + own] = {jet.e, jet.p.x, jet.p.y, jet.p.z};
          }
        }
      }
    });
    lanes.storeByEvent(counts, [&](int lane) { return count[lane]; });
  }
};

/// One item for each place of the tiles.
struct SortJets {
  static constexpr KernelInfo info{"event_shapes", "SortJets", Lanes::one, 4096};
  TileSpans tiles;
  Span<const Packed<double>> found;
  Span<const int> offsets;
  Span<double> energy, px, py, pz;

  BT_KERNEL void operator()(int place) const {
    const int event = tiles.event[place];
    const int count = event >= 0 ? offsets[event + 1] - offsets[event] : 0;
    const int first = tiles.starts[place / tileWidth] + place % tileWidth;
    const auto hardness = [&](int jet) {
      return square(found[first + jet * tileWidth].b) + square(found[first + jet * tileWidth].c);
    };
    for (int jet = 0; jet < count; ++jet) {
      int row = offsets[event];
      for (int other = 0; other < count; ++other) {
        row += hardness(other) > hardness(jet) || (hardness(other) == hardness(jet) && other < jet) ? 1 : 0;
      }
      const Packed<double> momentum = found[first + jet * tileWidth];
      energy[row] = momentum.a;
      px[row] = momentum.b;
      py[row] = momentum.c;
      pz[row] = momentum.d;
    }
  }
};

}  // namespace bt::detail

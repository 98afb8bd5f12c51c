#pragma once

// The iterative search for the direction n that maximises sum |p.n|, with the starting points and the
// stopping rule of Rivet's Thrust projection. Like that, it can end on a local maximum.

#include "Core/EventShapes/TileLanes.h"

namespace bt::detail {

template <class Real>
struct ThrustAxis {
  ThreeVector<Real> direction;
  Real sum;  ///< of |p.n|
};

template <class Real>
BT_KERNEL ThreeVector<Real> zeroVector() {
  return {Real{0}, Real{0}, Real{0}};
}

/// The part of `vector` across `axis`, which is a unit vector or zero.
template <class Real>
BT_KERNEL ThreeVector<Real> across(const ThreeVector<Real>& axis, const ThreeVector<Real>& vector) {
  return addScaled(-dot(vector, axis), axis, vector);
}

/// The three largest keys that it was offered, and whose they are. Of equal keys the earlier wins.
template <class Real>
struct LeadingThree {
  Real key[3] = {Real{-1}, Real{-1}, Real{-1}};
  Real index[3] = {Real{0}, Real{0}, Real{0}};

  BT_KERNEL void offer(Real newKey, Real newIndex) {
    BT_UNROLL
    for (int rank = 2; rank >= 0; --rank) {
      const auto beats = newKey > key[rank];
      if (rank < 2) {
        key[rank + 1] = select(beats, key[rank], key[rank + 1]);
        index[rank + 1] = select(beats, index[rank], index[rank + 1]);
      }
      key[rank] = select(beats, newKey, key[rank]);
      index[rank] = select(beats, newIndex, index[rank]);
    }
  }
};

/// Searches across `excluded`: zero for the thrust, and the thrust axis for the major. It needs three
/// particles or more.
template <int N>
BT_KERNEL ThrustAxis<Doubles<N>> searchThrust(const TileLanes<N>& lanes,
                                              const ThreeVector<Doubles<N>>& excluded) {
  using Real = Doubles<N>;
  using Vector = ThreeVector<Real>;
  constexpr int starts = 4;
  constexpr double settledStep = 1e-5;
  constexpr int mostSteps = 100;  // the sum rises at every step, so only rounding noise gets this far

  LeadingThree<Real> leading;
  Vector total = zeroVector<Real>();
  for (int particle = 0; particle < lanes.longest(); ++particle) {
    const Vector transverse = across(excluded, lanes.momentum(particle));
    leading.offer(dot(transverse, transverse), static_cast<double>(particle));
    total = total + lanes.momentum(particle);
  }
  const Vector first = across(excluded, lanes.gatherMomentum(leading.index[0]));
  const Vector second = across(excluded, lanes.gatherMomentum(leading.index[1]));
  const Vector third = across(excluded, lanes.gatherMomentum(leading.index[2]));

  ThrustAxis<Real> found[starts];
  MaskOf<Real> moving[starts];
  BT_UNROLL
  for (int start = 0; start < starts; ++start) {
    found[start] = {unit((start % 2 == 1 ? first : -first) + (start / 2 == 1 ? second : -second) - third),
                    Real{0}};
    moving[start] = lanes.counts() > 2.0;
  }

  for (int step = 0; step < mostSteps && any(moving[0] || moving[1] || moving[2] || moving[3]); ++step) {
    Vector forward[starts] = {zeroVector<Real>(), zeroVector<Real>(), zeroVector<Real>(), zeroVector<Real>()};
    for (int particle = 0; particle < lanes.longest(); ++particle) {
      const Vector momentum = lanes.momentum(particle);
      BT_UNROLL
      for (int start = 0; start < starts; ++start) {
        const Real ahead = oneIf<Real>(dot(found[start].direction, momentum) > 0.0);
        forward[start] = addScaled(ahead, momentum, forward[start]);
      }
    }
    BT_UNROLL
    for (int start = 0; start < starts; ++start) {
      const Vector signedSum = across(excluded, forward[start] + forward[start] - total);
      const Vector direction = unit(signedSum);
      const Vector move = direction - found[start].direction;
      found[start] = {select(moving[start], direction, found[start].direction),
                      select(moving[start], length(signedSum), found[start].sum)};
      moving[start] = moving[start] && dot(move, move) > settledStep * settledStep;
    }
  }

  ThrustAxis<Real> best = found[0];
  BT_UNROLL
  for (int start = 1; start < starts; ++start) {
    const auto better = found[start].sum > best.sum;
    best = {select(better, found[start].direction, best.direction),
            select(better, found[start].sum, best.sum)};
  }
  return best;
}

/// As in Rivet, the axis of two particles is along the first, and fewer have none.
template <int N>
BT_KERNEL ThrustAxis<Doubles<N>> findThrust(const TileLanes<N>& lanes) {
  using Real = Doubles<N>;
  const ThrustAxis<Real> found = searchThrust(lanes, zeroVector<Real>());
  const auto ofFew = select(lanes.counts() == 2.0, unit(lanes.momentum(0)), zeroVector<Real>());
  return {select(lanes.counts() > 2.0, found.direction, ofFew), found.sum};
}

}  // namespace bt::detail

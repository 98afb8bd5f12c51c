#pragma once

#include "Experiment/CmsFunctions/detail/Circle.h"

namespace bt::cms {

/// A layer as a track that goes to one side sees it: z grows in the track's direction.
struct Outline {
  float rMin, rMax, zMin, zMax;
};

/// The same layer, or a pair of mirror images, for either side.
struct Outlines {
  Outline negative, positive;
};

/// A seed, reflected so that it goes to rising z.
template <int N>
struct ForwardSeed {
  using Real = Floats<N>;

  BT_KERNEL ForwardSeed(Items<N> items, const TrackColumns& rows)
      : circle{loadCircle(items, rows)},
        positive{items.load(rows.cotTheta) > 0.0F},
        z{select(positive, items.load(rows.z), -items.load(rows.z))},
        slope{abs(items.load(rows.cotTheta))} {}

  BT_KERNEL Real of(const Outlines& layer, float Outline::*bound) const {
    return select(positive, Real{layer.positive.*bound}, Real{layer.negative.*bound});
  }
  BT_KERNEL Real zAt(Real radius) const { return z + slope * circle.pathTo(radius); }

  /// Regions 0 to 4 are the endcap and the transition at -z, the barrel, and those at +z.
  BT_KERNEL Ints<N> region(MaskOf<Real> barrel, MaskOf<Real> transition) const {
    const Ints<N> outwards = select(barrel, Ints<N>{0}, select(transition, Ints<N>{1}, Ints<N>{2}));
    return select(positive, 2 + outwards, 2 - outwards);
  }

  Circle<Real> circle;
  MaskOf<Real> positive;
  Real z, slope;
};

/// A seed that enters none of the cylinders is in the endcap; one that does, and meets none of the discs, is
/// in the barrel.
struct PartitionByCrossings {
  static constexpr KernelInfo info{"cms_functions", "PartitionByCrossings"};
  TrackColumns rows;
  int count;  ///< of cylinders, and of discs
  Outlines cylinders[2], discs[2];
  Span<int> region;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    const ForwardSeed<N> seed{items, rows};
    const Real reach = seed.circle.reach();
    MaskOf<Real> inCylinder{false};
    MaskOf<Real> onDisc{false};
    for (int i = 0; i < count; ++i) {
      const Real radius = seed.of(cylinders[i], &Outline::rMin);
      inCylinder = inCylinder || (reach > radius && seed.zAt(radius) < seed.of(cylinders[i], &Outline::zMax));
      const Real rim = min(reach, seed.of(discs[i], &Outline::rMax));
      onDisc = onDisc || (reach > seed.of(discs[i], &Outline::rMin) &&
                          seed.zAt(rim) > seed.of(discs[i], &Outline::zMin));
    }
    items.store(region, seed.region(inCylinder && !onDisc, inCylinder));
  }
};

/// A seed that gets to the tracker's outer radius, or turns back, before the disc is in the barrel. Another
/// is in the transition if it crosses one of the cylinders.
struct PartitionByExit {
  static constexpr KernelInfo info{"cms_functions", "PartitionByExit"};
  TrackColumns rows;
  float outerRadius;
  Outlines cylinders[2], disc;
  Span<int> region;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    const ForwardSeed<N> seed{items, rows};
    const Real generousReach = seed.circle.radiusHere() + seed.circle.diameter();
    const Real exit = select(generousReach > outerRadius, Real{outerRadius}, seed.circle.reach());
    MaskOf<Real> crosses{false};
    for (const Outlines& cylinder : cylinders) {
      const Real radius = seed.of(cylinder, &Outline::rMin);
      const Real z = seed.zAt(radius);
      crosses = crosses || (generousReach > radius && z > seed.of(cylinder, &Outline::zMin) &&
                            z < seed.of(cylinder, &Outline::zMax));
    }
    items.store(region, seed.region(seed.zAt(exit) < seed.of(disc, &Outline::zMin), crosses));
  }
};

}  // namespace bt::cms

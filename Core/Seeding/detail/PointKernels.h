#pragma once

// From hits to points in cells.

#include "Core/Seeding/detail/SeedingPlan.h"

namespace bt::detail {

/// The columns of Hits on the device.
struct SeedingHits {
  Span<const int> layer;
  Span<const float> x, y, z;
  Span<const float> covariance[6];
};

struct FlagSeedingHits {
  static constexpr KernelInfo info{"seeding", "FlagSeedingHits"};
  SeedingHits hits;
  Span<const int> maskWords;  ///< two for each hit
  Span<const int> used;       ///< empty without a HitMask
  int algorithm;
  float maxVariance;
  Span<const int> stationOfLayer;
  Span<const StationRecord> stations;
  Span<int> flags;
  Span<int> counters;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    const Ints<N> layer = items.load(hits.layer);
    const auto known = layer >= 0 && layer < stationOfLayer.size();
    const Ints<N> station = gather(stationOfLayer, select(known, layer, 0));
    const Real trace =
        items.load(hits.covariance[0]) + items.load(hits.covariance[2]) + items.load(hits.covariance[5]);
    const Real rest =
        items.load(hits.covariance[1]) + items.load(hits.covariance[3]) + items.load(hits.covariance[4]);
    const Real distance =
        square(items.load(hits.x)) + square(items.load(hits.y)) + square(items.load(hits.z));
    const auto valid = known && trace >= 0.0F && isFinite(distance + trace + rest);
    auto wanted = valid && station >= 0;
    if (any(wanted)) {
      const Ints<N> role = bitCast<int>(gatherQuad(stations, max(station, 0), 2).a);
      wanted = wanted && (role != int{plainStation} || trace <= maxVariance);
      if (algorithm < 64) {
        const Ints<N> word = gather(maskWords, items.index() * 2 + algorithm / 32);
        wanted = wanted && (word >> algorithm % 32 & 1) == 0;
      }
      if (!used.empty()) {
        wanted = wanted && items.load(used) == 0;
      }
    }
    items.store(flags, oneIf<Ints<N>>(wanted));
    items.count(counters[invalidHitCount], !valid);
  }
};

struct MakePoints {
  static constexpr KernelInfo info{"seeding", "MakePoints"};
  SeedingHits hits;
  Span<const int> rows, eventOfHit, stationOfLayer;
  Span<const StationRecord> stations;
  Span<const float> scattering;
  Span<const EventRecord> events;
  Span<PointRecord> points;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    using Int = Ints<N>;
    const Int row = items.load(rows);
    const Int event = gather(eventOfHit, row);
    const Int station = gather(stationOfLayer, gather(hits.layer, row));
    const Quad<Real> beam = gatherQuad(events, event, 1);
    const Real x = gather(hits.x, row) - beam.a;
    const Real y = gather(hits.y, row) - beam.b;
    const Real z = gather(hits.z, row);
    const Real r = max(sqrt(dot(x, x, y, y)), 1e-3F);
    const Real cosPhi = x / r;
    const Real sinPhi = y / r;
    const Real cotTheta = z / r;

    const auto error = [&](int element) { return gather(hits.covariance[element], row); };
    const Real xx = error(0);
    const Real yy = error(2);
    const Real radial = dot(square(cosPhi), xx, 2.0F * cosPhi * sinPhi, error(1), square(sinPhi), yy);
    const Real mixed = dot(cosPhi, error(3), sinPhi, error(4));
    const Real varianceZ = fma(cotTheta, fma(cotTheta, radial, -2.0F * mixed), error(5));

    const Quad<Real> range = gatherQuad(stations, station, 1);
    const Real bin = clamp((asinh(cotTheta) - range.a) * range.b, 0.0F, 0.999F) * float{scatteringBins};
    const Real material = gather(scattering, station * scatteringBins + convert<int>(bin));

    constexpr float leastVariance = 1e-6F;
    const Int place = items.index();
    scatterQuad(points, place, 0, Quad<Real>{x, y, z, r});
    scatterQuad(
        points, place, 1,
        Quad<Real>{max(xx + yy - radial, leastVariance), max(varianceZ, leastVariance), material, Real{0}});
    scatterQuad(points, place, 2,
                Quad<Real>{atan2(y, x), bitCast<float>(event), bitCast<float>(station), bitCast<float>(row)});
    scatterQuad(points, place, 3, Quad<Real>{bitCast<float>(Int{-1}), Real{0}, Real{0}, Real{0}});
  }
};

struct FindPointCells {
  static constexpr KernelInfo info{"seeding", "FindPointCells"};
  PointsView view;
  Span<int> cells;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const auto place = gatherQuad(view.points, items.index(), 0);
    const auto label = gatherQuad(view.points, items.index(), 2);
    const StationGrid<Floats<N>> grid{gatherQuad(view.events, bitCast<int>(label.b), 0), view.stations,
                                      bitCast<int>(label.c)};
    items.store(cells, grid.rowStart(grid.row(label.a)) + grid.etaBin(place.c / place.d));
  }
};

struct PlacePoints {
  static constexpr KernelInfo info{"seeding", "PlacePoints", Lanes::one};
  Span<const PointRecord> points;
  Span<const int> places;
  Span<PointRecord> sorted;

  BT_KERNEL void operator()(int item) const { sorted[places[item]] = points[item]; }
};

}  // namespace bt::detail

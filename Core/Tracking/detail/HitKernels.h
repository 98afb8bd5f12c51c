#pragma once

// The hit index: each layer of each event is a grid of cells in q and phi, and hits are stored cell by cell.

#include "Core/Compute/Items.h"
#include "Core/Compute/Math.h"
#include "Core/Tracking/detail/DetectorView.h"

namespace bt::detail {

/// How finely one layer of one event is cut. It depends on that event alone.
struct alignas(16) GridRecord {
  int firstCell;
  int phiBins;  ///< a power of two
  float qBins;
  int unused;
};

/// The grid of one layer of one event. Phi runs fastest.
template <class Real>
struct LayerGrid {
  using Int = IntOf<Real>;

  BT_KERNEL LayerGrid(Span<const GridRecord> grids, Int place) {
    const auto record = gatherQuad(grids, place, 0);
    firstCell = bitCast<int>(record.a);
    phiBins = bitCast<int>(record.b);
    qBins = record.c;
  }

  /// Not yet wrapped. Angles beyond two turns, and NaN, give some bin.
  BT_KERNEL Int phiBin(Real phi) const {
    return convert<int>(floor(clamp(phi * (0.5F / pi<float>), -2.0F, 2.0F) * convert<float>(phiBins)));
  }

  /// What lies beyond the layer's ends belongs to its outermost bins.
  BT_KERNEL Int qBin(Real q, const LayerShape<Real>& shape) const {
    return convert<int>(clamp((q - shape.qMin) * shape.inverseLength * qBins, 0.0F, qBins - 1.0F));
  }

  BT_KERNEL Int wrap(Int bin) const { return bin & (phiBins - 1); }
  BT_KERNEL Int rowStart(Int row) const { return firstCell + row * phiBins; }

  Int firstCell, phiBins;
  Real qBins;
};

/// The largest variances in r phi, in q and in depth among the hits of one layer of one event, as the bits of
/// floats. They are 0 while no hit is coarser than the layer says; in depth, than it says of r phi.
struct alignas(16) CoarsestRecord {
  std::uint64_t variances[3];
};

struct HitIndexView {
  Span<const HitRecord> records;
  Span<const int> cellOffsets;
  Span<const GridRecord> grids;  ///< by event, then layer
  /// If not empty, a seed may take only the hits that have 0 here, or its own number + 1.
  Span<const int> users;
  Span<const CoarsestRecord> coarsest;  ///< by event, then layer

  template <class Real>
  BT_KERNEL Vector<Real, 2> coarsestOn(IntOf<Real> place, const LayerShape<Real>& shape) const {
    const Quad<Real> seen = gatherQuad(coarsest, place, 0);
    return {{max(seen.a, shape.varianceRPhi), max(seen.c, shape.varianceQ)}};
  }

  template <class Real>
  BT_KERNEL Real coarsestInDepth(IntOf<Real> place, const LayerShape<Real>& shape) const {
    return max(gatherQuad(coarsest, place, 1).a, shape.varianceRPhi);
  }
};

/// The columns of Hits on the device.
struct HitColumns {
  Span<const int> layer;
  Span<const float> x, y, z;
  Span<const float> covariance[6];
  int layers;

  /// A hit that cannot be used comes back with x = NaN, on layer 0.
  template <int N>
  BT_KERNEL Hit<Floats<N>> load(Items<N> items) const {
    Hit<Floats<N>> hit{items.load(x), items.load(y), items.load(z), items.load(layer), {}, items.index()};
    Floats<N> sum = hit.x + hit.y + hit.z;
    BT_UNROLL
    for (int i = 0; i < 6; ++i) {
      hit.covariance.elements[i] = items.load(covariance[i]);
      sum += hit.covariance.elements[i];
    }
    const auto& covariances = hit.covariance.elements;
    const Floats<N> trace = covariances[0] + covariances[2] + covariances[5];
    const auto usable = isFinite(sum) && trace >= 0.0F && hit.layer >= 0 && hit.layer < layers;
    hit.x = select(usable, hit.x, bitCast<float>(0x7FC00000));
    hit.layer = select(usable, hit.layer, 0);
    return hit;
  }
};

struct FindHitCells {
  static constexpr KernelInfo info{"tracking", "FindHitCells"};
  HitColumns hits;
  Span<const int> maskWords;  ///< two for each hit
  Span<const int> used;       ///< of a HitMask; empty without one
  int algorithm;
  Span<const int> event;
  Span<const LayerRecord> layers;
  Span<const GridRecord> grids;
  int unsearchedCell;  ///< for hits that are masked or unusable
  Span<int> cell;
  Span<CoarsestRecord> coarsest;
  Span<int> invalidCount, outsideCount;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    const Hit<Real> hit = hits.load(items);
    const LayerGrid<Real> grid{grids, items.load(event) * layers.size() + hit.layer};
    const auto barrel = gatherSurface(layers, hit.layer).barrel;
    const LayerShape<Real> shape = gatherShape(layers, hit.layer);
    const Real radiusSquared = dot(hit.x, hit.x, hit.y, hit.y);
    const Real radius = sqrt(radiusSquared);
    const Real q = select(barrel, hit.z, radius);
    const Ints<N> found = grid.rowStart(grid.qBin(q, shape)) + grid.wrap(grid.phiBin(atan2(hit.y, hit.x)));
    const auto usable = isFinite(hit.x);
    MaskOf<Real> masked{false};
    if (algorithm < 64) {  // the others have no bit
      masked = (gather(maskWords, hit.row + hit.row + algorithm / 32) >> algorithm % 32 & 1) != 0;
    }
    if (!used.empty()) {
      masked = masked || items.load(used) != 0;
    }
    items.store(cell, select(usable && !masked, found, unsearchedCell));
    items.count(invalidCount[0], !usable);

    const SymMatrix<Real, 3>& errors = hit.covariance;
    const Real radial =
        dot(hit.x, dot(hit.x, errors(0, 0), 2.0F * hit.y, errors(1, 0)), square(hit.y), errors(1, 1)) /
        radiusSquared;
    const Real varianceRPhi = errors(0, 0) + errors(1, 1) - radial;
    const Real varianceQ = select(barrel, errors(2, 2), radial);
    const Real varianceInDepth = select(barrel, radial, errors(2, 2));
    noteCoarse(items, usable && !masked, hit.layer, {{varianceRPhi, varianceQ, varianceInDepth}}, shape);

    constexpr float slack = 1;  // mm
    const Real beyondEnds = max(max(shape.qMin - q, q - shape.qMax) - slack, 0.0F);
    const Real depth = abs(select(barrel, radius, hit.z) - shape.position);
    items.count(outsideCount[0],
                usable && (depth > shape.normalMargin + slack || square(beyondEnds) > 25.0F * varianceQ));
  }

  template <int N>
  BT_KERNEL void noteCoarse(Items<N> items, MaskOf<Floats<N>> searched, Ints<N> layer,
                            const Vector<Floats<N>, 3>& variance, const LayerShape<Floats<N>>& shape) const {
    constexpr float rounding = 1.05F;
    const auto coarse = searched && (max(variance[0], variance[2]) > rounding * shape.varianceRPhi ||
                                     variance[1] > rounding * shape.varianceQ);
    if (!any(coarse)) {
      return;
    }
    const Ints<N> place = items.load(event) * layers.size() + layer;
    BT_UNROLL
    for (int i = 0; i < 3; ++i) {
      const Ints<N> bits = bitCast<int>(select(coarse, max(variance[i], 0.0F), 0.0F)) & 0x7FFFFFFF;
      for (int lane = 0; lane < N; ++lane) {
        raiseTo(coarsest[laneAt(place, lane)].variances[i], static_cast<std::uint32_t>(laneAt(bits, lane)));
      }
    }
  }
};

struct PackHits {
  static constexpr KernelInfo info{"tracking", "PackHits"};
  HitColumns hits;
  Span<const int> module, cluster;
  DetectorView detector;
  Span<const int> places;  ///< empty to keep the order
  Span<HitRecord> records;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    // Hits usually come layer by layer, so their records lie near their own numbers, in no order.
    constexpr int ahead = 8192;
    prefetch(records, min(items.index(), records.size() - 1 - ahead) + ahead);
    Hit<Floats<N>> hit = hits.load(items);
    if (!detector.modules.empty()) {
      hit.module = detector.moduleOf(hit, items.load(module));
    }
    hit.cluster = items.load(cluster) & 0xFFFF;
    scatterHit(records, places.empty() ? items.index() : items.load(places), hit);
  }
};

}  // namespace bt::detail

#pragma once

// The hit index: each layer of each event is a grid of cells in q and phi, and hits are stored cell by cell.

#include "Core/Compute/Items.h"
#include "Core/Compute/Math.h"
#include "Core/Tracking/detail/DetectorView.h"

namespace bt::detail {

/// How finely one event's layers are cut. It depends on that event alone.
struct alignas(16) GridRecord {
  int firstCell;
  int phiBins;  ///< a power of two
  int qBins;
  int unused;
};

/// The grid of one layer of one event. Phi runs fastest.
template <class Real>
struct LayerGrid {
  using Int = IntOf<Real>;

  BT_KERNEL LayerGrid(Span<const GridRecord> grids, Int event, Int layer) {
    const auto record = gatherQuad(grids, event, 0);
    phiBins = bitCast<int>(record.b);
    qBins = bitCast<int>(record.c);
    firstCell = bitCast<int>(record.a) + layer * qBins * phiBins;
  }

  /// Not yet wrapped. Angles beyond two turns, and NaN, give some bin.
  BT_KERNEL Int phiBin(Real phi) const {
    return convert<int>(floor(clamp(phi * (0.5F / pi<float>), -2.0F, 2.0F) * convert<float>(phiBins)));
  }

  /// What lies beyond the layer's ends belongs to its outermost bins.
  BT_KERNEL Int qBin(Real q, const LayerShape<Real>& shape) const {
    const Real bins = convert<float>(qBins);
    return convert<int>(clamp((q - shape.qMin) * shape.inverseLength * bins, 0.0F, bins - 1.0F));
  }

  BT_KERNEL Int wrap(Int bin) const { return bin & (phiBins - 1); }
  BT_KERNEL Int rowStart(Int row) const { return firstCell + row * phiBins; }

  Int firstCell, phiBins, qBins;
};

struct HitIndexView {
  Span<const HitRecord> records;
  Span<const int> cellOffsets;
  Span<const GridRecord> grids;
  /// If not empty, a seed may take only the hits that have 0 here, or its own number + 1.
  Span<const int> users;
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
    const auto usable = isFinite(sum) && hit.layer >= 0 && hit.layer < layers;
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
  Span<int> invalidCount;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    const Hit<Real> hit = hits.load(items);
    const LayerGrid<Real> grid{grids, items.load(event), hit.layer};
    const Real q =
        select(gatherSurface(layers, hit.layer).barrel, hit.z, sqrt(dot(hit.x, hit.x, hit.y, hit.y)));
    const Ints<N> found = grid.rowStart(grid.qBin(q, gatherShape(layers, hit.layer))) +
                          grid.wrap(grid.phiBin(atan2(hit.y, hit.x)));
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

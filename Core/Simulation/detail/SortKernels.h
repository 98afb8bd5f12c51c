#pragma once

// Sorts loose hits by event, layer and ticket.

#include "Core/Simulation/detail/LooseHit.h"

namespace bt::detail {

struct CountCells {
  static constexpr KernelInfo info{"simulation", "CountCells", Lanes::one, 65536};
  Span<const LooseHit> hits;
  Span<int> counts;

  BT_KERNEL void operator()(int item) const { fetchAdd(counts[hits[item].cell], 1); }
};

/// A cell has as many buckets as hits, so sorting within a bucket takes constant time on average.
struct ChooseBuckets {
  static constexpr KernelInfo info{"simulation", "ChooseBuckets", Lanes::one, 32768};
  Span<const LooseHit> hits;
  Span<const int> cellOffsets;
  Span<int> buckets;

  BT_KERNEL void operator()(int item) const {
    const LooseHit& hit = hits[item];
    const auto size = static_cast<std::uint64_t>(cellOffsets[hit.cell + 1] - cellOffsets[hit.cell]);
    buckets[item] = cellOffsets[hit.cell] + static_cast<int>((size * hit.ticket) >> 32);
  }
};

struct WriteHits {
  static constexpr KernelInfo info{"simulation", "WriteHits", Lanes::one};
  Span<const TrackerLayer> layers;
  Span<const Plane> planes;
  Span<const LooseHit> hits;
  Span<const int> buckets, bucketOffsets, byBucket;

  Span<int> layer, moduleIndex;
  Span<std::uint32_t> cluster;
  Span<float> x, y, z, covariance[6];
  Span<int> particle, order;
  Span<float> trueX, trueY, trueZ, px, py, pz;

  BT_KERNEL void operator()(int place) const {
    const LooseHit& hit = hits[byBucket[place]];
    const int bucket = buckets[byBucket[place]];
    int row = bucketOffsets[bucket];
    for (int other = bucketOffsets[bucket]; other < bucketOffsets[bucket + 1]; ++other) {
      row += hits[byBucket[other]].comesBefore(hit) ? 1 : 0;
    }

    constexpr std::uint32_t fullCharge = 255;  // passes every cut on the charge
    layer[row] = hit.cell % layers.size();
    const TrackerLayer& home = layers[layer[row]];
    moduleIndex[row] = hit.plane >= 0 ? hit.plane - home.firstPlane : 0;
    cluster[row] = hit.plane >= 0 ? fullCharge : 0;
    x[row] = hit.x;
    y[row] = hit.y;
    z[row] = hit.z;
    const Vector3 point{hit.x, hit.y, hit.z};
    const HitCovariance errors =
        hit.plane >= 0 ? covarianceAt(planes[hit.plane], point) : covarianceAt(home, point);
    for (int index = 0; index < 6; ++index) {
      covariance[index][row] = static_cast<float>(errors.element[index]);
    }

    particle[row] = max(hit.particle, -1);
    order[row] = hit.particle >= 0 ? hit.order : 0;
    trueX[row] = hit.trueX;
    trueY[row] = hit.trueY;
    trueZ[row] = hit.trueZ;
    px[row] = hit.px;
    py[row] = hit.py;
    pz[row] = hit.pz;
  }
};

/// to[i] = from[i * stride].
struct TakeEvery {
  static constexpr KernelInfo info{"simulation", "TakeEvery", Lanes::one};
  Span<const int> from;
  int stride;
  Span<int> to;

  BT_KERNEL void operator()(int item) const { to[item] = from[item * stride]; }
};

}  // namespace bt::detail

#pragma once

#include "Core/Compute/Atomic.h"
#include "Core/Simulation/detail/Sensors.h"

namespace bt::detail {

/// Hits are made in no particular order, each with a random ticket that later gives it its place.
struct LooseHit {
  int cell;  ///< event * layers + layer
  int plane;
  std::uint32_t ticket;
  int particle;  ///< negative for noise
  int order;     ///< with `particle`, different for each hit of an event
  float x, y, z;
  float trueX, trueY, trueZ;
  float px, py, pz;

  BT_KERNEL void moveTo(const Vector3& point) {
    x = static_cast<float>(point.x);
    y = static_cast<float>(point.y);
    z = static_cast<float>(point.z);
  }

  BT_KERNEL bool comesBefore(const LooseHit& other) const {
    if (ticket != other.ticket) {
      return ticket < other.ticket;
    }
    return particle != other.particle ? particle < other.particle : order < other.order;
  }
};

struct HitSink {
  Span<LooseHit> hits;
  Span<std::int64_t> count;  ///< goes on counting when `hits` is full

  BT_KERNEL void add(const LooseHit& hit) const {
    if (const std::int64_t slot = fetchAdd(count[0], 1); slot < hits.size()) {
      hits[static_cast<int>(slot)] = hit;
    }
  }

  /// Puts the hit anywhere on its layer. If that is a gap or a dead region, there is no hit.
  BT_KERNEL void addNoise(const TrackerView& tracker, LooseHit hit, RandomStream<double>& random) const {
    const TrackerLayer& layer = tracker.layers[hit.cell % tracker.layers.size()];
    const Spot spot =
        layer.planes > 0 ? anywhereOn(layer, tracker.planes, random) : anywhereOn(layer, random);
    hit.moveTo(spot.point);
    hit.plane = spot.plane;
    hit.ticket = random.block().word[0];
    const bool inGap = layer.planes == 0 && layer.isInGap(layer.qOf(spot.point));
    if (!inGap && !tracker.isDead(layer, spot.point)) {
      add(hit);
    }
  }
};

}  // namespace bt::detail

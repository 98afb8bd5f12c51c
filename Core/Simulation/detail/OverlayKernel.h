#pragma once

#include "Core/Compute/Math.h"
#include "Core/Data/ParticleSpans.h"

namespace bt::detail {

/// Where one collision's particles come from, and where they go.
struct Collision {
  bool isSignal;
  int firstSourceRow;
  int firstRowInEvent;
  SinCos<double> turn;  ///< about the beam, before the shift
  double x, y, z, time;
};

struct OverlayCollisions {
  static constexpr KernelInfo info{"simulation", "OverlayCollisions", Lanes::one};
  Span<const Collision> collisions;
  Span<const int> offsets;  ///< of the collisions in `mixed`
  ParticlesIn signal, pileUp;
  ParticlesOut mixed;

  BT_KERNEL void operator()(int row) const {
    const int index = rowOf(offsets, row);
    const Collision& collision = collisions[index];
    const ParticleRow from =
        (collision.isSignal ? signal : pileUp).get(collision.firstSourceRow + row - offsets[index]);
    ParticleRow to = from;
    if (!collision.isSignal) {
      to.px = from.px * collision.turn.cos - from.py * collision.turn.sin;
      to.py = from.py * collision.turn.cos + from.px * collision.turn.sin;
      to.x = from.x * collision.turn.cos - from.y * collision.turn.sin;
      to.y = from.y * collision.turn.cos + from.x * collision.turn.sin;
    }
    to.x += collision.x;
    to.y += collision.y;
    to.z += collision.z;
    to.time += collision.time;
    to.parent += from.parent >= 0 ? collision.firstRowInEvent : 0;
    to.endVertex += from.endVertex >= 0 ? collision.firstRowInEvent : 0;
    mixed.set(row, to);
  }
};

}  // namespace bt::detail

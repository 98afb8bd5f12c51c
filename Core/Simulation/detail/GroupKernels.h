#pragma once

#include "Core/Compute/Atomic.h"
#include "Core/Compute/Kernel.h"

namespace bt::detail {

/// Each hit's row of Particles in the batch; `particleCount` for noise.
struct FindOwners {
  static constexpr KernelInfo info{"simulation", "FindOwners", Lanes::one};
  Span<const int> hitOffsets, particle, particleOffsets;
  int particleCount;
  Span<int> owners;
  Span<int> outOfRange;

  BT_KERNEL void operator()(int hit) const {
    const int event = rowOf(hitOffsets, hit);
    const bool known = particle[hit] < particleOffsets[event + 1] - particleOffsets[event];
    owners[hit] = known && particle[hit] >= 0 ? particleOffsets[event] + particle[hit] : particleCount;
    if (!known) {
      fetchAdd(outOfRange[0], 1);
    }
  }
};

struct SizeGroups {
  static constexpr KernelInfo info{"simulation", "SizeGroups", Lanes::one};
  Span<const int> ownerOffsets;
  int minHits, maxHits;
  Span<int> kept, sizes;

  BT_KERNEL void operator()(int particle) const {
    const int hits = ownerOffsets[particle + 1] - ownerOffsets[particle];
    kept[particle] = hits >= minHits ? 1 : 0;
    sizes[particle] = kept[particle] * (hits < maxHits ? hits : maxHits);
  }
};

/// A hit's place in its group is the number of its particle's hits that come before it.
struct FillGroups {
  static constexpr KernelInfo info{"simulation", "FillGroups", Lanes::one};
  Span<const int> hitOffsets, order, owners, ownerOffsets, byOwner, listOffsets;
  Span<int> lists;

  BT_KERNEL void operator()(int hit) const {
    const int owner = owners[hit];
    if (owner == listOffsets.size() - 1) {
      return;
    }
    int place = listOffsets[owner];
    for (int i = ownerOffsets[owner]; i < ownerOffsets[owner + 1] && place < listOffsets[owner + 1]; ++i) {
      const int other = byOwner[i];
      place += order[other] < order[hit] || (order[other] == order[hit] && other < hit) ? 1 : 0;
    }
    if (place < listOffsets[owner + 1]) {
      lists[place] = hit - hitOffsets[rowOf(hitOffsets, hit)];
    }
  }
};

/// Drops the particles that have no group from the offsets; the item after the last writes the end.
struct PackGroups {
  static constexpr KernelInfo info{"simulation", "PackGroups", Lanes::one};
  Span<const int> groupsBefore, listOffsets;
  Span<int> packed;

  BT_KERNEL void operator()(int particle) const {
    if (particle == groupsBefore.size() - 1 || groupsBefore[particle + 1] > groupsBefore[particle]) {
      packed[groupsBefore[particle]] = listOffsets[particle];
    }
  }
};

/// to[i] = from[where[i]].
struct LookUp {
  static constexpr KernelInfo info{"simulation", "LookUp", Lanes::one};
  Span<const int> from, where;
  Span<int> to;

  BT_KERNEL void operator()(int item) const { to[item] = from[where[item]]; }
};

}  // namespace bt::detail

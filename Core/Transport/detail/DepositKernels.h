#pragma once

// Merges new deposits into the hits, of which there is one for each key. Which of them takes the sum varies,
// but the sum does not.

#include "Core/Compute/Claim.h"
#include "Core/Transport/detail/Round.h"

namespace bt::transport {

BT_KERNEL bool isSame(const Deposit::Key& a, const Deposit::Key& b) {
  return ((a.cell ^ b.cell) | (a.primary ^ b.primary) | (a.bin[0] ^ b.bin[0]) | (a.bin[1] ^ b.bin[1]) |
          (a.bin[2] ^ b.bin[2])) == 0;
}

BT_KERNEL std::uint32_t hashOf(const Deposit::Key& key) {
  std::uint64_t hash = static_cast<std::uint64_t>(key.cell) * 0x9E3779B97F4A7C15U +
                       joinWords(key.bin[0], key.primary) * 0xC2B2AE3D27D4EB4FU +
                       joinWords(key.bin[1], key.bin[2]) * 0x165667B19E3779F9U;
  hash ^= hash >> 32;
  return static_cast<std::uint32_t>(hash * 0x9E3779B97F4A7C15U >> 32);
}

/// Finds the records by their keys. A place holds 1 + the index of a hit, -1 - that of a new deposit, or 0.
struct HitTable {
  Span<int> places;  ///< a power of two
  Span<Deposit> hits, deposits;
  /// The places that new deposits have claimed. They become the hits from `firstNew` on.
  Span<int> claimed, hitCount;
  int firstNew;
};

/// The first deposit to reach the table with a new key claims a place, and all others are added to a record.
struct MergeDeposits {
  static constexpr KernelInfo info{"transport", "MergeDeposits", Lanes::one, 4 * roundGrain};
  HitTable table;
  Adder add;

  BT_KERNEL void operator()(int item) const {
    const Deposit& own = table.deposits[item];
    const int mask = table.places.size() - 1;
    for (int place = static_cast<int>(hashOf(own.key) >> 1) & mask;; place = (place + 1) & mask) {
      const int held = claimShared(table.places[place], -1 - item);
      if (held == 0) {
        table.claimed[add(table.hitCount[0], 1) - table.firstNew] = place;
        return;
      }
      if (Deposit& first = held > 0 ? table.hits[held - 1] : table.deposits[-1 - held];
          isSame(first.key, own.key)) {
        add(first.energy, own.energy);
        for (int axis = 0; axis < 3; ++axis) {
          add(first.moment[axis], own.moment[axis]);
        }
        if (add.alone) {
          first.earliness = max(first.earliness, own.earliness);
        } else {
          raiseTo(first.earliness, own.earliness);
        }
        return;
      }
    }
  }
};

/// Turns the deposits that have claimed a place into hits.
struct KeepDeposits {
  static constexpr KernelInfo info{"transport", "KeepDeposits", Lanes::one, 4 * roundGrain};
  HitTable table;

  BT_KERNEL void operator()(int item) const {
    if (const int hit = table.firstNew + item; hit < table.hitCount[0]) {
      int& place = table.places[table.claimed[item]];
      table.hits[hit] = table.deposits[-1 - place];
      place = hit + 1;
    }
  }
};

}  // namespace bt::transport

#pragma once

// Merges the deposits that share a key. Which of them takes the sum varies, but the sum does not.

#include "Core/Compute/Claim.h"
#include "Core/Transport/detail/Round.h"

namespace bt::transport {

BT_KERNEL bool isSame(const Deposit::Key& a, const Deposit::Key& b) {
  return ((a.cell ^ b.cell) | (a.primary ^ b.primary) | (a.bin[0] ^ b.bin[0]) | (a.bin[1] ^ b.bin[1]) |
          (a.bin[2] ^ b.bin[2])) == 0;
}

BT_KERNEL std::uint32_t hashOf(const Deposit::Key& key) {
  const auto pair = [](int high, int low) {
    return std::uint64_t{static_cast<std::uint32_t>(high)} << 32 | static_cast<std::uint32_t>(low);
  };
  std::uint64_t hash = static_cast<std::uint64_t>(key.cell) * 0x9E3779B97F4A7C15U +
                       pair(key.bin[0], key.primary) * 0xC2B2AE3D27D4EB4FU +
                       pair(key.bin[1], key.bin[2]) * 0x165667B19E3779F9U;
  hash ^= hash >> 32;
  return static_cast<std::uint32_t>(hash * 0x9E3779B97F4A7C15U >> 32);
}

/// The first deposit to reach the table with its key is listed as kept, and the others are added to it.
struct MergeDeposits {
  static constexpr KernelInfo info{"transport", "MergeDeposits", Lanes::one, 4 * roundGrain};
  Span<Deposit> deposits;
  Span<int> table;  ///< a power of two long, with 1 + the index of a deposit, or 0
  Span<int> kept, keptCount;
  Adder add;

  BT_KERNEL void operator()(int item) const {
    const Deposit& own = deposits[item];
    const int mask = table.size() - 1;
    for (int place = static_cast<int>(hashOf(own.key) >> 1) & mask;; place = (place + 1) & mask) {
      const int held = claimShared(table[place], item + 1);
      if (held == 0) {
        kept[add(keptCount[0], 1)] = item;
        return;
      }
      if (Deposit& first = deposits[held - 1]; isSame(first.key, own.key)) {
        add(first.energy, own.energy);
        for (int axis = 0; axis < 3; ++axis) {
          add(first.moment[axis], own.moment[axis]);
        }
        raiseTo(first.earliness, own.earliness);
        return;
      }
    }
  }
};

struct KeepDeposits {
  static constexpr KernelInfo info{"transport", "KeepDeposits", Lanes::one};
  Span<const Deposit> from;
  Span<const int> kept;
  Span<Deposit> to;

  BT_KERNEL void operator()(int item) const { to[item] = from[kept[item]]; }
};

}  // namespace bt::transport

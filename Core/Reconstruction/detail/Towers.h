#pragma once

// Towers in eta and phi. Few have energy, so each event keeps those in a hash table.

#include "Core/Compute/Math.h"

namespace bt::detail {

/// A tower's number is row * phiTowers + column. Row `centreRow` starts at eta = 0, and column 0 at phi = 0.
struct TowerGrid {
  static constexpr int centreRow = 20'000;  ///< keeps every number positive
  static constexpr float largestEta = 10;

  double etaPitch;
  int phiTowers;

  BT_KERNEL double phiPitch() const { return 2 * pi<double> / phiTowers; }

  BT_KERNEL int neighbour(int number, int rows, int columns) const {
    return (number / phiTowers + rows) * phiTowers + (number % phiTowers + columns + phiTowers) % phiTowers;
  }
  BT_KERNEL int rowsBetween(int a, int b) const { return abs(a / phiTowers - b / phiTowers); }
  BT_KERNEL int columnsBetween(int a, int b) const {
    const int apart = abs(a % phiTowers - b % phiTowers);
    return min(apart, phiTowers - apart);
  }

  /// At so many rows or columns from the tower's middle.
  BT_KERNEL double eta(int number, double rows) const {
    const int row = number / phiTowers - centreRow;
    return (row + 0.5 + rows) * etaPitch;
  }
  BT_KERNEL double phi(int number, double columns) const {
    return wrapAngle((number % phiTowers + 0.5 + columns) * phiPitch());
  }
};

struct Tower {
  int number;  ///< 0 in a free slot
  int lastHit;
  double energy;

  BT_KERNEL bool outranks(const Tower& other) const {
    return energy > other.energy || (energy == other.energy && number < other.number);
  }
};

/// So a table is never full.
inline constexpr int slotsPerHit = 2;

struct TowerTables {
  Span<const int> hitOffsets;
  Span<Tower> slots;

  /// The tower's slot, or the free one that it would take. The event must have a hit.
  BT_KERNEL Tower& find(int event, int number) const {
    const int first = slotsPerHit * hitOffsets[event];
    const int size = slotsPerHit * hitOffsets[event + 1] - first;
    const std::uint32_t hash = static_cast<std::uint32_t>(number) * 0x9E3779B9U;
    auto slot = static_cast<int>(std::uint64_t{hash} * static_cast<std::uint32_t>(size) >> 32U);
    while (slots[first + slot].number != number && slots[first + slot].number != 0) {
      slot = slot + 1 < size ? slot + 1 : 0;
    }
    return slots[first + slot];
  }
};

}  // namespace bt::detail

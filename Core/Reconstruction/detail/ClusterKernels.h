#pragma once

#include "Core/Compute/Items.h"
#include "Core/Reconstruction/Settings.h"
#include "Core/Reconstruction/detail/Towers.h"

namespace bt::detail {

struct FindTowers {
  static constexpr KernelInfo info{"reconstruction", "FindTowers", Lanes::floats};
  TowerGrid grid;
  Span<const float> x, y, z;
  Span<int> numbers;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Floats<N> across = items.load(x);
    const Floats<N> up = items.load(y);
    const Floats<N> eta = asinh(items.load(z) / sqrt(fma(across, across, up * up)));
    const auto turn = static_cast<float>(grid.phiTowers);
    const Floats<N> row = floor(clamp(eta, -TowerGrid::largestEta, TowerGrid::largestEta) *
                                static_cast<float>(1 / grid.etaPitch));
    const Floats<N> side = floor(atan2(up, across) * static_cast<float>(1 / grid.phiPitch()));
    const Floats<N> column = clamp(select(side < 0.0F, side + turn, side), 0.0F, turn - 1);
    items.store(numbers,
                convert<int>(row + float{TowerGrid::centreRow}) * grid.phiTowers + convert<int>(column));
  }
};

/// Also chains each tower's hits, from `lastHit` back to -1.
struct SumTowers {
  static constexpr KernelInfo info{"reconstruction", "SumTowers", Lanes::one, 64};
  TowerTables towers;
  Span<const int> numbers;
  Span<const double> energy;
  Span<int> earlierHit;

  BT_KERNEL void operator()(int event) const {
    for (int hit = towers.hitOffsets[event]; hit < towers.hitOffsets[event + 1]; ++hit) {
      Tower& tower = towers.find(event, numbers[hit]);
      earlierHit[hit] = tower.number != 0 ? tower.lastHit : -1;
      tower = {numbers[hit], hit, tower.energy + energy[hit]};
    }
  }
};

/// A seed outranks its eight neighbours.
struct MarkSeeds {
  static constexpr KernelInfo info{"reconstruction", "MarkSeeds", Lanes::one, 1 << 18};
  TowerGrid grid;
  TowerTables towers;
  double threshold;
  Span<int> isSeed;

  BT_KERNEL void operator()(int slot) const {
    const Tower& tower = towers.slots[slot];
    bool highest = tower.energy > threshold;
    const int event = highest ? rowOf(towers.hitOffsets, slot / slotsPerHit) : 0;
    for (int place = 0; highest && place < 9; ++place) {
      highest =
          !towers.find(event, grid.neighbour(tower.number, place / 3 - 1, place % 3 - 1)).outranks(tower);
    }
    isSeed[slot] = highest ? 1 : 0;
  }
};

struct ListSeeds {
  static constexpr KernelInfo info{"reconstruction", "ListSeeds", Lanes::one, 1 << 18};
  Span<const Tower> slots;
  Span<const int> seedsBefore;
  Span<Tower> seeds;

  BT_KERNEL void operator()(int slot) const {
    if (seedsBefore[slot + 1] > seedsBefore[slot]) {
      seeds[seedsBefore[slot]] = slots[slot];
    }
  }
};

struct MeasureClusters {
  static constexpr KernelInfo info{"reconstruction", "MeasureClusters", Lanes::one, 512};
  ClusteringConfig config;
  TowerGrid grid;
  TowerTables towers;
  Span<const int> offsets;
  Span<const Tower> seeds;
  Span<const int> earlierHit;
  Span<const double> hitEnergy;
  Span<const int> primary;
  Span<float> energy, eta, phi, purity;
  Span<int> particle;

  BT_KERNEL void operator()(int item) const {
    const int event = rowOf(offsets, item);
    const Tower& seed = seeds[item];
    const int leader = leaderOf(seed);
    double total = 0;
    double ofLeader = 0;
    forWindow(event, seed, [&](const Tower& tower, double share, int /*rows*/, int /*columns*/) {
      total += share * tower.energy;
      ofLeader += share * energyFrom(leader, tower);
    });

    // Logarithmic weights: Awes et al., Nucl. Instrum. Meth. A 311 (1992) 130. If no tower has one, the
    // seed's middle stands.
    double weights = 1e-9;
    double meanRows = 0;
    double meanColumns = 0;
    forWindow(event, seed, [&](const Tower& tower, double share, int rows, int columns) {
      const double weight = max(config.logWeight + log(share * tower.energy / total), 0.0);
      weights += weight;
      meanRows += weight * rows;
      meanColumns += weight * columns;
    });

    int row = offsets[event];
    for (int other = offsets[event]; other < offsets[event + 1]; ++other) {
      row += seeds[other].outranks(seed) ? 1 : 0;
    }
    energy[row] = static_cast<float>(config.energyScale * total);
    eta[row] = static_cast<float>(grid.eta(seed.number, meanRows / weights));
    phi[row] = static_cast<float>(grid.phi(seed.number, meanColumns / weights));
    particle[row] = leader;
    purity[row] = static_cast<float>(ofLeader / total);
  }

private:
  /// Visits each tower with energy in the seed's window, with the share of it that is this seed's.
  template <class Visit>
  BT_KERNEL void forWindow(int event, const Tower& seed, const Visit& visit) const {
    for (int rows = -config.reach; rows <= config.reach; ++rows) {
      for (int columns = -config.reach; columns <= config.reach; ++columns) {
        const Tower& tower = towers.find(event, grid.neighbour(seed.number, rows, columns));
        if (tower.energy > 0) {
          double claims = 0;
          for (int other = offsets[event]; other < offsets[event + 1]; ++other) {
            claims += claimOf(seeds[other], tower);
          }
          visit(tower, claimOf(seed, tower) / claims, rows, columns);
        }
      }
    }
  }

  /// What a shower around the seed would leave in the tower, up to a common factor.
  BT_KERNEL double claimOf(const Tower& seed, const Tower& tower) const {
    const int rows = grid.rowsBetween(seed.number, tower.number);
    const int columns = rows <= config.reach ? grid.columnsBetween(seed.number, tower.number) : rows;
    if (columns > config.reach) {
      return 0;
    }
    return seed.energy * exp(-sqrt(static_cast<double>(rows * rows + columns * columns)) / config.falloff);
  }

  BT_KERNEL double energyFrom(int source, const Tower& tower) const {
    double sum = 0;
    for (int hit = tower.lastHit; hit >= 0; hit = earlierHit[hit]) {
      sum += primary[hit] == source ? hitEnergy[hit] : 0.0;
    }
    return sum;
  }

  BT_KERNEL int leaderOf(const Tower& tower) const {
    int leader = -1;
    double most = 0;
    for (int hit = tower.lastHit; hit >= 0; hit = earlierHit[hit]) {
      const double sum = primary[hit] != leader ? energyFrom(primary[hit], tower) : most;
      leader = sum > most ? primary[hit] : leader;
      most = max(sum, most);
    }
    return leader;
  }
};

}  // namespace bt::detail

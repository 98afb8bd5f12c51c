#pragma once

// Kernels that put a batch's records in a fixed order, and turn integers back into energies and positions.

#include "Core/Transport/detail/SortKernel.h"
#include "Core/Transport/detail/Tallies.h"

namespace bt::transport {

struct RankDeposits {
  static constexpr KernelInfo info{"transport", "RankDeposits", Lanes::one};
  Tallies tallies;
  Span<SortKey> keys;

  BT_KERNEL void operator()(int item) const {
    const Deposit::Key& key = tallies.deposits[item].key;
    const auto rising = [](int value) { return static_cast<std::uint32_t>(value) ^ 0x80000000U; };
    keys[item] = {tallies.primaries[key.primary].event,
                  item,
                  {static_cast<std::uint64_t>(key.cell), joinWords(rising(key.bin[0]), rising(key.bin[1])),
                   joinWords(rising(key.bin[2]), key.primary)}};
  }
};

struct RankEscapes {
  static constexpr KernelInfo info{"transport", "RankEscapes", Lanes::one};
  Tallies tallies;
  Span<SortKey> keys;

  BT_KERNEL void operator()(int item) const {
    const Track& track = tallies.escapes[item].track;
    keys[item] = {tallies.primaries[track.primary].event,
                  item,
                  {joinWords(track.primary, track.name[0]), joinWords(track.name[1], track.name[2]), 0}};
  }
};

struct WriteHits {
  static constexpr KernelInfo info{"transport", "WriteHits", Lanes::one};
  geo::GeometryView geometry;
  Tallies tallies;
  Span<const SortKey> order;
  Span<const int> particleOffsets;
  Span<const double> eventWeights;  ///< may be empty
  Span<std::int64_t> cell;
  Span<int> binU, binV, binW, layer, primary;
  Span<double> energy;
  Span<float> x, y, z, time;
  Span<double> weight;

  BT_KERNEL void operator()(int row) const {
    const int event = order[row].event;
    const Deposit& deposit = tallies.deposits[order[row].index];
    const Location location = geo::locationOf(geometry, deposit.key.cell);
    const auto units = static_cast<double>(deposit.energy);
    const auto mean = [&](double origin, int axis) {
      return static_cast<float>(fma(hitReach / units, static_cast<double>(deposit.moment[axis]), origin));
    };
    cell[row] = deposit.key.cell;
    binU[row] = deposit.key.bin[0];
    binV[row] = deposit.key.bin[1];
    binW[row] = deposit.key.bin[2];
    layer[row] = layerOf(geometry, location, tallies.layerLevel);
    primary[row] = deposit.key.primary - particleOffsets[event];
    energy[row] = units / tallies.primaries[deposit.key.primary].unitsPerGeV;
    x[row] = mean(location.frame.origin.x, 0);
    y[row] = mean(location.frame.origin.y, 1);
    z[row] = mean(location.frame.origin.z, 2);
    time[row] = timeOf(static_cast<std::uint32_t>(deposit.earliness));
    weight[row] = eventWeights.empty() ? 1 : eventWeights[event];
  }
};

struct WriteEscapes {
  static constexpr KernelInfo info{"transport", "WriteEscapes", Lanes::one};
  Span<const Escape> escapes;
  Span<const SortKey> order;
  Span<const int> particleOffsets;
  Span<int> pdgId, primary;
  Span<float> energy, directionX, directionY, directionZ;
  Span<double> x, y, z, time;

  BT_KERNEL void operator()(int row) const {
    const Track& track = escapes[order[row].index].track;
    pdgId[row] = track.pdgId();
    primary[row] = track.primary - particleOffsets[order[row].event];
    energy[row] = track.energy;
    directionX[row] = track.direction.x;
    directionY[row] = track.direction.y;
    directionZ[row] = track.direction.z;
    x[row] = track.position.x;
    y[row] = track.position.y;
    z[row] = track.position.z;
    time[row] = track.time;
  }
};

/// The sums of all events.
struct EventSums {
  Span<const std::int64_t> sums;
  Span<const EventStart> starts;
  Span<const int> firstLayerTally;  ///< for each group, and one more where the last ends
  int perEvent, bins;

  BT_KERNEL std::int64_t at(int event, int tally) const { return sums[event * perEvent + tally]; }
  BT_KERNEL double inGeV(int event, std::int64_t units) const {
    return static_cast<double>(units) * (starts[event].injected / unitsPerEvent);
  }
  BT_KERNEL double energy(int event, int tally) const { return inGeV(event, at(event, tally)); }
  BT_KERNEL int firstProfileTally() const { return firstLayerTally[firstLayerTally.size() - 1]; }
};

/// Everything of EnergySums but the layers, which it counts.
struct WriteSums {
  static constexpr KernelInfo info{"transport", "WriteSums", Lanes::one, 64};
  EventSums from;
  Span<int> offsets, materialOffsets, profileOffsets, layerCounts;
  Span<double> injected, deposited, escaped, abandoned;
  Span<std::int64_t> tracks, leptonSteps, photonSteps, loopers, stuck;
  Span<int> outside;
  Span<double> materialEnergy, depthEnergy, radiusEnergy;

  /// There is one item more than there are events.
  BT_KERNEL void operator()(int event) const {
    const int materials = from.firstLayerTally[0] - Tally::firstMaterial;
    offsets[event] = event;
    materialOffsets[event] = event * materials;
    profileOffsets[event] = event * from.bins;
    if (event == injected.size()) {
      return;
    }
    std::int64_t total = 0;
    for (int material = 0; material < materials; ++material) {
      total += from.at(event, Tally::firstMaterial + material);
      materialEnergy[event * materials + material] = from.energy(event, Tally::firstMaterial + material);
    }
    injected[event] = from.starts[event].injected;
    deposited[event] = from.inGeV(event, total);
    escaped[event] = from.energy(event, Tally::escaped);
    abandoned[event] = from.energy(event, Tally::abandoned);
    tracks[event] = from.at(event, Tally::tracks);
    leptonSteps[event] = from.at(event, Tally::leptonSteps);
    photonSteps[event] = from.at(event, Tally::photonSteps);
    loopers[event] = from.at(event, Tally::loopers);
    stuck[event] = from.at(event, Tally::stuck);
    outside[event] = static_cast<int>(from.at(event, Tally::outside));
    for (int bin = 0; bin < from.bins; ++bin) {
      depthEnergy[event * from.bins + bin] = from.energy(event, from.firstProfileTally() + bin);
      radiusEnergy[event * from.bins + bin] = from.energy(event, from.firstProfileTally() + from.bins + bin);
    }
    int layers = 0;
    for (int tally = from.firstLayerTally[0]; tally < from.firstProfileTally(); ++tally) {
      layers += from.at(event, tally) > 0 ? 1 : 0;
    }
    layerCounts[event] = layers;
  }
};

struct WriteLayers {
  static constexpr KernelInfo info{"transport", "WriteLayers", Lanes::one, 64};
  EventSums from;
  Span<const int> offsets;
  Span<int> group, number;
  Span<double> energy;

  BT_KERNEL void operator()(int event) const {
    int row = offsets[event];
    for (int tally = from.firstLayerTally[0]; tally < from.firstProfileTally(); ++tally) {
      if (from.at(event, tally) > 0) {
        group[row] = rowOf(from.firstLayerTally, tally);
        number[row] = tally - from.firstLayerTally[group[row]];
        energy[row++] = from.energy(event, tally);
      }
    }
  }
};

}  // namespace bt::transport

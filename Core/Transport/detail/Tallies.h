#pragma once

// Where kernels book energy. Every sum is an integer, so none depends on the order of the tracks.

#include "Core/Transport/detail/World.h"

namespace bt::transport {

/// Adds to what other items may add to as well. A launch that runs on one thread is spared the atomics.
struct Adder {
  bool alone = false;

  /// Returns the value before.
  template <class T>
  BT_KERNEL T operator()(T& sum, std::type_identity_t<T> value) const {
    if (!alone) {
      return fetchAdd(sum, value);
    }
    const T before = sum;
    sum = before + value;
    return before;
  }
};

/// The first sums of each event. Its materials, layers and profiles follow.
struct Tally {
  enum { escaped, abandoned, tracks, leptonSteps, photonSteps, loopers, stuck, outside, firstMaterial };
};

/// An event's injected energy is this many of its units.
inline constexpr double unitsPerEvent = 0x1p60;
/// Positions are summed in this unit, from the origin of their cell's frame.
inline constexpr double hitReach = 0x1p20;

struct EventStart {
  enum class Fault : int { none, notFinite, tooEnergetic, outside };
  double injected;
  int primaries;
  Fault fault;
  int faultyRow;
};

struct Primary {
  Vector start, direction;
  double unitsPerGeV;
  int event, firstTally;
};

/// Energy in a sensitive cell. Those with the same key are merged from time to time, and end as one hit.
struct alignas(64) Deposit {
  struct Key {
    std::int64_t cell;
    int primary;
    int bin[3];
  } key;
  std::int64_t energy, moment[3];
  std::uint64_t earliness;
};

/// Rises as the time falls.
BT_KERNEL std::uint32_t earlinessOf(float time) {
  const auto bits = bitCast<std::uint32_t>(time);
  return bits >> 31 != 0 ? bits : bits ^ 0x7FFFFFFFU;
}

BT_KERNEL float timeOf(std::uint32_t earliness) {
  return bitCast<float>(earliness >> 31 != 0 ? earliness : earliness ^ 0x7FFFFFFFU);
}

struct ProfileRecord {
  int bins, firstTally;
  double depthOrigin, binsPerDepth, binsPerRadius;
};

struct Tallies {
  Span<const Primary> primaries;
  Span<const GridRecord> grids;
  ProfileRecord profile;
  int layerLevel;
  Span<std::int64_t> sums;
  Span<Deposit> deposits;
  Span<Track> escapes;

  BT_KERNEL std::int64_t& sumOf(const Track& track, int tally) const {
    return sums[primaries[track.primary].firstTally + tally];
  }

  BT_KERNEL std::int64_t unitsOf(const Track& track, double energy) const {
    return static_cast<std::int64_t>(energy * primaries[track.primary].unitsPerGeV);
  }
};

BT_KERNEL int layerOf(const geo::GeometryView& geometry, const Location& location, int level) {
  return geo::copyNumberOf(geometry, location, min(level, location.depth - 1));
}

BT_KERNEL_CALL void findBins(const GridRecord& grid, const Location& location, const Vector& point,
                             int* bins) {
  Vector local = location.localPoint(point);
  if (grid.cylindrical) {
    local = {sqrt(fma(local.x, local.x, local.y * local.y)), atan2(local.y, local.x), local.z};
  }
  const auto bin = [](double place) { return convert<int>(clamp(floor(place), -2e9, 2e9)); };
  bins[0] = bin(local.x * grid.binsPerUnit.x);
  bins[1] = bin(local.y * grid.binsPerUnit.y);
  bins[2] = bin(local.z * grid.binsPerUnit.z);
}

}  // namespace bt::transport

#pragma once

// Where kernels book energy. Every sum is an integer, so none depends on the order of the tracks.

#include "Core/Compute/Atomic.h"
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

struct alignas(16) Primary {
  enum { startQuad = 0, aimQuad = 2 };

  Vector start;
  double unitsPerGeV;
  ThreeVector<float> direction;
  int firstTally;
  int event;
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
template <RealLane Real>
BT_KERNEL LaneLike<std::uint32_t, Real> earlinessOf(Real time) {
  const IntOf<Real> bits = bitCast<int>(time);
  return bitCast<std::uint32_t>(select(bits < 0, bits, bits ^ 0x7FFFFFFF));
}

BT_KERNEL float timeOf(std::uint32_t earliness) {
  return bitCast<float>(earliness >> 31 != 0 ? earliness : earliness ^ 0x7FFFFFFFU);
}

struct ProfileRecord {
  int bins, firstTally;
  float depthOrigin, binsPerDepth, binsPerRadius;
};

struct Tallies {
  Span<const Primary> primaries;
  Span<const GridRecord> grids;
  ProfileRecord profile;
  int layerLevel;
  Span<std::int64_t> sums;
  Span<Deposit> deposits;
  Span<Escape> escapes;
  Span<ReportedStep> steps;  ///< stand in for the deposits, if there is room for any

  BT_KERNEL bool reportsSteps() const { return !steps.empty(); }

  BT_KERNEL std::int64_t& sumOf(const Track& track, int tally) const {
    return sums[primaries[track.primary].firstTally + tally];
  }

  BT_KERNEL std::int64_t unitsOf(const Track& track, double energy) const {
    return static_cast<std::int64_t>(energy * primaries[track.primary].unitsPerGeV);
  }
};

}  // namespace bt::transport

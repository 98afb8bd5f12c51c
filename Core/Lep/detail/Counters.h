#pragma once

// How fills find their counters.
//
// All histograms of one variable share an axis, whose cells are cut by the edges of them all, so that a value
// is filled once. Edges in a logarithm are moved to the variable itself. An axis has one set of counters for
// each class of events that its histograms tell apart.

#include "Core/Analysis/BinLookup.h"

namespace bt::detail {

struct LepVariable {
  enum : int {
    thrust,
    thrustMajor,
    thrustMinor,
    heavyJetMass,
    totalBroadening,
    wideBroadening,
    cParameter,
    y23,
    y34,
    y45,
    multiplicity,
    xp,
    ptIn,
    ptOut,
    lightConeRatio,  ///< exp(2 |rapidity|)
    pionXp,
    kaonXp,
    protonXp,
    species,  ///< has no edges: its cells are the counted species
    count
  };
};

/// The flavour of the first quarks, and whether there are two charged particles.
struct LepEventClass {
  enum : int { noFlavour, udsc, b, flavours };
  static constexpr int count = 2 * flavours;

  BT_KERNEL static int of(int flavour, bool twoCharged) { return twoCharged ? flavours + flavour : flavour; }
};

struct LepAxis {
  BinAxis bins;
  int firstSlot[LepEventClass::count];
};

struct CountedSpecies {
  int code = 0;               ///< 0 in an empty entry
  std::int16_t cell = -1;     ///< on the axis of species
  std::int16_t spectrum = 0;  ///< the variable for its x_p, or 0 for none
};

/// A hash table without collisions, by the size of the PDG code.
struct SpeciesLookup {
  Span<const CountedSpecies> entries;
  std::uint32_t multiplier;
  int shift;

  BT_KERNEL int placeOf(int code) const {
    return static_cast<int>(static_cast<std::uint32_t>(code) * multiplier >> shift);
  }
};

}  // namespace bt::detail

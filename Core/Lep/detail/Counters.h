#pragma once

// How fills find their counters.
//
// All histograms of one variable share an axis, whose cells are cut by the edges of them all, so that a value
// is filled once. Edges in a logarithm are moved to the variable itself. An axis has one set of counters for
// each class of events that its histograms tell apart.

#include <cstdint>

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

/// What a row of the record counts as: the places of flags and small numbers in an int.
struct RowKind {
  enum : int { stable, charged, quark, hadron, identified, spectrum, speciesCell = spectrum + 2 };

  BT_KERNEL static int flag(int kind, int place) { return kind >> place & 1; }
  /// For a pion, kaon or proton.
  BT_KERNEL static int variableOf(int kind) { return LepVariable::pionXp + (kind >> spectrum & 3); }
  BT_KERNEL static int cellOf(int kind) { return kind >> speciesCell; }
};

/// The RowKind of each counted species, in a hash table without collisions. Its empty entries are 0.
struct SpeciesLookup {
  Span<const int> codes, kinds;
  std::uint32_t multiplier;
  int shift;

  template <class Int>
  BT_KERNEL Int placeOf(Int code) const {
    return bitCast<int>(bitCast<std::uint32_t>(code) * multiplier >> shift);
  }

  /// By the size of the PDG code; 0 for any other species.
  template <class Int>
  BT_KERNEL Int kindOf(Int code) const {
    const Int place = placeOf(code);
    return select(gather(codes, place) == code, gather(kinds, place), 0);
  }
};

}  // namespace bt::detail

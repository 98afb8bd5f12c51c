#pragma once

// How fills find their counters.
//
// All histograms of one variable share an axis, whose cells are cut by the edges of them all, so that a value
// is filled once. Edges in a logarithm are moved to the variable itself. An axis has one set of counters for
// each class of events that its histograms tell apart.

#include <cstdint>

#include "Core/Analysis/BinLookup.h"
#include "Core/Compute/Records.h"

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
  enum : int { stable, charged, quark, hadron, untracked, spectrum, speciesCell = spectrum + 2 };
  /// 1, 2 or 3 for a pion, kaon or proton. It is `untracked` unless it is among the charged particles.
  static constexpr int spectrumMask = 3 << spectrum;

  BT_KERNEL static int flag(int kind, int place) { return kind >> place & 1; }
  /// For a pion, kaon or proton.
  BT_KERNEL static int variableOf(int kind) { return LepVariable::pionXp - 1 + (kind >> spectrum & 3); }
  BT_KERNEL static int cellOf(int kind) { return kind >> speciesCell; }
};

/// The RowKind of each counted species, in a hash table without collisions. Its empty entries are 0.
struct SpeciesLookup {
  Span<const Packed<int>> entries;  ///< a code and its kind
  std::uint32_t multiplier;
  int shift;

  template <class Int>
  BT_KERNEL Int placeOf(Int code) const {
    return bitCast<int>(bitCast<std::uint32_t>(code) * multiplier >> shift);
  }

  /// By the size of the PDG code; 0 for any other species.
  template <class Int>
  BT_KERNEL Int kindOf(Int code) const {
    const auto entry = gatherPacked(entries, placeOf(code));
    return select(entry.a == code, entry.b, 0);
  }
};

}  // namespace bt::detail

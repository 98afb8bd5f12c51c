#pragma once

// The particle table as the decay kernels see it. Records have four fields, to be fetched at once.

#include "Core/Compute/RecordRuns.h"
#include "Core/Species/ParticleTable.h"

namespace bt::detail::cascade {

inline constexpr int maxBodies = DecayMode::maxProducts;

/// What weights a mode's phase space. The products are kept in an order that suits it: see MatrixElements.h.
struct Element {
  static constexpr int flat = 0;
  static constexpr int longitudinal = 1;  ///< cos^2 of the helicity angle, if the parent is aligned
  static constexpr int transverse = 2;    ///< sin^2 of it
  static constexpr int vMinusA = 3;
  static constexpr int scalarCurrent = 4;  ///< P -> P l nu
  static constexpr int tauToHadrons = 5;
  static constexpr int threePions = 6;
  static constexpr int dalitzPair = 7;
};

/// Decays of one kind cost alike. One launch over a whole wave does those up to `twoBody`; the rest are
/// sorted by kind, and a launch takes a range of kinds.
struct DecayKind {
  static constexpr int oneBody = 0;
  static constexpr int twoBody = 1;
  static constexpr int twoBodyWithLines = 2;
  static constexpr int twoBodyAligned = 3;
  static constexpr int threeBody = 4;
  static constexpr int threePions = 5;
  static constexpr int threeBodyOther = 6;
  static constexpr int threeBodyPair = 7;
  static constexpr int fourBody = 8;
  static constexpr int fiveBody = 9;
  static constexpr int manyBody = 10;
  static constexpr int partonic = 11;
  static constexpr int closed = 12;
  static constexpr int count = 13;
};

/// A product's species, place among the daughters and flags in one int.
struct ProductTag {
  static constexpr int unstable = 1;
  static constexpr int aligned = 2;  ///< a vector meson that has helicity 0 in its parent's frame
  static constexpr int mixes = 4;
  static constexpr int slotShift = 3, speciesShift = 8;
  static_assert(maxBodies <= 1 << (speciesShift - slotShift));

  template <class Int>
  BT_KERNEL static Int slot(Int tag) {
    return (tag & ((1 << speciesShift) - 1)) >> slotShift;
  }
  template <class Int>
  BT_KERNEL static Int species(Int tag) {
    return tag >> speciesShift;
  }
};

/// What the choice of a mode needs to know of an unstable particle.
template <class Int>
struct OffspringRecord {
  Int firstColumn, columnMask;  ///< of its alias table, whose size is a power of two
  Int cTauBits;                 ///< a float, in mm
  Int tag;
};

template <class Int>
struct HashRecord {
  Int pdgId;
  Int tag;  ///< -1 in an empty slot
  Int unused, alsoUnused;
};

template <class Int>
struct MixingRecord {
  Int antiparticle;
  Int xBits, yBits;  ///< floats
  Int unused;
};

/// What follows at once from a mode.
template <class Int>
struct OutcomeRecord {
  Int threshold;  ///< see upperBits
  Int firstProduct;
  Int kinds;   ///< in the low byte; above it the kind for an aligned parent
  Int counts;  ///< of daughters in the low byte, and of the unstable ones above it; 0 for a partonic mode
};

/// A species' modes are sorted by threshold.
template <class Int>
struct ModeRecord {
  Int spectators;  ///< 0 or 1: the last product of a partonic mode may be one
  Int products, firstProduct, element;
};

template <class Int>
struct ProductRecord {
  Int tag;                 ///< the PDG code for a parton
  Int slot;                ///< its place among the daughters
  Int colour, anticolour;  ///< both 0 unless it is a parton
};

template <class Real>
struct LineRecord {
  Real pole, width, lowest, highest;
};

/// All that the commonest decays need of their mode: two products of fixed mass.
template <class Real>
struct PairRecord {
  Real firstMass, secondMass, unused, alsoUnused;
};

/// A column of an alias table.
template <class Int>
struct AliasRecord {
  Int keep;  ///< the chance of `own`, in units of 2^-30
  Int own, other;
  Int firstMode;  ///< of the species
};

/// Masses are compared with thresholds by their upper 32 bits, which order as they do and fit float lanes.
/// So a mode opens up to a millionth of its threshold late.
inline int upperBits(double mass) {
  return static_cast<int>(bitCast<std::int64_t>(mass) >> 32);
}

/// Reads a packed record's four fields by name.
template <template <class> class Record, class T, class Int>
BT_KERNEL auto fetch(Span<const Packed<T>> records, Int index) {
  const auto quad = gatherPacked(records, index);
  return Record<LaneLike<T, Int>>{quad.a, quad.b, quad.c, quad.d};
}

template <template <class> class Record, class T, class Int>
BT_KERNEL auto fetch(Span<Packed<T>> records, Int index) {
  return fetch<Record>(Span<const Packed<T>>{records}, index);
}

/// The same for records[placeOf(item)].
template <template <class> class Record, class Element, int N, class PlaceOf>
BT_KERNEL auto fetch(Items<N> items, Span<Element> records, PlaceOf placeOf) {
  const auto quad = loadPacked(items, Span<const Element>{records}, placeOf);
  return Record<std::remove_cv_t<decltype(quad.a)>>{quad.a, quad.b, quad.c, quad.d};
}

/// Where the search for a PDG code starts in a hash table of 2^bits slots.
template <class Word>
BT_KERNEL Word hashOfCode(Word code, int bits) {
  return (code * 0x9E3779B9U) >> (32 - bits);
}

struct DecayTables {
  Span<const Packed<int>> hashed;  ///< by open addressing
  int hashBits;

  // For each species.
  Span<const int> tags;
  Span<const Packed<int>> mixing;

  Span<const Packed<int>> aliases;

  // For each mode.
  Span<const Packed<int>> outcomes, modes;
  Span<const Packed<double>> pairs;
  Span<const float> cumulative;  ///< the fractions of its species' modes up to and including this one

  // First each species as a sole product, and then the products of each mode.
  Span<const Packed<int>> products;   ///< in the order that suits the matrix element
  Span<const Packed<double>> lines;   ///< the same
  Span<const Packed<int>> labels;     ///< by slot: the PDG code, the charge as a float, and 1 if unstable
  Span<const Packed<int>> offspring;  ///< the unstable ones first, by slot
};

}  // namespace bt::detail::cascade

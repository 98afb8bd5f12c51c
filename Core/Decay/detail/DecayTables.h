#pragma once

// The particle table as the decay kernels see it. Records have four fields, to be fetched at once.

#include "Core/Compute/Records.h"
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

/// Decays of one kind cost alike, so each wave is sorted by kind, and one launch takes a range of kinds.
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
  static constexpr int partonicWithSpectator = 12;
  static constexpr int closed = 13;
  static constexpr int count = 14;
};

/// A particle's species and flags in one int.
struct SpeciesTag {
  static constexpr int unstable = 1;
  static constexpr int aligned = 2;  ///< a vector meson that has helicity 0 in its parent's frame
  static constexpr int speciesShift = 2;
  static constexpr int speciesMask = (1 << 22) - 1;
  static constexpr int redrawShift = 24;  ///< above this, how often its mode has been drawn in vain

  template <class Int>
  BT_KERNEL static Int species(Int tag) {
    return (tag >> speciesShift) & int{speciesMask};
  }
};

template <class Int>
struct SpeciesRecord {
  Int firstMode, modes;
  Int cTauBits;   ///< a float, in mm
  Int mixesWith;  ///< the antiparticle, or -1
};

template <class Int>
struct PropertyRecord {
  Int pdgId;
  Int chargeBits, mixingXBits, mixingYBits;  ///< floats
};

/// A species' modes are sorted by threshold. They also serve as the columns of its alias table.
template <class Int>
struct ModeRecord {
  Int kind, products, firstProduct, element;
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
  Real firstMass, secondMass, firstTag, secondTag;
};

/// A column of an alias table, with the thresholds of its two modes.
template <class Int>
struct AliasRecord {
  Int keepBits;  ///< a float: the chance of the column's own mode
  Int other;
  Int ownThreshold, otherThreshold;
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

/// Where the search for a PDG code starts in a hash table of 2^bits slots.
template <class Word>
BT_KERNEL Word hashOfCode(Word code, int bits) {
  return (code * 0x9E3779B9U) >> (32 - bits);
}

struct DecayTables {
  // Open addressing; an empty slot has the tag -1.
  Span<const int> hashedCodes, hashedTags;
  int hashBits;

  // For each species.
  Span<const Packed<int>> species, properties;
  Span<const int> tags;

  // For each mode.
  Span<const Packed<int>> modes;
  Span<const Packed<double>> pairs;
  Span<const Packed<int>> aliases;
  Span<const int> threshold;     ///< see upperBits
  Span<const float> cumulative;  ///< the fractions of its species' modes up to and including this one

  // For each product of each mode.
  Span<const Packed<int>> products;
  Span<const Packed<double>> lines;
};

}  // namespace bt::detail::cascade

#pragma once

// The cluster model as kernels see it. Records are read four words at a time.

#include "Core/Compute/Column.h"
#include "Core/Compute/Lane.h"
#include "Core/Hadronisation/detail/Flavours.h"
#include "Core/Species/ParticleTable.h"

namespace bt::detail {

/// The hadron pairs from one kind of cluster and either a quark or a diquark pair, by rising threshold.
struct ChannelList {
  float threshold;    ///< infinite for an empty list
  float binsPerRoot;  ///< a cluster's bin is this times sqrt(mass - threshold)
};

/// For the clusters with one pair of flavours.
struct alignas(16) EndsRecord {
  float tripletMass, antitripletMass, splitPower, vacuumTotal;
  float singleHadronWindow, leadingAlignment, leadingBaryonChance, baryonChance;
  ChannelList mesons, baryons;
};

inline constexpr int massBins = 32;

/// The pairs that are open at a bin's upper edge, with Walker's alias table for their weights there.
struct alignas(16) MassBin {
  float edge;
  float open;
  int firstAlias, firstChannel;
};

/// An alias table's entry holds the chance of its own pair in its lowest bits, and the other pair above them.
inline constexpr int aliasBits = 16, aliasSteps = 1 << aliasBits;

struct alignas(16) Channel {
  float massSum, massDifference2;
  int species;  ///< the first in the upper 16 bits, the second in the lower
};

struct alignas(16) LineRecord {
  float mass, halfWidth, minMass, maxMass;
};

struct alignas(16) SingleHadron {
  float mass, weight;
  int species;
};

/// Flavours that fission can take from the vacuum: d, u, s, then the diquarks by their number of s.
inline constexpr int vacuumFlavours = endFlavours - 2;

BT_KERNEL constexpr int vacuumFlavour(int place) {
  return place <= strangeFlavour ? place : place < 6 ? place + 2 : place == 6 ? isoscalarUd : place + 1;
}

/// Whether that flavour's mass may differ from that of the one before.
BT_KERNEL constexpr bool startsVacuumMass(int place) {
  return place == 2 || place == 3 || place == 7 || place == 9;
}

/// What follows from the code of a quark or gluon, without a branch.
struct alignas(16) PartonKind {
  static constexpr int hasColour = 1, hasAnticolour = 2, unknown = 4;
  /// The table goes from anti-b to the gluon, and has one more entry for all other codes.
  static constexpr unsigned entries = pdg::bottom + pdg::gluon + 2;

  double mass;
  int flavour, tags;

  BT_KERNEL static int entryOf(int pdgId) {
    return static_cast<int>(min(static_cast<unsigned>(pdgId) + pdg::bottom, entries - 1));
  }
};

struct ClusterParameters {
  double constituentMass[endFlavours + 1];
  float gluonUpTo[2];  ///< a gluon gives d below the first and u below the second, else s
  float vacuumUpTo[vacuumFlavours];
  float vacuumMass[vacuumFlavours];
  float reconnectionProbability;
  float fissionPt;
  float alignment;
  bool lightestSingleHadron;
};

struct TableViews {
  Span<const PartonKind> partonKinds;
  Span<const EndsRecord> ends;
  Span<const float> fissionMass;
  Span<const MassBin> bins;  ///< those of list 2 * ends, and of one further for diquark pairs
  Span<const int> aliases;
  Span<const Channel> channels;
  Span<const int> singleOffsets;
  Span<const SingleHadron> singles;
  Span<const LineRecord> lines;  ///< by species, like the rest
  Span<const double> poleMass;
  Span<const int> pdgId;
  Span<const float> charge;
};

class ClusterTables {
public:
  ClusterTables(const ClusterConfig& config, const ParticleTable& table);

  const ClusterParameters& parameters() const { return parameters_; }
  TableViews on(Queue& queue) const;

private:
  void tabulateSpecies(const ParticleTable& table);

  ClusterParameters parameters_;
  Column<PartonKind> partonKinds_;
  Column<EndsRecord> ends_;
  Column<float> fissionMass_;
  Column<MassBin> bins_;
  Column<int> aliases_;
  Column<Channel> channels_;
  Column<int> singleOffsets_;
  Column<SingleHadron> singles_;
  Column<LineRecord> lines_;
  Column<double> poleMass_;
  Column<int> pdgId_;
  Column<float> charge_;
};

}  // namespace bt::detail

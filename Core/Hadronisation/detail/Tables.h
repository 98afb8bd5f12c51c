#pragma once

// The cluster model as kernels see it. Records are read four floats at a time, so they hold whole numbers
// as floats too.

#include "Core/Compute/Column.h"
#include "Core/Hadronisation/detail/Flavours.h"
#include "Core/Species/ParticleTable.h"

namespace bt::detail {

/// For the clusters with one pair of flavours.
struct alignas(16) EndsRecord {
  float tripletMass, antitripletMass, inverseSplitPower, vacuumTotal;
  float singleHadronWindow, leadingAlignment, leadingBaryonChance, baryonChance;
};

/// The hadron pairs from one kind of cluster and either a quark or a diquark pair, by rising threshold.
/// Each pair has slots in proportion to its weight, so that a draw among the open ones is one look-up.
struct alignas(16) ChannelList {
  float threshold;    ///< infinite for an empty list
  float binsPerRoot;  ///< a cluster's bin is this times sqrt(mass - threshold)
  float firstSlot;
  float unused;
};

inline constexpr int massBins = 32;

struct alignas(16) MassBin {
  float openSlots;  ///< those of the pairs that are open at the bin's upper edge
  float envelope;   ///< times (mass - threshold), at least the squared momentum of any open pair
  float unused[2];
};

struct alignas(16) Channel {
  float firstMass, secondMass;
  float fillSquared;  ///< of its slots, whose number is rounded up
  int species;        ///< the first in the upper 16 bits, the second in the lower
};

struct alignas(16) LineRecord {
  float mass, width, minMass, maxMass;
};

struct SingleHadron {
  int species;
  float weight;
};

/// Flavours that fission can take from the vacuum: d, u, s and the diquarks.
inline constexpr int vacuumFlavours = endFlavours - 2;

BT_KERNEL constexpr int vacuumFlavour(int place) {
  return place <= strangeFlavour ? place : place + 2;
}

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
  Span<const EndsRecord> ends;
  Span<const float> fissionMass;
  Span<const ChannelList> lists;  ///< at 2 * ends, and one further for diquark pairs
  Span<const MassBin> bins;
  Span<const int> slots;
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
  Column<EndsRecord> ends_;
  Column<float> fissionMass_;
  Column<ChannelList> lists_;
  Column<MassBin> bins_;
  Column<int> slots_;
  Column<Channel> channels_;
  Column<int> singleOffsets_;
  Column<SingleHadron> singles_;
  Column<LineRecord> lines_;
  Column<double> poleMass_;
  Column<int> pdgId_;
  Column<float> charge_;
};

}  // namespace bt::detail

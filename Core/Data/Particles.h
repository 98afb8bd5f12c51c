#pragma once

#include "Core/Data/Product.h"

namespace bt {

/// Values of Particles::status, as in HepMC. Files may bring others.
struct ParticleStatus {
  static constexpr int final = 1;
  static constexpr int decayed = 2;
  static constexpr int beam = 4;
  static constexpr int intermediate = 11;  ///< a boson, parton or cluster that a later stage has replaced
};

/// Generated particles, each as it was made, with their history.
///
/// A vertex is named by the row, within the event, of its first incoming particle. So `parent` is the mother
/// after a decay, and a decayed particle's `endVertex` is its own row.
struct Particles final : Product {
  static constexpr const char* typeName = "Particles";
  static constexpr int version = 1;

  Column<int> pdgId;  ///< 0 if unknown
  Column<int> status;
  Column<float> charge;
  Column<double> px, py, pz, mass;
  Column<double> x, y, z, time;
  Column<int> parent;              ///< the vertex where it starts, or -1
  Column<int> endVertex;           ///< the vertex where it ends, or -1
  Column<int> colour, anticolour;  ///< tags of its colour lines, as in Les Houches files; 0 for none

  /// Fills the last four columns, for particles that have neither history nor colour.
  void setUnrelated(Queue& queue);

protected:
  void describe(Layout& layout) override;
};

}  // namespace bt

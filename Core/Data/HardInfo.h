#pragma once

#include "Core/Data/Product.h"

namespace bt {

/// What a Les Houches event holds beyond Particles and EventInfo: one row for each event.
struct HardInfo final : Product {
  static constexpr const char* typeName = "HardInfo";
  static constexpr int version = 1;

  Column<int> process;  ///< its number in the file or job, from 1 for ours
  /// The cross section is the sum of weightUnit times EventInfo's weight, over the sum of the trials.
  Column<double> weightUnit, trials;
  Column<double> factorisationScale, renormalisationScale;
  Column<double> alphaS, alphaEm;
  Column<int> pdfId;  ///< LHAPDF's number of the member; 0 if unknown or if there is none

  /// For each row of the event's Particles: the cosine between spin and momentum, or 9 if unknown.
  Column<int> spinOffsets{0};
  Column<float> spin;

protected:
  void describe(Layout& layout) override;
};

}  // namespace bt

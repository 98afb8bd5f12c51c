#pragma once

#include "Core/Data/Product.h"

namespace bt {

/// Pairs of opposite tracks that meet away from the beam line, in the order of their rows.
struct V0s final : Product {
  static constexpr const char* typeName = "V0s";
  static constexpr int version = 1;

  Column<int> positive, negative;  ///< rows of Tracks within the event
  Column<float> x, y, z;
  Column<float> px, py, pz, mass;
  Column<float> chi2;                ///< with one degree of freedom
  Column<float> flightSignificance;  ///< the distance from the beam line over its error

protected:
  void describe(Layout& layout) override;
};

}  // namespace bt

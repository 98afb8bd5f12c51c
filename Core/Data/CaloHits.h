#pragma once

#include "Core/Data/Product.h"

namespace bt {

/// What each primary particle and its descendants left in each cell of a calorimeter. An event's rows are in
/// the order of cell, bins and primary.
struct CaloHits final : Product {
  static constexpr const char* typeName = "CaloHits";
  static constexpr int version = 1;

  Column<std::int64_t> cell;     ///< a volume of the unfolded geometry, which can spell out its path
  Column<int> binU, binV, binW;  ///< in the volume's grid; 0 along an axis that is not divided
  Column<int> layer;
  Column<int> primary;  ///< a row of the event's Particles
  Column<double> energy;
  Column<float> x, y, z;  ///< weighted by energy
  Column<float> time;     ///< of the first deposit
  Column<double> weight;  ///< the primary's

protected:
  void describe(Layout& layout) override;
};

}  // namespace bt

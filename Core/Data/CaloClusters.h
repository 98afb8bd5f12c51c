#pragma once

#include "Core/Data/Product.h"

namespace bt {

/// Showers in a calorimeter, by falling energy of their seed towers.
struct CaloClusters final : Product {
  static constexpr const char* typeName = "CaloClusters";
  static constexpr int version = 1;

  Column<float> energy;    ///< calibrated
  Column<float> eta, phi;  ///< as seen from the origin
  Column<int> particle;    ///< truth: the row of Particles that gave most to the seed tower
  Column<float> purity;    ///< truth: that particle's share of the energy

protected:
  void describe(Layout& layout) override;
};

}  // namespace bt

#pragma once

#include "Core/Data/Product.h"

namespace bt {

/// Generated particles, each as it was made.
struct Particles final : Product {
  static constexpr const char* typeName = "Particles";
  static constexpr int version = 1;

  Column<int> pdgId;   ///< 0 if unknown
  Column<int> status;  ///< as in HepMC: 1 final, 2 decayed, 4 beam
  Column<float> charge;
  Column<double> px, py, pz, mass;
  Column<double> x, y, z, time;

protected:
  void describe(Layout& layout) override;
};

}  // namespace bt

#pragma once

#include "Core/Data/Product.h"

namespace bt {

/// The luminous region: one row for each event.
struct BeamSpot final : Product {
  static constexpr const char* typeName = "BeamSpot";
  static constexpr int version = 1;

  Column<float> x, y, z;
  Column<float> sigmaX, sigmaY, sigmaZ;
  Column<float> dxdz, dydz;

protected:
  void describe(Layout& layout) override;
};

}  // namespace bt

#pragma once

#include "Core/Data/Product.h"

namespace bt {

/// Particles as they leave the world or the chosen regions.
struct Escapes final : Product {
  static constexpr const char* typeName = "Escapes";
  static constexpr int version = 1;

  Column<int> pdgId;
  Column<int> primary;   ///< a row of the event's Particles
  Column<float> energy;  ///< kinetic
  Column<float> directionX, directionY, directionZ;
  Column<double> x, y, z, time;

protected:
  void describe(Layout& layout) override;
};

}  // namespace bt

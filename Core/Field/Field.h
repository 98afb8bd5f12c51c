#pragma once

// Magnetic fields that vary in r and z, as plain data. Lengths are in mm.

#include <vector>

#include "Core/Compute/Kernel.h"

namespace bt {

/// Values in equal cells of r and z, with r running fastest. Empty if there are none.
template <class Cell>
struct RzGrid {
  float zMin = 0, zMax = 0, rMax = 0;
  int zCells = 0, rCells = 0;
  std::vector<Cell> cells{};
  float axisX = 0, axisY = 0;  ///< from where r counts; only a field map may be off the z axis
};

/// In tesla, at the middle of the cell.
struct FieldCell {
  float z = 0, r = 0;
};

/// A field along z: Bz = (central + linearZ z + quadraticZ z^2) (1 + quadraticR r^2), in tesla and mm.
struct SolenoidField {
  float central = 0;
  float linearZ = 0;
  float quadraticZ = 0;
  float quadraticR = 0;

  template <class Real>
  BT_KERNEL Real at(Real radiusSquared, Real z) const {
    return (central + z * (linearZ + z * quadraticZ)) * (1.0F + radiusSquared * quadraticR);
  }
};

}  // namespace bt

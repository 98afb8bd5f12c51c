#pragma once

// Internal: a field as kernels read it.

#include "Core/Compute/Math.h"
#include "Core/Field/Field.h"

namespace bt::detail {

/// The field between the middles of four cells of the map, at (low r, low z), (high r, low z), and so on.
struct alignas(16) FieldPatch {
  float z[4], r[4];
};

template <class Real>
struct FieldValue {
  Real z, r;
};

/// In tesla: the map if there is one, else the polynomial, which has no radial part.
struct FieldView {
  SolenoidField polynomial;
  Span<const FieldPatch> patches{};  ///< one for each cell; the last of a row or column repeat their edge
  float firstZ = 0, perZ = 0, perR = 0;
  int zCells = 0, rCells = 0;
  float axisX = 0, axisY = 0;  ///< of the map; radii count from there

  BT_KERNEL bool mapped() const { return !patches.empty(); }

  template <class Real>
  BT_KERNEL FieldValue<Real> vectorAt(Real radiusSquared, Real z) const {
    if (!mapped()) {
      return {polynomial.at(radiusSquared, z), Real{0}};
    }
    const Real inR = clamp(fma(sqrt(radiusSquared), perR, -0.5F), 0.0F, static_cast<float>(rCells - 1));
    const Real inZ = clamp((z - firstZ) * perZ, 0.0F, static_cast<float>(zCells - 1));
    const Real column = floor(inR);
    const Real row = floor(inZ);
    const IntOf<Real> patch = convert<int>(row) * rCells + convert<int>(column);
    const auto blend = [&](const Quad<Real>& corners) {
      const Real low = fma(corners.b - corners.a, inR - column, corners.a);
      const Real high = fma(corners.d - corners.c, inR - column, corners.c);
      return fma(high - low, inZ - row, low);
    };
    return {blend(gatherQuad(patches, patch, 0)), blend(gatherQuad(patches, patch, 1))};
  }

  /// Along z.
  template <class Real>
  BT_KERNEL Real at(Real radiusSquared, Real z) const {
    return vectorAt(radiusSquared, z).z;
  }
};

}  // namespace bt::detail

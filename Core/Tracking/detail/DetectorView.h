#pragma once

// A detector as kernels read it. DetectorTables makes these views.

#include "Core/Compute/Math.h"
#include "Core/Tracking/Detector.h"
#include "Core/Tracking/detail/Records.h"

namespace bt::detail {

/// The field between the middles of four cells of the map, at (low r, low z), (high r, low z), and so on.
struct alignas(16) FieldPatch {
  float z[4], r[4];
};

template <class Real>
struct FieldValue {
  Real z, r;
};

/// The detector's field, in tesla: its map if it has one, else its polynomial, which has no radial part.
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

struct MaterialMapView {
  Span<const float> radiationLengths{}, xi{};  ///< empty without a map
  float zMin = 0, perZ = 0, perR = 0;
  int zCells = 0, rCells = 0;

  /// Gives the surface the material of the map at this point, if there is a map.
  template <class Real>
  BT_KERNEL void apply(Surface<Real>& surface, Real radiusSquared, Real z) const {
    if (xi.empty()) {
      return;
    }
    const Real inR = sqrt(radiusSquared) * perR;
    const Real inZ = (abs(z) - zMin) * perZ;
    const auto inside = inR < static_cast<float>(rCells) && inZ >= 0.0F && inZ < static_cast<float>(zCells);
    const IntOf<Real> cell =
        convert<int>(select(inside, inZ, 0.0F)) * rCells + convert<int>(select(inside, inR, 0.0F));
    surface.radiationLengths = select(inside, gather(radiationLengths, cell), 0.0F);
    surface.xi = select(inside, gather(xi, cell), 0.0F);
  }
};

struct alignas(16) DeadRecord {
  float phi, halfPhi, qMin, qMax;
};

struct DetectorView {
  Span<const LayerRecord> layers;
  Span<const ModuleRecord> modules;  ///< of all layers, in their order
  Span<const DeadRecord> deadRegions;
  FieldView field;
  MaterialMapView materialMap;

  /// The module with that place in the hit's layer, among all modules; -1 if the hit does not lie on it.
  template <class Real>
  BT_KERNEL IntOf<Real> moduleOf(const Hit<Real>& hit, IntOf<Real> place) const {
    using Int = IntOf<Real>;
    constexpr float offPlane = 0.5F;  // mm: more than half of any sensor's thickness
    if (modules.empty()) {
      return Int{-1};
    }
    const Quad<Real> range = gatherQuad(layers, hit.layer, 4);
    const auto exists = place >= 0 && place < bitCast<int>(range.b);
    const Int module = select(exists, bitCast<int>(range.a) + place, 0);
    const Quad<Real> normal = gatherQuad(modules, module, 0);
    const Quad<Real> centre = gatherQuad(modules, module, 1);
    const Real x = hit.x - centre.a;
    const Real y = hit.y - centre.b;
    const Real z = hit.z - centre.c;
    const auto onIt = abs(dot(x, normal.a, y, normal.b, z, normal.c)) < offPlane &&
                      dot(x, x, y, y, z, z) < square(centre.d + offPlane);
    return select(exists && onIt, module, -1);
  }

  /// `module` is -1 for the layer's own cylinder or disc.
  template <class Int>
  BT_KERNEL auto surfaceOf(Int layer, Int module) const {
    auto surface = gatherSurface(layers, layer);
    if (!modules.empty() && any(module >= 0)) {
      const auto normal = gatherQuad(modules, max(module, 0), 0);
      surface.planar = module >= 0;
      surface.tilted = surface.planar && normal.d > 0.0F;
      surface.normalX = normal.a;
      surface.normalY = normal.b;
      surface.normalZ = normal.c;
    }
    return surface;
  }
};

}  // namespace bt::detail

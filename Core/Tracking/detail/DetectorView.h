#pragma once

// A detector as kernels read it. DetectorTables makes these views.

#include "Core/Field/FieldView.h"
#include "Core/Tracking/Detector.h"
#include "Core/Tracking/detail/Records.h"

namespace bt::detail {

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

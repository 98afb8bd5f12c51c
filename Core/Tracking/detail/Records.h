#pragma once

// Layers, modules and hits as kernels fetch them: records of whole quads, since lanes visit them at random.

#include "Core/Compute/Matrix.h"
#include "Core/Tracking/HitRecord.h"

namespace bt::detail {

/// q is the coordinate along a layer: z in a barrel and r in an endcap.
struct alignas(16) LayerRecord {
  float barrel, radiationLengths, xi;
  float strips;  ///< 1 if a hit says only which long strip was crossed
  float position, halfThickness, qMin, qMax;
  float varianceRPhi, varianceQ, normalMargin, inverseLength;
  float gapMin, gapMax;
  int firstDeadRegion, deadRegions;
  int firstModule, modules;
  int pixel, measuresCharge;
};

struct alignas(16) ModuleRecord {
  float normal[3];
  float tilted;  ///< 1 if it neither runs along z in a barrel nor faces z in an endcap
  float centre[3];
  float reach;  ///< from the centre to a corner
};

/// What a track crosses: a module's plane, or else the layer's cylinder or disc.
template <class Real>
struct Surface {
  MaskOf<Real> barrel;
  Real radiationLengths, xi;  ///< the layer's own, at normal incidence
  /// A layer's material is crossed once, at the first of its hits along the flight. This marks the others.
  MaskOf<Real> bare{false};
  MaskOf<Real> planar{false}, tilted{false};
  Real normalX{0}, normalY{0}, normalZ{0};  ///< where it is planar
};

template <class Int>
BT_KERNEL auto gatherSurface(Span<const LayerRecord> layers, Int layer) {
  const auto quad = gatherQuad(layers, layer, 0);
  return Surface<LaneLike<float, Int>>{quad.a > 0.0F, quad.b, quad.c};
}

template <class Real>
struct LayerShape {
  Real position, halfThickness, qMin, qMax;
  Real varianceRPhi, varianceQ;
  Real normalMargin;  ///< how far from the middle a hit may be measured
  Real inverseLength;
};

template <class Int>
BT_KERNEL auto gatherShape(Span<const LayerRecord> layers, Int layer) {
  const auto box = gatherQuad(layers, layer, 1);
  const auto errors = gatherQuad(layers, layer, 2);
  return LayerShape<LaneLike<float, Int>>{box.a, box.b, box.c, box.d, errors.a, errors.b, errors.c, errors.d};
}

/// A HitRecord in lanes.
template <class Real>
struct Hit {
  Real x, y, z;
  IntOf<Real> layer;
  SymMatrix<Real, 3> covariance;
  IntOf<Real> row;
  IntOf<Real> module{-1};
  IntOf<Real> cluster{0};
};

template <class Int>
BT_KERNEL auto gatherHit(Span<const HitRecord> records, Int index) {
  const auto first = gatherQuad(records, index, 0);
  const auto second = gatherQuad(records, index, 1);
  const auto third = gatherQuad(records, index, 2);
  const Int halves = bitCast<int>(first.d);
  return Hit<LaneLike<float, Int>>{first.a,
                                   first.b,
                                   first.c,
                                   halves & 0xFFFF,
                                   {{second.a, second.b, second.c, second.d, third.a, third.b}},
                                   bitCast<int>(third.c),
                                   bitCast<int>(third.d),
                                   halves >> 16 & 0xFFFF};
}

template <class Real>
BT_KERNEL void scatterHit(Span<HitRecord> records, IntOf<Real> index, const Hit<Real>& hit) {
  const auto& errors = hit.covariance.elements;
  const Real halves = bitCast<float>(hit.layer | hit.cluster << 16);
  scatterQuad(records, index, 0, Quad<Real>{hit.x, hit.y, hit.z, halves});
  scatterQuad(records, index, 1, Quad<Real>{errors[0], errors[1], errors[2], errors[3]});
  scatterQuad(records, index, 2,
              Quad<Real>{errors[4], errors[5], bitCast<float>(hit.row), bitCast<float>(hit.module)});
}

}  // namespace bt::detail

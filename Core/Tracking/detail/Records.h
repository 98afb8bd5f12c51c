#pragma once

// Layers and hits as kernels fetch them: records of whole quads, since lanes visit them at random.

#include "Core/Compute/Matrix.h"

namespace bt::detail {

/// q is the coordinate along a layer: z in a barrel and r in an endcap.
struct alignas(16) LayerRecord {
  float barrel, radiationLengths, xi, unused;
  float position, halfThickness, qMin, qMax;
  float varianceRPhi, varianceQ, normalMargin, inverseLength;
  float minPhi, maxPhi, minQ, maxQ;
};

template <class Real>
struct LayerMaterial {
  MaskOf<Real> barrel;
  Real radiationLengths, xi;
};

template <class Int>
BT_KERNEL auto gatherMaterial(Span<const LayerRecord> layers, Int layer) {
  const auto quad = gatherQuad(layers, layer, 0);
  return LayerMaterial<LaneLike<float, Int>>{quad.a > 0.0F, quad.b, quad.c};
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

struct alignas(16) HitRecord {
  float x, y, z;
  int layer;
  float covariance[6];
  int row;  ///< in the batch's Hits
  int unused;
};

template <class Real>
struct Hit {
  Real x, y, z;
  IntOf<Real> layer;
  SymMatrix<Real, 3> covariance;
  IntOf<Real> row;
};

template <class Int>
BT_KERNEL auto gatherHit(Span<const HitRecord> records, Int index) {
  const auto first = gatherQuad(records, index, 0);
  const auto second = gatherQuad(records, index, 1);
  const auto third = gatherQuad(records, index, 2);
  return Hit<LaneLike<float, Int>>{first.a,
                                   first.b,
                                   first.c,
                                   bitCast<int>(first.d),
                                   {{second.a, second.b, second.c, second.d, third.a, third.b}},
                                   bitCast<int>(third.c)};
}

template <class Real>
BT_KERNEL void scatterHit(Span<HitRecord> records, IntOf<Real> index, const Hit<Real>& hit) {
  const auto& errors = hit.covariance.elements;
  scatterQuad(records, index, 0, Quad<Real>{hit.x, hit.y, hit.z, bitCast<float>(hit.layer)});
  scatterQuad(records, index, 1, Quad<Real>{errors[0], errors[1], errors[2], errors[3]});
  scatterQuad(records, index, 2, Quad<Real>{errors[4], errors[5], bitCast<float>(hit.row), Real{0}});
}

}  // namespace bt::detail

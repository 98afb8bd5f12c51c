#pragma once

// A track's way from the beam line through the layers, as one helix. That is good to some millimetres.

#include <cstdint>

#include "Core/Compute/Queue.h"
#include "Core/Data/BeamSpot.h"
#include "Core/Tracking/detail/Kalman.h"

namespace bt::detail::selection {

template <class Real>
struct BeamLine {
  Real x{0}, y{0}, z{0}, dxdz{0}, dydz{0};

  BT_KERNEL Real xAt(Real where) const { return fma(dxdz, where - z, x); }
  BT_KERNEL Real yAt(Real where) const { return fma(dydz, where - z, y); }
};

/// The columns of BeamSpot; empty without one.
struct BeamView {
  Span<const float> x, y, z, dxdz, dydz, sigmaX, sigmaY;

  static BeamView of(Queue& queue, const BeamSpot* beam, int events);

  template <class Int>
  BT_KERNEL auto lineOf(Int event) const {
    using Line = BeamLine<LaneLike<float, Int>>;
    if (x.empty()) {
      return Line{};
    }
    return Line{gather(x, event), gather(y, event), gather(z, event), gather(dxdz, event),
                gather(dydz, event)};
  }
};

/// To where the track is nearest to the beam in the transverse plane.
template <class Real>
BT_KERNEL Step<Real> stepToPerigee(const HelixPoint<Real>& point, const BeamLine<Real>& beam,
                                   const FieldView& field) {
  const Real z = fma(point.cotTheta, point.along(beam.x - point.x, beam.y - point.y), point.z);
  Step<Real> step = stepTowards(point, beam.xAt(z), beam.yAt(z), z, field);
  step.path = pathToNearest(point, step.bending * point.qOverPt, beam.xAt(z), beam.yAt(z));
  return step;
}

class LayerSet {
public:
  BT_KERNEL bool has(int layer) const { return (words_[layer / 64] >> (layer % 64) & 1U) != 0; }
  BT_KERNEL void add(int layer) { words_[layer / 64] |= std::uint64_t{1} << (layer % 64); }

private:
  std::uint64_t words_[maxLayers / 64]{};
};

/// Where a track goes through the middle of a layer.
struct alignas(16) LayerPoint {
  float x, y, z;
  int layer;
};

class Course {
public:
  BT_KERNEL Course(const HelixPoint<float>& point, const BeamLine<float>& beam, const DetectorView& detector)
      : layers_{detector.layers}, perigee_{point} {
    const Step<float> step = stepToPerigee(point, beam, detector.field);
    advance(perigee_, step.bending, step.path);
    bending_ = step.bending;
  }

  BT_KERNEL const HelixPoint<float>& perigee() const { return perigee_; }

  /// Calls visit(crossing, path) for each layer outside `known` that the first half turn goes through.
  template <class Visit>
  BT_KERNEL void forEachCrossing(const LayerSet& known, Visit visit) const {
    const float curvature = bending_ * perigee_.qOverPt;
    const float start = sqrt(perigee_.radiusSquared());
    const float pathPerZ = 1 / perigee_.cotTheta;
    for (int index = 0; index < layers_.size(); ++index) {
      const LayerRecord& layer = layers_[index];
      const bool barrel = layer.barrel > 0;
      // No path is shorter than the gain in radius, which rules most layers out.
      float path = barrel ? layer.position - start : (layer.position - perigee_.z) * pathPerZ;
      const float z = fma(perigee_.cotTheta, path, perigee_.z);
      const bool passed = perigee_.cotTheta > 0 ? z > layer.qMax : z < layer.qMin;
      if (!(path > 0) || (barrel ? passed : start + path < layer.qMin) || known.has(index)) {
        continue;
      }
      path = barrel ? pathToCylinder(perigee_, curvature, layer.position) : path;
      if (!(abs(curvature * path) < largestTurn)) {
        continue;
      }
      HelixPoint<float> point = perigee_;
      advance(point, bending_, path);
      const float q = barrel ? point.z : sqrt(point.radiusSquared());
      if (q > layer.qMin && q < layer.qMax && (q <= layer.gapMin || q >= layer.gapMax)) {
        visit(LayerPoint{point.x, point.y, point.z, index}, path);
      }
    }
  }

  /// Goes by the coordinate that the hit's layer fixes, since a strip is long in the other.
  BT_KERNEL bool comesBefore(const LayerPoint& crossing, const LayerPoint& hit) const {
    if (layers_[hit.layer].barrel > 0) {
      return dot(crossing.x, crossing.x, crossing.y, crossing.y) < dot(hit.x, hit.x, hit.y, hit.y);
    }
    return (hit.z - crossing.z) * perigee_.cotTheta > 0;
  }

private:
  Span<const LayerRecord> layers_;
  HelixPoint<float> perigee_;
  float bending_;
};

}  // namespace bt::detail::selection

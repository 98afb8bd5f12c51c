#pragma once

// The state that a fit starts from.

#include "Core/TrackSelection/detail/ListKernels.h"
#include "Core/Tracking/detail/DetectorView.h"

namespace bt::detail::selection {

struct Start {
  HelixPoint<float> point;
  float variances[5];

  BT_KERNEL static Start of(const FitColumns<const float>& fit, int track) {
    Start start{fit.pointAt(track), {}};
    for (int i = 0; i < 5; ++i) {
      start.variances[i] = fit.variance(i)[track];
    }
    return start;
  }

  /// At `first`, on the helix through three hits.
  BT_KERNEL static Start through(const HitRecord& first, const HitRecord& middle, const HitRecord& last,
                                 const FieldView& field) {
    const float inner = atan2(middle.y - first.y, middle.x - first.x);
    const float outer = atan2(last.y - middle.y, last.x - middle.x);
    const float chord = sqrt(square(last.x - first.x) + square(last.y - first.y));
    // The two short chords differ in direction by half of the whole turn.
    const float halfTurn = wrapAngle(outer - inner);
    const float sine = sin(halfTurn);
    const float path = abs(halfTurn) > 1e-6F ? chord * halfTurn / sine : chord;
    const float bending = bendingIn(field.at(dot(middle.x, middle.x, middle.y, middle.y), middle.z));
    const float qOverPt = bending != 0 ? 2 * sine / (chord * bending) : 1;
    const float cotTheta = (last.z - first.z) / path;
    const SinCos<float> direction = sinCos(atan2(last.y - first.y, last.x - first.x) - halfTurn);
    return {{first.x, first.y, first.z, direction.cos, direction.sin, cotTheta, qOverPt},
            {0.01F, lengthSquaredOf(first), 1e-6F,
             lengthSquaredOf(last) * fma(cotTheta, cotTheta, 1.0F) / square(path),
             square(0.03F * qOverPt) + 1e-4F}};
  }

  BT_KERNEL static float lengthSquaredOf(const HitRecord& hit) {
    return hit.covariance[0] + hit.covariance[2] + hit.covariance[5];
  }

  /// From the hits alone: from those that are nearly points, if there are three such layers.
  BT_KERNEL static Start from(Span<const HitRecord> hits, Span<const int> repeatsLayer,
                              const FieldView& field) {
    constexpr float pointLike = 4;  // mm^2
    int layers = 0;
    int points = 0;
    for (int k = 0; k < hits.size(); ++k) {
      layers += 1 - repeatsLayer[k];
      points += repeatsLayer[k] == 0 && lengthSquaredOf(hits[k]) < pointLike ? 1 : 0;
    }
    const int count = points >= 3 ? points : layers;
    int chosen[3]{};
    for (int k = 0, seen = 0; k < hits.size(); ++k) {
      if (repeatsLayer[k] == 0 && (points < 3 || lengthSquaredOf(hits[k]) < pointLike)) {
        chosen[0] = seen == 0 ? k : chosen[0];
        chosen[1] = seen == count / 2 ? k : chosen[1];
        chosen[2] = k;
        ++seen;
      }
    }
    return through(hits[chosen[0]], hits[chosen[1]], hits[chosen[2]], field);
  }

  BT_KERNEL void store(const FitColumns<float>& fit, int track) const {
    fit.x[track] = point.x;
    fit.y[track] = point.y;
    fit.z[track] = point.z;
    fit.phi[track] = atan2(point.sinPhi, point.cosPhi);
    fit.cotTheta[track] = point.cotTheta;
    fit.qOverPt[track] = point.qOverPt;
    for (int i = 0; i < 5; ++i) {
      fit.variance(i)[track] = variances[i];
    }
  }
};

}  // namespace bt::detail::selection

#pragma once

// What is constant in the transport, as kernels see it.

#include "Core/Field/FieldView.h"
#include "Core/Transport/detail/Track.h"

namespace bt::transport {

/// What the transport knows of a geometry's VolumeRecord.
struct VolumeFacts {
  int couple;  ///< a vacuum outside the chosen regions
  /// The row of majorants for the couples of this volume and all within it, if it is the outermost in which
  /// all are transported and there is more than one cell; else -1. Photons ignore the boundaries inside.
  int envelope;
  int materialTally;  ///< where a deposit is summed; with the escaped energy outside the chosen regions
  int firstLayerTally, layers;  ///< no layers unless it is in a group
  int grid;                     ///< -1 unless it is sensitive
  bool transported;
};

struct GridRecord {
  Vector binsPerUnit;
  bool divided, cylindrical;
};

struct FieldRecord {
  Vector uniform;
  detail::FieldView varying;
  bool present, varies;

  BT_KERNEL Vector at(const Vector& point) const {
    if (!varies) {
      return uniform;
    }
    const float x = static_cast<float>(point.x) - varying.axisX;
    const float y = static_cast<float>(point.y) - varying.axisY;
    const float radiusSquared = fma(x, x, y * y);
    const detail::FieldValue<float> value = varying.vectorAt(radiusSquared, static_cast<float>(point.z));
    const float perRadius = radiusSquared > 0 ? value.r / sqrt(radiusSquared) : 0.0F;
    return uniform + Vector{perRadius * x, perRadius * y, value.z};
  }
};

struct World {
  geo::GeometryView geometry;
  em::EmView physics;
  Span<const VolumeFacts> volumes;
  FieldRecord field;
  int couples;  ///< the first rows of majorants are those of single couples
  float looperAngle;
  int maxSteps;

  BT_KERNEL const VolumeFacts& factsOf(const Location& location) const { return volumes[location.volume]; }

  BT_KERNEL int envelopeAt(const Location& location, int level) const {
    return volumes[geometry.placements[location.path[level]].volume].envelope;
  }

  /// The level in the cell's path of the envelope around it, or -1.
  BT_KERNEL int envelopeLevel(const Location& location) const {
    for (int level = 0; level < location.depth; ++level) {
      if (envelopeAt(location, level) >= 0) {
        return level;
      }
    }
    return -1;
  }

  /// Prepares a photon for a step that ignores boundaries, if its cell allows one.
  BT_KERNEL void aimPhoton(Track& track, const Location& location) const {
    const int level = envelopeLevel(location);
    track.state = 4 * (level >= 0 ? envelopeAt(location, level) : track.couple) + Kind::photon;
  }

  /// Prepares a new track, whose couple is set, for its first step. A lepton's `clear` is left to the caller.
  BT_KERNEL void begin(Track& track, const Location& location, int kind) const {
    track.stepLimit = 0;
    track.shortestStep = 0;
    track.steps = 0;
    track.idleAngle = 0;
    if (kind == Kind::photon) {
      track.clear = 0;
      aimPhoton(track, location);
    } else {
      track.state = 4 * track.couple + kind;
    }
  }
};

}  // namespace bt::transport

#pragma once

// What is constant in the transport, as kernels see it.

#include "Core/Field/FieldView.h"
#include "Core/Transport/detail/Cell.h"
#include "Core/Transport/detail/NuclearView.h"

namespace bt::transport {

/// All 0 for a volume that is not divided.
struct alignas(16) GridRecord {
  Vector binsPerUnit;
  bool divided, cylindrical;
};

struct FieldRecord {
  Vector uniform;
  detail::FieldView varying;
  bool present, varies;

  /// For floats or doubles. The varying part is found in floats.
  template <class Real>
  BT_KERNEL ThreeVector<Real> at(const ThreeVector<Real>& point) const {
    using T = ElementOf<Real>;
    using Float = LaneLike<float, Real>;
    const ThreeVector<Real> constant{static_cast<T>(uniform.x), static_cast<T>(uniform.y),
                                     static_cast<T>(uniform.z)};
    if (!varies) {
      return constant;
    }
    const auto [x, y, z] = narrowed(point) - ThreeVector<Float>{varying.axisX, varying.axisY, 0.0F};
    const Float radiusSquared = fma(x, x, y * y);
    const detail::FieldValue<Float> value = varying.vectorAt(radiusSquared, z);
    const Float perRadius = select(radiusSquared > 0.0F, value.r / sqrt(radiusSquared), 0.0F);
    return constant + ThreeVector<Real>{perRadius * x, perRadius * y, value.z};
  }

private:
  template <class Real>
  BT_KERNEL static auto narrowed(const ThreeVector<Real>& point) {
    if constexpr (std::is_same_v<ElementOf<Real>, float>) {
      return point;
    } else {
      return convertEach<float>(point);
    }
  }
};

struct World {
  geo::GeometryView geometry;
  em::EmView physics;
  NuclearView nuclear;
  Span<const VolumeFacts> volumes;
  /// Every cell of the geometry by its number, or, if there are too many, the cell of each slot.
  Span<const Cell> cells;
  Span<const Location> locations;
  Span<const int> guideBins;
  FieldRecord field;
  int couples;  ///< the first rows of majorants are those of single couples
  float looperAngle;
  int maxSteps;

  BT_KERNEL const Cell& cellOf(const Track& track) const { return cells[track.cell]; }
  BT_KERNEL const Location& locationOf(const Track& track) const { return locations[track.cell]; }

  /// A little less than the navigator's, so that it holds as a float.
  BT_KERNEL float safetyOf(const Track& track, double limit = geo::infinite) const {
    return static_cast<float>(0.999999 * geo::safety(geometry, locationOf(track), track.position, limit));
  }
};

}  // namespace bt::transport

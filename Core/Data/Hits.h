#pragma once

#include "Core/Data/Product.h"

namespace bt {

/// Measured points in a tracker, in global coordinates. They hold no truth.
struct Hits final : Product {
  static constexpr const char* typeName = "Hits";
  static constexpr int version = 1;

  Column<int> layer;
  Column<float> x, y, z;
  /// xx, xy, yy, xz, yz, zz in mm^2. It may have rank 2, with no width across the sensor.
  std::array<Column<float>, 6> covariance;
  Column<int> module;             ///< index within the layer; 0 if unknown
  Column<std::uint32_t> cluster;  ///< bits 0-7 charge code, 8-15 rows - 1, 16-23 columns - 1; 0 if unknown
  Column<std::uint64_t> mask;     ///< bit a bars the hit from tracking algorithm a

protected:
  void describe(Layout& layout) override;
};

/// The hits that earlier iterations have taken: one row for each row of Hits.
struct HitMask final : Product {
  static constexpr const char* typeName = "HitMask";
  static constexpr int version = 1;

  Column<int> used;  ///< 0 for a hit that is free

protected:
  void describe(Layout& layout) override { layout.column("used", used); }
};

/// What really happened at each hit: one row for each row of Hits.
struct HitTruth final : Product {
  static constexpr const char* typeName = "HitTruth";
  static constexpr int version = 1;

  Column<int> particle;      ///< row of Particles within the event; -1 for noise
  Column<int> order;         ///< rises along the particle's path
  Column<float> x, y, z;     ///< the true crossing point
  Column<float> px, py, pz;  ///< the momentum on arrival; zero if it and the point are unknown

protected:
  void describe(Layout& layout) override;
};

}  // namespace bt

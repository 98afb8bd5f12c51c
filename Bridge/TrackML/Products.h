#pragma once

#include "Core/Data/Product.h"

namespace bt::trackml {

/// What the files call each hit: one row for each row of Hits.
struct HitIds final : Product {
  static constexpr const char* typeName = "TrackMlHitIds";
  static constexpr int version = 1;

  Column<std::uint64_t> id;

protected:
  void describe(Layout& layout) override { layout.column("id", id); }
};

/// The truth that the challenge's score needs: one row for each row of Hits.
struct HitWeights final : Product {
  static constexpr const char* typeName = "TrackMlHitWeights";
  static constexpr int version = 1;

  Column<std::uint64_t> particleId;  ///< 0 for noise
  Column<double> weight;

protected:
  void describe(Layout& layout) override {
    layout.column("particle_id", particleId);
    layout.column("weight", weight);
  }
};

}  // namespace bt::trackml

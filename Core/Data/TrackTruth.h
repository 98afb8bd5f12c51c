#pragma once

#include "Core/Data/Product.h"

namespace bt {

/// Whose each track is: one row for each row of Tracks.
struct TrackTruth final : Product {
  static constexpr const char* typeName = "TrackTruth";
  static constexpr int version = 1;

  Column<int> particle;  ///< row of Particles within the event; -1 for a fake

protected:
  void describe(Layout& layout) override { layout.column("particle", particle); }
};

}  // namespace bt

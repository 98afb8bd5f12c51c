#pragma once

#include <array>
#include <cstdint>

#include "Core/Data/Product.h"

namespace bt {

/// What a selection sees of a track; docs/selection.md defines each.
struct TrackFeature {
  enum : std::uint8_t {
    pt,
    absEta,
    hits,
    layers,
    pixelLayers,
    holes,
    missedInside,
    missedBetween,
    missedOutside,
    chi2PerDof,
    chi2Excess,
    absD0,
    absZ0,
    d0Significance,
    d0Error,
    z0Error,
    relativePtError,
    firstRadius,
    count
  };
};

inline constexpr std::array<const char*, TrackFeature::count> trackFeatureNames{"pt",
                                                                                "abs_eta",
                                                                                "hits",
                                                                                "layers",
                                                                                "pixel_layers",
                                                                                "holes",
                                                                                "missed_inside",
                                                                                "missed_between",
                                                                                "missed_outside",
                                                                                "chi2_per_dof",
                                                                                "chi2_excess",
                                                                                "abs_d0",
                                                                                "abs_z0",
                                                                                "d0_significance",
                                                                                "d0_error",
                                                                                "z0_error",
                                                                                "relative_pt_error",
                                                                                "first_radius"};

/// One row for each track that a selection has judged.
struct TrackFeatures final : Product {
  static constexpr const char* typeName = "TrackFeatures";
  static constexpr int version = 1;

  std::array<Column<float>, TrackFeature::count> values;
  Column<float> score;  ///< the model's, or without one the track's own

protected:
  void describe(Layout& layout) override {
    for (int feature = 0; feature < TrackFeature::count; ++feature) {
      layout.column(trackFeatureNames[feature], values[feature]);
    }
    layout.column("score", score);
  }
};

}  // namespace bt

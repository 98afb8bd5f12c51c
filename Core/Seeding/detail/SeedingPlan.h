#pragma once

#include "Core/Compute/Column.h"
#include "Core/Seeding/SeedingConfig.h"
#include "Core/Seeding/detail/Records.h"

namespace bt::detail {

/// Each station's material is tabulated in so many bins of its range in eta.
inline constexpr int scatteringBins = 32;

/// A detector and a configuration, as the seeding kernels read them.
class SeedingPlan {
public:
  SeedingPlan(const Detector& detector, const SeedingConfig& settings);

  SeedingConfig config;
  SeedCuts cuts{};
  Column<int> stationOfLayer;  ///< -1 for a layer that is not used
  Column<StationRecord> stations;
  Column<float> scattering;
  Column<NodeRecord> nodes;
  int mostPartners = 0;  ///< children of any root
  int mostPoints = 0;    ///< in any combination
};

}  // namespace bt::detail

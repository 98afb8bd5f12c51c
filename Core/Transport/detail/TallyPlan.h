#pragma once

#include "Core/Geometry/Geometry.h"
#include "Core/Transport/TransportConfig.h"
#include "Core/Transport/detail/Tallies.h"

namespace bt::transport {

/// What each of an event's sums means, and how sensitive volumes are divided.
struct TallyPlan {
  std::vector<std::string> materialNames, groupNames;
  std::vector<int> firstLayerTally;  ///< for each group, and one more where the last ends
  int firstProfileTally = 0;
  int size = 0;
  std::vector<GridRecord> grids;
};

/// Also tells each volume where it books its deposits.
TallyPlan planTallies(const geo::Geometry& geometry, const TransportConfig& config,
                      std::vector<VolumeFacts>& facts);

}  // namespace bt::transport

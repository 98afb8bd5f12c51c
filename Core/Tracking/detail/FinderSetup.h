#pragma once

#include "Core/Tracking/StandardFunctions.h"
#include "Core/Tracking/detail/DetectorTables.h"

namespace bt::detail {

/// An iteration with its names resolved and its plans as tables.
struct FinderSetup {
  FinderSetup(const Detector& detector, const IterationConfig& config, const Catalogs& catalogs);

  int regions() const { return static_cast<int>(plans.size()); }

  IterationConfig iteration;
  DetectorTables tables;
  Selection cleanSeeds, filterBeforeFit, filterAfterFit, removeDuplicates;  ///< each may be empty
  SeedPartitioner partitioner;
  std::vector<TrackScorer> scorers;  ///< by region
  std::vector<Column<int>> plans;
  int longestPlan = 0;
  /// By region and then by a seed's last layer: the position in the plan where its search starts.
  Column<int> stepAfterLayer;
};

}  // namespace bt::detail

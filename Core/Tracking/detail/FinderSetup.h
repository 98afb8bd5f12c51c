#pragma once

#include "Core/Tracking/StandardFunctions.h"
#include "Core/Tracking/detail/DetectorTables.h"
#include "Core/Tracking/detail/Window.h"

namespace bt::detail {

/// What differs between the forward search and the backward one.
struct DirectionSetup {
  SearchLimits limits;
  SearchFeatures features;
  Column<WindowRecord> windows;
};

/// The scorer for each step. One that is empty leaves the scores as they are.
struct RegionScorers {
  TrackScorer search, pick, postFit, duplicates;
  std::string name;  ///< of the first, from which the others follow
};

/// An iteration with its names resolved and its plans as tables.
struct FinderSetup {
  FinderSetup(const Detector& geometry, const IterationConfig& config, const Catalogs& catalogs);

  int regions() const { return static_cast<int>(scorers.size()); }
  int planBegin(int region) const { return planOffsets.host()[region]; }
  int planLength(int region) const { return planBegin(region + 1) - planBegin(region); }

  IterationConfig iteration;
  Detector detector;
  DetectorTables tables;
  Column<LayerTraits> traits;
  DirectionSetup forward, backward;
  SeedCleaner seedCleaner;  ///< like the next three, it may be empty
  TrackFilter filterBeforeFit, filterAfterFit;
  DuplicateCleaner duplicateCleaner;
  SeedPartitioner partitioner;
  std::vector<RegionScorers> scorers;
  Column<int> plans, planOffsets;  ///< the layers of all regions, end to end
  int mostStopsAdded = 0;          ///< to a seed, by both searches
  bool withStops = false;          ///< see TrackView
  /// By region and then by a seed's last layer: the position in `plans` where its search starts.
  Column<int> stepAfterLayer;
};

}  // namespace bt::detail

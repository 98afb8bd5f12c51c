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
};

/// An iteration with its names resolved and its plans as tables.
struct FinderSetup {
  FinderSetup(const Detector& geometry, const IterationConfig& config, const Catalogs& catalogs);

  int regions() const { return static_cast<int>(plans.size()); }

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
  std::vector<Column<int>> plans;
  Column<int> planLengths;
  int mostStopsAdded = 0;  ///< to a seed, by both searches
  bool withStops = false;  ///< see TrackView
  /// By region and then by a seed's last layer: the position in the plan where its search starts.
  Column<int> stepAfterLayer;
};

}  // namespace bt::detail

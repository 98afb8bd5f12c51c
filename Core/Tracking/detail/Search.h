#pragma once

#include "Core/Tracking/detail/HitKernels.h"
#include "Core/Tracking/detail/RouteKernels.h"

namespace bt::detail {

/// What the search of regions with one scorer reads and writes, in one direction.
struct SearchInputs {
  const IterationConfig* iteration;
  const TrackScorer* scorer;
  const TrackScorer* pickScorer;  ///< for the choice among a seed's finished candidates; may be empty
  const TrackFilter* filter;      ///< of the tracks that come of this search
  TrackColumns context;           ///< for the filter
  SearchLimits limits;
  SearchFeatures features;
  DetectorView detector;
  Span<const WindowRecord> windows;
  HitIndexView index;
  RouteView plan;  ///< each row's range of the plans; the search overwrites it
  PlanRange range;
  TrackView starts;
  Span<const int> source;  ///< see StartView
  TrackView tracks;
  /// For a backward search, by row: how many stops it puts before the track's. Empty for a forward one.
  Span<int> newStops;
  Span<int> cappedCount, crowdedCount;
};

/// How many seeds to search at a time: what fits a core's cache, or fills a GPU.
int seedsPerPiece(const Device& device, const SearchLimits& limits, const PlanRange& range);

/// Follows `count` rows of the track table through the plan, and fills or lengthens them.
void searchPiece(Queue& queue, const SearchInputs& inputs, int firstTrack, int count);

}  // namespace bt::detail

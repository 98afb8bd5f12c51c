#pragma once

#include "Core/Tracking/detail/SearchKernels.h"

namespace bt::detail {

/// What the search of one region reads and writes.
struct SearchInputs {
  const IterationConfig* iteration;
  const TrackScorer* scorer;
  Span<const int> plan;
  DetectorView detector;
  Span<const WindowRecord> windows;
  HitIndexView index;
  TrackView seeds;
  SeedPlacesView places;
  TrackView tracks;
  Span<int> cappedCount;
};

/// How many seeds to search at a time: what fits a core's cache, or fills a GPU.
int seedsPerPiece(const Device& device, const SearchLimits& limits);

/// Follows the seeds of `count` rows of the track table through the plan, and fills those rows.
void searchPiece(Queue& queue, const SearchInputs& inputs, int firstTrack, int count);

}  // namespace bt::detail

#pragma once

#include <span>

#include "Core/Compute/Queue.h"
#include "Core/Data/Hits.h"
#include "Core/Data/Tracks.h"
#include "Core/TrackSelection/detail/ListKernels.h"

namespace bt::detail::selection {

/// Owns what a ListView shows.
class LinkedLists {
public:
  /// Throws InputError if a track names a hit that its event lacks.
  LinkedLists(Queue& queue, const HitLists& lists, const Hits& hits);

  ListView view() const { return {offsets_, rows_, event_}; }

private:
  Span<const int> offsets_;
  Buffer<int> rows_, event_;
};

TrackReader readerOf(Queue& queue, const Tracks& tracks);
/// Replaces those columns of `tracks` by undefined ones.
FitColumns<float> resetFitColumns(Queue& queue, Tracks& tracks, int rows);

/// The tracks with 1 in `keep`, without the entries that have 1 in `rejected`, which may be empty.
/// `offsets` are those of the events.
Tracks keepTracks(Queue& queue, const TrackReader& from, const Column<int>& offsets, Span<const int> keep,
                  Span<const int> rejected = {});

/// Each event gets its tracks from all parts, in their order.
Tracks joinTracks(Queue& queue, std::span<const Tracks* const> parts, int events);

}  // namespace bt::detail::selection

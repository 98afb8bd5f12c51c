#pragma once

// Between products and track tables.

#include "Core/Data/Hits.h"
#include "Core/Data/Tracks.h"
#include "Core/Tracking/detail/HitIndex.h"
#include "Core/Tracking/detail/SeedKernels.h"

namespace bt::detail {

/// One row for each list, without a state. Lists with fewer or more hits, or with unknown ones, are not kept.
TrackTable linkHitLists(Queue& queue, const HitLists& lists, const Hits& hits, const HitIndex& index,
                        int fewest, int most);

SeedColumns<const float> columnsOf(Queue& queue, const Seeds& seeds);

/// The kept rows of a table, to be written in the order of the input rows that they came from.
struct TableOutput {
  const TrackTable& table;
  const HitLists& input;
  Span<const int> rowOfInput;  ///< empty if the order is the same
  const Hits& hits;
  const HitIndex& index;
  int algorithm = 0;
};

Tracks writeTracks(Queue& queue, const TableOutput& from);
Seeds writeSeeds(Queue& queue, const TableOutput& from);

}  // namespace bt::detail

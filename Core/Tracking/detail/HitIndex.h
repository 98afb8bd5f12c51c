#pragma once

#include "Core/Compute/Queue.h"
#include "Core/Data/Hits.h"
#include "Core/Tracking/detail/DetectorTables.h"
#include "Core/Tracking/detail/HitKernels.h"

namespace bt::detail {

/// The hits of a batch as records: in their own order, or sorted into cells for searching.
struct HitIndex {
  Buffer<HitRecord> records;
  Buffer<int> places;  ///< each hit's record; empty if the order is kept
  Buffer<int> cellOffsets;
  Buffer<GridRecord> grids;
  Buffer<CoarsestRecord> coarsest;
  Buffer<int> outsideCount;  ///< of hits that lie outside their layer's bounds

  /// The offset of the last cell, which holds the masked and unusable hits; empty without cells.
  Span<const int> firstUnsearched() const {
    return cellOffsets.size() == 0 ? Span<const int>{} : cellOffsets.span().slice(cellOffsets.size() - 2, 1);
  }
  HitIndexView view(Span<const int> users) const { return {records, cellOffsets, grids, users, coarsest}; }
};

HitIndex packHits(Queue& queue, const Hits& hits, const DetectorView& detector);

/// Hits that are masked, for the algorithm or by `mask` if there is one, or unusable, are in no cell. The
/// latter are counted.
HitIndex indexHits(Queue& queue, const Hits& hits, const DetectorTables& tables, int algorithm,
                   const HitMask* mask, Span<int> invalidCount);

}  // namespace bt::detail

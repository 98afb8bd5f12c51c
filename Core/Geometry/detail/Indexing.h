#pragma once

// Builds what BvhSearch.h and Daughters.h search.

#include "Core/Geometry/detail/Arrays.h"
#include "Core/Geometry/detail/Extent.h"

namespace bt::geo::detail {

/// A hierarchy over the items from `firstItem` on, of which there is at least one. Its root comes first.
Range addBvh(std::vector<BvhNode>& nodes, const std::vector<Bounds>& bounds, int firstItem);

/// For the placements from `firstPlacement` on, with their extents in the mother's frame.
DaughterIndex addDaughterIndex(Arrays& arrays, const std::vector<Extent>& extents, int firstPlacement);

}  // namespace bt::geo::detail

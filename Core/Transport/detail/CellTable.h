#pragma once

#include <vector>

#include "Core/Geometry/Geometry.h"
#include "Core/Transport/detail/Cell.h"

namespace bt::transport {

/// The unfolded geometry, by the cells' numbers.
struct CellTable {
  std::vector<Cell> cells;
  std::vector<Location> locations;
  std::vector<int> guideBins{-1};
};

/// Each stack of layers gets a guide to the plain cells within it.
CellTable tabulateCells(const geo::Geometry& geometry, const std::vector<VolumeFacts>& facts, int layerLevel);

}  // namespace bt::transport

#pragma once

#include "Core/Geometry/Description.h"
#include "Core/Geometry/detail/Arrays.h"

namespace bt::geo::detail {

/// What only the host needs of a built tree.
struct TreeFacts {
  std::vector<Material> materials;
  std::vector<Region> regions;
  std::vector<std::string> names;
  std::vector<int> nameOfPlacement;
  std::int64_t cellCount = 0;
};

TreeFacts buildTree(const Description& description, const std::vector<std::string>& chosenRegions,
                    Arrays& arrays);

}  // namespace bt::geo::detail

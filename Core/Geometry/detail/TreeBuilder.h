#pragma once

#include "Core/Geometry/Description.h"
#include "Core/Geometry/detail/Arrays.h"

namespace bt::geo::detail {

/// What only the host needs of a built tree.
struct TreeFacts {
  /// Where a placement stands in the description.
  struct Source {
    std::string name;
    int daughter = -1;  ///< among its mother's; -1 for a replica, and for the world
    int assembly = -1;  ///< the source of that mother, if it is not built
  };

  std::vector<Material> materials;
  std::vector<Region> regions;
  std::vector<Source> sources;
  std::vector<int> sourceOfPlacement;
  std::int64_t cellCount = 0;
};

TreeFacts buildTree(const Description& description, const std::vector<std::string>& chosenRegions,
                    Arrays& arrays);

}  // namespace bt::geo::detail

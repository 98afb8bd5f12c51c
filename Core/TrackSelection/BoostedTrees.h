#pragma once

#include <vector>

namespace bt {

/// A split, or a leaf if it has no feature.
struct TreeNode {
  int feature = -1;
  float value = 0;           ///< a leaf's score, or a split's threshold
  int below = 0, above = 0;  ///< later nodes of the tree, for a feature that is <= the threshold, and not
};

/// A score that is `bias` plus one leaf of each tree. A tree starts at its first node.
struct BoostedTrees {
  static constexpr int maxDepth = 8;

  float bias = 0;
  std::vector<std::vector<TreeNode>> trees{};
};

/// Throws InputError, naming the tree and the node, for a model that cannot be used on that many features.
void check(const BoostedTrees& model, int features);

}  // namespace bt

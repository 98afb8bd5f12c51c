#include "Core/TrackSelection/BoostedTrees.h"

#include <algorithm>
#include <cmath>

#include "Core/Base/Error.h"

namespace bt {
namespace {

void checkTree(const std::vector<TreeNode>& nodes, int tree, int features) {
  if (nodes.empty()) {
    throw InputError(concat("tree ", tree, " has no nodes"));
  }
  std::vector<int> depths(nodes.size(), -1);
  depths[0] = 0;
  for (int index = 0; index < std::ssize(nodes); ++index) {
    const TreeNode& node = nodes[index];
    const auto require = [&](bool holds, const std::string& cause) {
      if (!holds) {
        throw InputError(concat("tree ", tree, ", node ", index, ": ", cause));
      }
    };
    require(depths[index] >= 0, "no split leads to it");
    require(depths[index] <= BoostedTrees::maxDepth,
            concat("it lies more than ", BoostedTrees::maxDepth, " splits deep"));
    require(std::isfinite(node.value), "its number is not finite in single precision");
    require(node.feature < features, "there is no such feature");
    if (node.feature >= 0) {
      for (const int child : {node.below, node.above}) {
        require(child > index && child < std::ssize(nodes), "a split must lead to later nodes of its tree");
        depths[child] = std::max(depths[child], depths[index] + 1);
      }
    }
  }
}

}  // namespace

void check(const BoostedTrees& model, int features) {
  if (!std::isfinite(model.bias)) {
    throw InputError("the bias is not finite in single precision");
  }
  for (int tree = 0; tree < std::ssize(model.trees); ++tree) {
    checkTree(model.trees[tree], tree, features);
  }
}

}  // namespace bt

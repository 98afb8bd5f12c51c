#include "Bridge/SelectionJson/ModelJson.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "Bridge/Framework/FormatVersion.h"
#include "Bridge/Framework/JsonNames.h"
#include "Core/Base/Error.h"
#include "Core/TrackSelection/TrackFeatures.h"

namespace bt {
namespace {

constexpr int selectionFormat = 1;

float floatOf(const Json& number) {
  if (std::abs(number.asDouble()) > std::numeric_limits<float>::max()) {
    number.fail("this number is too large for single precision");
  }
  return static_cast<float>(number.asDouble());
}

int nodeNumberOf(const Json& number) {
  return static_cast<int>(std::clamp<std::int64_t>(number.asInt(), -1, std::numeric_limits<int>::max()));
}

TreeNode nodeOf(const Json& node, const std::vector<std::string>& features) {
  if (node.isNumber()) {
    return {.value = floatOf(node)};
  }
  if (!node.isList() || node.elements().size() != 4) {
    node.fail("a node is a leaf's score, or [feature, threshold, node if at most that, node if above]");
  }
  const Json::List& parts = node.elements();
  return {indexAmong(features, "feature", parts[0].asString(), parts[0]), floatOf(parts[1]),
          nodeNumberOf(parts[2]), nodeNumberOf(parts[3])};
}

}  // namespace

BoostedTrees selectionModelFrom(const Json& file) {
  checkFormatVersion(file, "selection model", selectionFormat);
  expectKeys(file, {"format", "about", "bias", "trees"});
  const std::vector<std::string> features(trackFeatureNames.begin(), trackFeatureNames.end());
  BoostedTrees model{.bias = floatOf(file.at("bias"))};
  for (const Json& tree : file.at("trees").elements()) {
    model.trees.emplace_back();
    for (const Json& node : tree.elements()) {
      model.trees.back().push_back(nodeOf(node, features));
    }
  }
  if (model.trees.empty()) {
    file.at("trees").fail("there are no trees");
  }
  try {
    check(model, TrackFeature::count);
  } catch (const InputError& error) {
    file.at("trees").fail(error.what());
  }
  return model;
}

}  // namespace bt

#include "Core/TrackSelection/TrackSelector.h"

#include <algorithm>

#include "Core/TrackSelection/detail/Lists.h"
#include "Core/TrackSelection/detail/SelectionKernels.h"
#include "Core/Tracking/detail/DetectorTables.h"

namespace bt {
namespace {

using namespace detail::selection;
using detail::DetectorTables;

/// The model as ScoreByTrees reads it.
struct FullTrees {
  std::vector<int> depths;
  std::vector<Split> splits;
  std::vector<float> leaves;

  /// A leaf above the last level becomes a split that leads to it both ways.
  void add(const std::vector<TreeNode>& nodes) {
    std::vector<Split> own;
    std::vector<TreeNode> level{nodes.front()};
    int depth = 0;
    for (; depth == 0 || std::ranges::max(level, {}, &TreeNode::feature).feature >= 0; ++depth) {
      std::vector<Split> row;
      std::vector<TreeNode> next;
      for (const TreeNode& node : level) {
        row.push_back({std::max(node.feature, 0), node.value});
        next.push_back(node.feature < 0 ? node : nodes[node.below]);
        next.push_back(node.feature < 0 ? node : nodes[node.above]);
      }
      own.insert(own.begin(), row.begin(), row.end());
      level = std::move(next);
    }
    depths.push_back(depth);
    splits.insert(splits.end(), own.begin(), own.end());
    std::ranges::transform(level, std::back_inserter(leaves), &TreeNode::value);
  }
};

}  // namespace

struct TrackSelector::Tables {
  DetectorTables detector;
  std::optional<float> bias{};  ///< if there is a model
  Column<int> depths{};
  Column<Split> splits{};
  Column<float> leaves{};
};

TrackSelector::TrackSelector(const Detector& detector, const TrackCuts& cuts,
                             const std::optional<BoostedTrees>& model)
    : cuts_{cuts} {
  check(detector);
  Tables tables{DetectorTables{detector}};
  if (model) {
    check(*model, TrackFeature::count);
    FullTrees full;
    for (const std::vector<TreeNode>& tree : model->trees) {
      full.add(tree);
    }
    tables.bias = model->bias;
    tables.depths = full.depths;
    tables.splits = full.splits;
    tables.leaves = full.leaves;
  }
  tables_ = std::make_shared<Tables>(std::move(tables));
}

SelectedTracks TrackSelector::select(Queue& queue, const Hits& hits, const Tracks& tracks,
                                     const BeamSpot* beamSpot) const {
  const int count = tracks.size();
  const LinkedLists lists{queue, tracks, hits};
  TrackReader reader = readerOf(queue, tracks);

  TrackFeatures features;
  features.offsets = std::vector<int>(tracks.offsets.host().begin(), tracks.offsets.host().end());
  FeatureSpans spans;
  for (int feature = 0; feature < TrackFeature::count; ++feature) {
    spans.values[feature] = features.values[feature].reset(queue, count);
  }
  queue.launch(count,
               FindFeatures{lists.view(), reader.fit, reader.holes, hits.layer.on(queue), hits.x.on(queue),
                            hits.y.on(queue), hits.z.on(queue), BeamView::of(queue, beamSpot, hits.events()),
                            tables_->detector.on(queue), spans});

  const Span<float> score = features.score.reset(queue, count);
  const std::optional<float> bias = tables_->bias;
  if (bias) {
    queue.launch(count, ScoreByTrees{spans, tables_->depths.on(queue), tables_->splits.on(queue),
                                     tables_->leaves.on(queue), *bias, score});
  } else {
    queue.launch(count, CopyScores{reader.score, score});
  }
  reader.score = score;

  auto keep = queue.allocate<int>(count);
  queue.launch(count, ApplyCuts{spans, bias ? score : Span<float>{}, cuts_.threshold,
                                static_cast<float>(cuts_.minHits), cuts_.minPt, cuts_.maxChi2PerDof,
                                cuts_.maxD0, cuts_.maxZ0, keep});
  return {keepTracks(queue, reader, tracks.offsets, keep), std::move(features)};
}

}  // namespace bt

#include "Core/Geometry/detail/Indexing.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <span>

namespace bt::geo::detail {
namespace {

constexpr double padding = 2 * faceMargin;

float floatBelow(double value) {
  return std::nextafter(static_cast<float>(value - padding), -std::numeric_limits<float>::infinity());
}

double halfArea(const Bounds& bounds) {
  const Vector size = bounds.high - bounds.low;
  return size.x * size.y + size.y * size.z + size.z * size.x;
}

class BvhBuilder {
public:
  BvhBuilder(std::vector<BvhNode>& nodes, const std::vector<Bounds>& bounds, int firstItem)
      : nodes_{nodes}, bounds_{bounds}, firstItem_{firstItem} {}

  void fill(int node, std::span<int> items, int depth) {
    Bounds all;
    Bounds centres;
    for (const int item : items) {
      all.add(bounds_[item]);
      centres.add(bounds_[item].centre());
    }
    nodes_[node] = {{floatBelow(all.low.x), floatBelow(all.low.y), floatBelow(all.low.z)},
                    {-floatBelow(-all.high.x), -floatBelow(-all.high.y), -floatBelow(-all.high.z)},
                    -1,
                    firstItem_ + items[0]};
    if (items.size() == 1) {
      return;
    }
    // Halving from some depth on keeps 2^24 items within maxBvhDepth.
    const std::size_t firstCount =
        depth < maxBvhDepth - 26 && items.size() > 2 ? split(items, centres) : items.size() / 2;
    const int children = countOf(nodes_);
    nodes_[node].children = children;
    nodes_.resize(nodes_.size() + 2);
    fill(children, items.first(firstCount), depth + 1);
    fill(children + 1, items.subspan(firstCount), depth + 1);
  }

private:
  static constexpr int binCount = 12;

  int binOf(int item, const Bounds& centres, int axis) const {
    const double share =
        component(bounds_[item].centre() - centres.low, axis) / component(centres.high - centres.low, axis);
    return static_cast<int>(clamp(share * binCount, 0.0, binCount - 1.0));
  }

  /// By the surface-area heuristic, in bins. Wald, "On fast construction of SAH-based bounding volume
  /// hierarchies" (2007).
  std::size_t split(std::span<int> items, const Bounds& centres) const {
    double leastCost = infinite;
    int bestAxis = 0;
    int bestBin = 0;
    for (int axis = 0; axis < 3; ++axis) {
      std::array<Bounds, binCount> bins;
      std::array<std::size_t, binCount> counts{};
      for (const int item : items) {
        const int bin = binOf(item, centres, axis);
        bins[bin].add(bounds_[item]);
        ++counts[bin];
      }
      std::array<Bounds, binCount> fromHereOn = bins;
      for (int bin = binCount - 2; bin > 0; --bin) {
        fromHereOn[bin].add(fromHereOn[bin + 1]);
      }
      for (int bin = 1; bin < binCount; ++bin) {
        const std::size_t before = counts[bin - 1];
        const double cost =
            halfArea(bins[bin - 1]) * before + halfArea(fromHereOn[bin]) * (items.size() - before);
        if (before > 0 && before < items.size() && cost < leastCost) {
          leastCost = cost;
          bestAxis = axis;
          bestBin = bin;
        }
        bins[bin].add(bins[bin - 1]);
        counts[bin] += before;
      }
    }
    if (bestBin == 0) {
      return items.size() / 2;
    }
    const auto isFirst = [&](int item) { return binOf(item, centres, bestAxis) < bestBin; };
    return std::stable_partition(items.begin(), items.end(), isFirst) - items.begin();
  }

  std::vector<BvhNode>& nodes_;
  const std::vector<Bounds>& bounds_;
  int firstItem_;
};

/// The daughters in order, if they follow one another in that coordinate. They may overlap a little.
std::optional<std::vector<Layer>> layersAlong(DaughterIndex::Kind kind, const std::vector<Extent>& extents,
                                              int firstPlacement) {
  std::vector<Layer> layers;
  for (const Extent& extent : extents) {
    Layer layer{extent.innerRadius, extent.outerRadius, firstPlacement + countOf(layers)};
    if (kind != DaughterIndex::Kind::radius) {
      layer.low = component(extent.bounds.low, static_cast<int>(kind));
      layer.high = component(extent.bounds.high, static_cast<int>(kind));
    } else if (extent.outerRadius == infinite || extent.sides != extents[0].sides) {
      return std::nullopt;
    }
    layers.push_back({layer.low - padding, layer.high + padding, layer.placement});
  }
  std::ranges::stable_sort(layers, {}, &Layer::low);
  const auto clash = [](const Layer& a, const Layer& b) {
    return b.high < a.high || b.low < (a.low + a.high) / 2;
  };
  return std::ranges::adjacent_find(layers, clash) == layers.end() ? std::optional{layers} : std::nullopt;
}

DaughterIndex addStack(Arrays& arrays, DaughterIndex::Kind kind, const std::vector<Layer>& layers,
                       Range sides) {
  const int first = append(arrays.layers, layers).first;
  const int binCount = std::min(16 * countOf(layers), 4096 + countOf(layers));
  const double start = layers.front().low;
  const double binsPerLength = binCount / (layers.back().high - start);
  const DaughterIndex index{kind, first, {countOf(arrays.layerBins), binCount}, sides, start, binsPerLength};
  int layer = 0;
  for (int bin = 0; bin < binCount; ++bin) {
    while (layer + 1 < countOf(layers) && (layers[layer].high - start) * binsPerLength < bin) {
      ++layer;
    }
    arrays.layerBins.push_back(first + layer);
  }
  return index;
}

}  // namespace

Range addBvh(std::vector<BvhNode>& nodes, const std::vector<Bounds>& bounds, int firstItem) {
  std::vector<int> items(bounds.size());
  std::iota(items.begin(), items.end(), 0);
  const int root = countOf(nodes);
  nodes.emplace_back();
  BvhBuilder{nodes, bounds, firstItem}.fill(root, items, 0);
  return {root, countOf(nodes) - root};
}

DaughterIndex addDaughterIndex(Arrays& arrays, const std::vector<Extent>& extents, int firstPlacement) {
  using Kind = DaughterIndex::Kind;
  // A single daughter of a costly shape gains more from its bounding box.
  const SolidKind shape = arrays.volumes[arrays.placements[firstPlacement].volume].solid.kind;
  if (extents.size() > 1 || shape == SolidKind::box || shape == SolidKind::tube) {
    for (const Kind kind : {Kind::x, Kind::y, Kind::z, Kind::radius}) {
      if (const auto layers = layersAlong(kind, extents, firstPlacement)) {
        return addStack(arrays, kind, *layers, kind == Kind::radius ? extents[0].sides : Range{});
      }
    }
  }
  std::vector<Bounds> bounds(extents.size());
  std::ranges::transform(extents, bounds.begin(), &Extent::bounds);
  return {Kind::hierarchy, addBvh(arrays.nodes, bounds, firstPlacement).first};
}

}  // namespace bt::geo::detail

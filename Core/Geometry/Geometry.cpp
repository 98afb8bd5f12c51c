#include "Core/Geometry/Geometry.h"

#include "Core/Base/Error.h"
#include "Core/Compute/Column.h"
#include "Core/Geometry/Navigator.h"
#include "Core/Geometry/detail/TreeBuilder.h"

namespace bt::geo {

struct Geometry::Parts {
  Description description;
  detail::TreeFacts facts;
  Column<VolumeRecord> volumes;
  Column<PlacementRecord> placements;
  Column<Rotation> rotations;
  Column<detail::BvhNode> nodes;
  Column<detail::Layer> layers;
  Column<int> layerBins;
  Column<detail::Plane> planes;
  Column<detail::Edge> edges;
  Column<detail::Triangle> triangles;
  Column<detail::Term> terms;

  template <class Reach>
  GeometryView view(const Reach& reach) const {
    return {reach(volumes),   reach(placements), reach(rotations), reach(nodes),     reach(layers),
            reach(layerBins), reach(planes),     reach(edges),     reach(triangles), reach(terms)};
  }
};

Geometry::Geometry(Description description, const std::vector<std::string>& chosenRegions) {
  detail::Arrays arrays;
  detail::TreeFacts facts = detail::buildTree(description, chosenRegions, arrays);
  parts_ = std::make_unique<Parts>(Parts{std::move(description), std::move(facts), arrays.volumes,
                                         arrays.placements, arrays.rotations, arrays.nodes, arrays.layers,
                                         arrays.layerBins, arrays.planes, arrays.edges, arrays.triangles,
                                         arrays.terms});
}

Geometry::Geometry(Geometry&&) noexcept = default;
Geometry& Geometry::operator=(Geometry&&) noexcept = default;
Geometry::~Geometry() = default;

GeometryView Geometry::on(Queue& queue) const {
  return parts_->view([&](const auto& column) { return column.on(queue); });
}

GeometryView Geometry::host() const {
  return parts_->view([]<class T>(const Column<T>& column) {
    return Span<const T>{column.host().data(), column.size()};
  });
}

const Description& Geometry::description() const {
  return parts_->description;
}

const std::vector<Material>& Geometry::materials() const {
  return parts_->facts.materials;
}

const std::vector<Region>& Geometry::regions() const {
  return parts_->facts.regions;
}

std::int64_t Geometry::cellCount() const {
  return parts_->facts.cellCount;
}

std::string Geometry::pathOf(std::int64_t cell) const {
  if (cell < 0 || cell >= cellCount()) {
    throw InputError(concat("the geometry has no cell ", cell));
  }
  const GeometryView view = host();
  const Location location = locationOf(view, cell);
  const detail::TreeFacts& facts = parts_->facts;
  std::string path = facts.names[facts.nameOfPlacement[0]];
  for (int level = 1; level < location.depth; ++level) {
    const int placement = location.path[level];
    path += concat("/", facts.names[facts.nameOfPlacement[placement]], "#",
                   view.placements[placement].copyNumber);
  }
  return path;
}

}  // namespace bt::geo

#include "Core/Geometry/Geometry.h"

#include <algorithm>

#include "Core/Base/Error.h"
#include "Core/Compute/Column.h"
#include "Core/Geometry/Navigator.h"
#include "Core/Geometry/detail/TreeBuilder.h"

namespace bt::geo {
namespace {

Location checkedLocation(const Geometry& geometry, std::int64_t cell) {
  if (cell < 0 || cell >= geometry.cellCount()) {
    throw InputError(concat("the geometry has no cell ", cell));
  }
  return locationOf(geometry.host(), cell);
}

}  // namespace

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

  const detail::TreeFacts::Source& sourceOf(int placement) const {
    return facts.sources[facts.sourceOfPlacement[placement]];
  }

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
  return parts_->view([](const auto& column) { return column.onHost(); });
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
  const Location location = checkedLocation(*this, cell);
  std::string path = parts_->sourceOf(0).name;
  for (int level = 1; level < location.depth; ++level) {
    const int placement = location.path[level];
    path +=
        concat("/", parts_->sourceOf(placement).name, "#", parts_->placements.host()[placement].copyNumber);
  }
  return path;
}

std::vector<int> Geometry::routeTo(std::int64_t cell) const {
  const Location location = checkedLocation(*this, cell);
  std::vector<int> route;
  for (int level = location.depth - 1; level > 0; --level) {
    const int placement = location.path[level];
    const detail::TreeFacts::Source* source = &parts_->sourceOf(placement);
    route.push_back(source->daughter >= 0 ? source->daughter
                                          : parts_->placements.host()[placement].copyNumber);
    while (source->assembly >= 0) {
      source = &parts_->facts.sources[source->assembly];
      route.push_back(source->daughter);
    }
  }
  std::ranges::reverse(route);
  return route;
}

}  // namespace bt::geo

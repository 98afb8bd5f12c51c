// GDML with its expressions and includes, the geometry that it makes, and a ray through that.

#include "Bridge/Gdml/GdmlFile.h"
#include "Core/Geometry/Geometry.h"
#include "Core/Geometry/Navigator.h"
#include "tests/fuzz/Harness.h"

namespace bt::fuzz::gdml_input {
namespace {

/// The limits allow millions, which would take seconds.
void refuseManyReplicas(const geo::Description& description) {
  for (const geo::Volume& volume : description.volumes) {
    if (volume.replica && volume.replica->count > 100 && volume.replica->count <= 4'000'000) {
      throw InputError("too many replicas to be quick");
    }
  }
}

void followRay(const geo::Geometry& geometry, geo::Vector point, const geo::Vector& heading) {
  const geo::GeometryView view = geometry.host();
  geo::Location location = geo::locate(view, point);
  for (int step = 0; step < 10 && location.inWorld(); ++step) {
    geo::safety(view, location, point);
    const geo::Boundary boundary = geo::findBoundary(view, location, point, heading, 1e10);
    if (!(boundary.distance < 1e10)) {
      return;
    }
    geo::crossBoundary(view, location, point, heading, boundary);
  }
}

}  // namespace

BT_HARNESS(gdml) {
  const InputFolder folder{input, "main.gdml"};
  const geo::Description description = readGdml(folder / "main.gdml");
  refuseManyReplicas(description);
  std::vector<std::string> regions;
  if (folder.has("region")) {
    regions.emplace_back("chosen");
  }
  const geo::Geometry geometry{description, regions};
  geometry.pathOf(geometry.cellCount() - 1);
  geometry.routeTo(geometry.cellCount() / 2);
  for (const Material& material : geometry.materials()) {
    radiationLength(material);
  }
  followRay(geometry, {0, 0, 0}, {0, 0, 1});
  followRay(geometry, {-40, -29, 1}, {0.8, 0.6, 0});
}

}  // namespace bt::fuzz::gdml_input

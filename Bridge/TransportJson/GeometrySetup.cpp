#include "Bridge/TransportJson/GeometrySetup.h"

#include "Bridge/Gdml/GdmlFile.h"
#include "Core/Base/Error.h"

namespace bt {

void GeometrySetup::Config::describe(Schema& schema) {
  schema.field("file", file, "A GDML file, plain or in gzip");
  schema.field("regions", regions, "The regions in which particles are transported; all if empty");
}

GeometrySetup::GeometrySetup(const Config& config, Setup& /*setup*/) {
  if (!config.file.path.empty()) {
    geometry_.emplace(readGdml(config.file.path), config.regions);
  }
}

const geo::Geometry& GeometrySetup::geometry() const {
  if (!geometry_) {
    throw InputError("the job has no geometry; set setup.geometry.file");
  }
  return *geometry_;
}

}  // namespace bt

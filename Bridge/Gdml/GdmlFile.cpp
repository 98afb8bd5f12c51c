#include "Bridge/Gdml/GdmlFile.h"

#include "Bridge/Gdml/detail/StructureReader.h"

namespace bt {
namespace {

/// Names keep their addresses only where those tell them apart.
template <class Part>
void dropAddresses(std::vector<Part>& parts) {
  std::unordered_map<std::string, int> counts;
  for (const Part& part : parts) {
    ++counts[gdml::withoutAddress(part.name)];
  }
  for (Part& part : parts) {
    if (std::string shorter = gdml::withoutAddress(part.name); counts[shorter] == 1) {
      part.name = std::move(shorter);
    }
  }
}

}  // namespace

geo::Description readGdml(const std::filesystem::path& file) {
  gdml::Reading reading;
  geo::Description& description = reading.description;
  description.world = gdml::StructureReader{reading, reading.xml.read(file)}.world();
  dropAddresses(description.materials);
  dropAddresses(description.solids);
  dropAddresses(description.volumes);
  dropAddresses(description.regions);
  return std::move(description);
}

}  // namespace bt

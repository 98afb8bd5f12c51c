#include "Bridge/Gdml/detail/StructureReader.h"

#include <algorithm>

#include "Bridge/Gdml/detail/Limits.h"
#include "Core/Base/Error.h"

namespace bt::gdml {
namespace {

constexpr std::size_t mostHints = 10;

}  // namespace

StructureReader::StructureReader(Reading& reading, const XmlElement& root)
    : reading_{reading},
      description_{reading.description},
      document_{root, reading.effort},
      materials_{document_, description_.materials},
      solids_{document_, description_.solids},
      first_{static_cast<int>(description_.volumes.size())} {
  for (const Node& node : document_.section("structure")) {
    if (node.tag() == "volume" || node.tag() == "assembly") {
      table_.add(node);
    } else if (node.tag() != "skinsurface" && node.tag() != "bordersurface") {
      node.refuse("not known in <structure>");
    }
  }
  description_.volumes.resize(first_ + table_.nodes().size());
  int index = first_;
  for (const Node& node : table_.nodes()) {
    geo::Volume volume = readVolume(node);
    volumesWithoutAddress_[withoutAddress(volume.name)].push_back(index);
    description_.volumes[index++] = std::move(volume);
  }
  for (const Node& node : document_.section("userinfo")) {
    if (node.text("auxtype", "") == "Region") {
      readRegion(node);
    }
  }
}

int StructureReader::world() {
  std::optional<Node> setup;
  for (const Node& node : document_.root().children()) {
    if (node.tag() == "setup" && (!setup || node.text("name", "") == "Default")) {
      setup = node;
    }
  }
  return resolve((setup ? *setup : document_.root().requiredChild("setup")).requiredChild("world"));
}

geo::Volume StructureReader::readVolume(const Node& node) {
  geo::Volume volume{.name = node.name(), .where = node.where()};
  if (node.tag() == "volume") {
    volume.solid = solids_.resolve(node.requiredChild("solidref"));
  }
  for (const Node& part : node.children()) {
    const std::string_view tag = part.tag();
    if (tag == "materialref") {
      volume.material = materials_.use(part);
      if (!volume.material) {
        volume.unsupported = whyUnknownMaterial(part.name("ref"));
      }
    } else if (tag == "physvol") {
      volume.daughters.push_back(readPlacement(part));
    } else if (tag == "auxiliary") {
      readTag(part, volume);
    } else if (tag == "paramvol" || (volume.replica && (tag == "replicavol" || tag == "divisionvol"))) {
      volume.unsupported =
          concat(tag == "paramvol" ? "" : "a second ", "<", tag, "> at ", part.where(), " is not supported");
    } else if (tag == "replicavol") {
      volume.replica = readReplica(part);
    } else if (tag == "divisionvol") {
      readDivision(part, volume);
    } else if (tag != "solidref") {
      part.refuse("not known in a volume");
    }
  }
  return volume;
}

geo::Placement StructureReader::readPlacement(const Node& node) {
  constexpr std::array<std::string_view, 8> known{"volumeref", "file",        "position", "positionref",
                                                  "rotation",  "rotationref", "scale",    "scaleref"};
  for (const Node& part : node.children()) {
    if (std::ranges::count(known, part.tag()) == 0) {
      part.refuse("not known in a placement");
    }
  }
  const std::optional<Node> file = node.child("file");
  return {node.has("name") ? withoutAddress(node.name()) : "",
          file ? readModule(*file) : resolve(node.requiredChild("volumeref")),
          node.wholeNumber("copynumber", 0), node.placement()};
}

int StructureReader::readModule(const Node& node) {
  const std::filesystem::path file = localFile(node.text("name"), node.element().file, node.where());
  const auto [entry, isNew] = reading_.modules.try_emplace(file);
  if (isNew && reading_.openFiles < maxIncludeDepth) {
    ++reading_.openFiles;
    entry->second = std::make_unique<StructureReader>(reading_, reading_.xml.read(file, &node.element()));
    --reading_.openFiles;
  }
  if (!entry->second) {
    node.refuse(concat("it includes itself, or files are nested more than ", maxIncludeDepth, " deep"));
  }
  return node.has("volname") ? entry->second->resolve(node, "volname") : entry->second->world();
}

geo::Replica StructureReader::readReplica(const Node& node) const {
  const Node rule = node.requiredChild("replicate_along_axis");
  const Node heading = rule.requiredChild("direction");
  std::vector<geo::Axis> axes;
  int index = 0;
  for (const char* attribute : {"x", "y", "z", "rho", "phi"}) {
    if (heading.number(attribute, 0) != 0) {
      axes.push_back(static_cast<geo::Axis>(index));
    }
    ++index;
  }
  if (axes.size() != 1) {
    heading.refuse("one of x, y, z, rho and phi must be 1");
  }
  const geo::Axis axis = axes[0];
  const auto measure = [&](const Node& part) {
    const double value = part.number("value");
    return value == 0 ? 0
                      : value * (axis == geo::Axis::phi ? part.angleUnit("unit") : part.lengthUnit("unit"));
  };
  const std::optional<Node> offset = rule.child("offset");
  // Geant4 ignores an offset along x, y or z.
  return {resolve(node.requiredChild("volumeref")), axis, node.wholeNumber("number"),
          measure(rule.requiredChild("width")), offset && axis >= geo::Axis::radius ? measure(*offset) : 0};
}

void StructureReader::readDivision(const Node& node, geo::Volume& mother) const {
  const std::string_view axisName = node.text("axis");
  constexpr std::array<std::string_view, 4> axisNames{"kXAxis", "kYAxis", "kZAxis", "kRho"};
  const auto axis = static_cast<geo::Axis>(std::ranges::find(axisNames, axisName) - axisNames.begin());
  const geo::Shape* shape = mother.solid ? &description_.solids[*mother.solid].shape : nullptr;
  const auto* box = std::get_if<geo::Box>(shape);
  const auto* tube = std::get_if<geo::Tube>(shape);
  double size = 0;
  if (box != nullptr && axis < geo::Axis::radius) {
    size = 2 * (axis == geo::Axis::x ? box->half.x : axis == geo::Axis::y ? box->half.y : box->half.z);
  } else if (tube != nullptr && (axis == geo::Axis::z || axis == geo::Axis::radius)) {
    size = axis == geo::Axis::z ? 2 * tube->halfLength : tube->outerRadius - tube->innerRadius;
  } else {
    mother.unsupported = concat("the <divisionvol> at ", node.where(),
                                " is not supported: only those of a box, or of a tube along z or its radius");
    return;
  }
  const double offset = node.number("offset", 0) * node.lengthUnit("unit");
  double width = node.number("width", 0) * node.lengthUnit("unit");
  int count = node.wholeNumber("number", 0);
  if (count == 0 && width > 0) {
    count = static_cast<int>(clamp((size - offset) / width, 0.0, 1e9));
  } else if (width == 0 && count > 0) {
    width = (size - offset) / count;
  }
  mother.replica = {resolve(node.requiredChild("volumeref")), axis, count, width,
                    offset + (axis == geo::Axis::radius ? tube->innerRadius : (count * width - size) / 2)};
}

void StructureReader::readTag(const Node& node, geo::Volume& volume) {
  const geo::Tag& tag = volume.tags.emplace_back(
      geo::Tag{std::string{node.text("auxtype")}, std::string{node.text("auxvalue", "")}});
  if (tag.type == "SensDet") {
    volume.sensitiveDetector = tag.value.empty() ? withoutAddress(volume.name) : tag.value;
  } else if (tag.type == "Region") {
    volume.region = regionNamed(tag.value);
  }
}

int StructureReader::regionNamed(const std::string& name) {
  const auto [entry, isNew] =
      reading_.regions.try_emplace(name, static_cast<int>(description_.regions.size()));
  if (isNew) {
    description_.regions.push_back({name});
  }
  return entry->second;
}

/// Only the first few get a hint, since each compares all names.
std::string StructureReader::whyUnknownMaterial(const std::string& name) {
  const auto [entry, isNew] = reading_.unknownMaterials.try_emplace(name);
  if (isNew) {
    entry->second = reading_.unknownMaterials.size() <= mostHints ? materials_.whyUnknown(name)
                                                                  : concat("unknown material '", name, "'");
  }
  return entry->second;
}

void StructureReader::readRegion(const Node& node) {
  const int index = regionNamed(node.name("auxvalue"));
  geo::Region& region = description_.regions[index];
  for (const Node& part : node.children()) {
    const std::string_view type = part.text("auxtype");
    if (type == "gamcut" || type == "ecut" || type == "poscut") {
      const double cut = part.number("auxvalue") * part.lengthUnit("auxunit");
      if (cut < 0) {
        part.refuse("a cut is negative");
      }
      (type == "gamcut" ? region.photonCut : type == "ecut" ? region.electronCut : region.positronCut) = cut;
    } else if (type == "volume") {
      // Geant4 looks these up without their addresses.
      const std::string name = part.name("auxvalue");
      const auto alike = volumesWithoutAddress_.find(withoutAddress(name));
      if (table_.find(name) || alike == volumesWithoutAddress_.end()) {
        description_.volumes[resolve(part, "auxvalue")].region = index;
        continue;
      }
      part.spend(alike->second.size());
      for (const int volume : alike->second) {
        description_.volumes[volume].region = index;
      }
    }
  }
}

}  // namespace bt::gdml

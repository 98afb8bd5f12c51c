#pragma once

#include <map>
#include <memory>

#include "Bridge/Gdml/detail/MaterialReader.h"
#include "Bridge/Gdml/detail/SolidReader.h"

namespace bt::gdml {

class StructureReader;

/// What the files of one geometry share.
struct Reading {
  geo::Description description;
  XmlStore xml;
  Effort effort{xml};
  std::size_t openFiles = 0;
  std::unordered_map<std::string, int> regions;                   ///< their indices
  std::unordered_map<std::string, std::string> unknownMaterials;  ///< with the message for each
  /// The files that placements name; null while one is being read.
  std::map<std::filesystem::path, std::unique_ptr<StructureReader>> modules;
};

/// Appends one file's volumes and regions to the description, with their solids and materials.
class StructureReader {
public:
  StructureReader(Reading& reading, const XmlElement& root);

  int world();

private:
  int resolve(const Node& reference, std::string_view attribute = "ref") const {
    return first_ + table_.resolve(reference, attribute);
  }
  geo::Volume readVolume(const Node& node);
  geo::Placement readPlacement(const Node& node);
  int readModule(const Node& node);
  geo::Replica readReplica(const Node& node) const;
  void readDivision(const Node& node, geo::Volume& mother) const;
  void readTag(const Node& node, geo::Volume& volume);
  void readRegion(const Node& node);
  int regionNamed(const std::string& name);
  std::string whyUnknownMaterial(const std::string& name);

  Reading& reading_;
  geo::Description& description_;
  Document document_;
  MaterialReader materials_;
  SolidReader solids_;
  NameTable table_{"volume"};
  int first_;
  std::unordered_map<std::string, std::vector<int>> volumesWithoutAddress_;
};

}  // namespace bt::gdml

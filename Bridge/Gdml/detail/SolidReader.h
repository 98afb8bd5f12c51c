#pragma once

#include "Bridge/Gdml/detail/Document.h"
#include "Core/Geometry/Description.h"

namespace bt::gdml {

/// Appends all of a file's solids to a list.
class SolidReader {
public:
  SolidReader(Document& document, std::vector<geo::Solid>& solids);

  /// The index in the list.
  int resolve(const Node& reference, std::string_view attribute = "ref") const {
    return first_ + table_.resolve(reference, attribute);
  }

private:
  geo::Shape readShape(const Node& node);
  geo::Shape readBoolean(const Node& node) const;
  geo::Shape readMultiUnion(const Node& node) const;
  geo::Shape readReflected(const Node& node) const;
  geo::Shape readCutTube(const Node& node);

  std::vector<geo::Solid>& solids_;
  int first_;
  NameTable table_{"solid"};
};

}  // namespace bt::gdml

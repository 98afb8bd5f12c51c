#pragma once

#include "Bridge/Gdml/detail/Document.h"
#include "Core/Material/Material.h"

namespace bt::gdml {

/// Reads the materials that volumes use, and appends each to a list once.
class MaterialReader {
public:
  MaterialReader(Document& document, std::vector<Material>& materials);

  /// The index in the list. None for a name that starts with G4_ and is neither defined nor one of ours.
  std::optional<int> use(const Node& reference);
  std::string whyUnknown(const std::string& name) const;

private:
  std::optional<Constituent> findElementNamed(const std::string& name) const;
  const Material* findMaterial(const std::string& name);
  Material readMaterial(const Node& node);
  std::vector<Constituent> readMixture(const Node& node);

  std::vector<Material>& used_;
  NameTable isotopes_{"isotope"}, elements_{"element"}, materials_{"material"};
  std::unordered_map<std::string, Material> read_;
  std::unordered_map<std::string, int> indices_;
  std::vector<std::string> open_;
};

}  // namespace bt::gdml

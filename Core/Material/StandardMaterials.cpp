#include "Core/Material/StandardMaterials.h"

#include <array>
#include <sstream>

#include "Core/Material/Constants.h"

namespace bt {
namespace {

using enum MatterState;

constexpr std::array<ChemicalElement, heaviestElement> elements{{
#include "Core/Material/detail/Elements.inc"
}};

struct Recipe {
  const char* name;
  double density;
  double excitationEv;  ///< 0 if none is tabulated
  MatterState state;
  const char* composition;  ///< Z and mass fraction of each element
};

constexpr Recipe recipes[]{
#include "Core/Material/detail/Recipes.inc"
};

Material materialOf(const Recipe& recipe) {
  Material material{.name = recipe.name, .density = recipe.density, .state = recipe.state};
  if (recipe.excitationEv > 0) {
    material.meanExcitationEnergy = recipe.excitationEv * units::eV;
  }
  std::istringstream composition{recipe.composition};
  composition.imbue(std::locale::classic());
  int z = 0;
  for (double fraction = 0; composition >> z >> fraction;) {
    material.constituents.push_back({static_cast<double>(z), chemicalElement(z).molarMass, fraction});
  }
  if (material.name == "G4_Galactic") {
    material.temperature = 2.73;
    material.pressure = 3e-18;
  }
  return material;
}

}  // namespace

const ChemicalElement& chemicalElement(int z) {
  return elements.at(z - 1);
}

std::optional<ChemicalElement> findElement(std::string_view symbol) {
  for (const ChemicalElement& element : elements) {
    if (symbol == element.symbol) {
      return element;
    }
  }
  return std::nullopt;
}

std::optional<Material> findStandardMaterial(std::string_view name) {
  for (const Recipe& recipe : recipes) {
    if (name == recipe.name) {
      return materialOf(recipe);
    }
  }
  return std::nullopt;
}

std::vector<std::string> standardMaterialNames() {
  std::vector<std::string> names;
  for (const Recipe& recipe : recipes) {
    names.emplace_back(recipe.name);
  }
  return names;
}

}  // namespace bt

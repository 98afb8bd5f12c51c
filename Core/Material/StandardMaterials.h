#pragma once

// The elements, and the materials that GDML files use without defining them. external/em_data/README.md gives
// the sources.

#include <string_view>

#include "Core/Material/Material.h"

namespace bt {

/// An element in its natural mix of isotopes.
struct ChemicalElement {
  const char* symbol;
  int z;
  double molarMass;             ///< g/mol
  double meanExcitationEnergy;  ///< GeV
  double density;               ///< g/cm^3, at 20 degrees Celsius and one atmosphere
};

/// `z` runs from 1 to 98.
const ChemicalElement& chemicalElement(int z);

/// By a symbol such as "Pb".
std::optional<ChemicalElement> findElement(std::string_view symbol);

/// By a name such as "G4_Pb" or "G4_PbWO4".
std::optional<Material> findStandardMaterial(std::string_view name);

std::vector<std::string> standardMaterialNames();

}  // namespace bt

#pragma once

// GDML's units. Its numbers are in Geant4's system, where mm, rad, MeV, ns, K and mol are 1.

#include <optional>
#include <string_view>

namespace bt::gdml {

enum class Dimension { length, angle, energy, density, molarMass, temperature, pressure, other };

std::optional<double> findUnit(std::string_view name);

/// Throws InputError, with the bare cause, unless the unit is one of that dimension.
double unitOf(Dimension dimension, std::string_view name);

}  // namespace bt::gdml

#pragma once

// What a volume is made of. Energies are in GeV; densities and molar masses keep their customary units.

#include <optional>
#include <string>
#include <vector>

namespace bt {

/// Californium: the physics data end there.
inline constexpr int heaviestElement = 98;

enum class MatterState {
  unstated,  ///< a gas below 10 mg/cm^3, else a solid
  solid,
  liquid,
  gas,
};

/// One element's share in a material. An element may appear more than once.
struct Constituent {
  double z = 0;          ///< need not be whole; tabulated data are those of the nearest element
  double molarMass = 0;  ///< g/mol
  double massFraction = 1;

  bool operator==(const Constituent&) const = default;
};

struct Material {
  std::string name;
  double density = 0;  ///< g/cm^3
  std::vector<Constituent> constituents;
  /// Without it, the elements' values are averaged by Bragg's rule.
  std::optional<double> meanExcitationEnergy;
  MatterState state = MatterState::unstated;
  double temperature = 293.15;  ///< K; it matters only for a gas
  double pressure = 101325;     ///< Pa; likewise

  bool operator==(const Material&) const = default;
};

/// Throws an InputError that names the material, unless its numbers are positive and finite, its elements lie
/// from 1 to 98 and its mass fractions, of which some may be 0, add up to 1 within 1%.
void checkMaterial(const Material& material);

bool isGas(const Material& material);

/// Atoms of each constituent per mm^3, with the mass fractions scaled to a sum of 1.
std::vector<double> atomDensities(const Material& material);

/// Electrons per mm^3.
double electronDensity(const Material& material);

/// In mm, by Tsai's formula.
double radiationLength(const Material& material);

/// The Coulomb correction f(Z) to the Born approximation (Davies, Bethe and Maximon).
double coulombCorrection(double z);

/// Tsai's radiation logarithms for complete screening, in the field of the nucleus and of the electrons.
struct RadiationLogarithms {
  double elastic, inelastic;
};
RadiationLogarithms radiationLogarithms(double z);

}  // namespace bt

#include "Core/EmPhysics/detail/Medium.h"

#include <array>

namespace bt::em::detail {
namespace {

/// The four lightest atoms have those of Dirac-Fock form factors, as in Geant4's models.
RadiationLogarithms modelLogarithms(double z) {
  constexpr std::array<RadiationLogarithms, 4> lightest{
      {{5.3104, 5.9173}, {4.7935, 5.6125}, {4.7402, 5.5377}, {4.7112, 5.4728}}};
  return z < 4.5 ? lightest.at(static_cast<std::size_t>(round(z)) - 1) : radiationLogarithms(z);
}

}  // namespace

Medium::Medium(Material material) {
  checkMaterial(material);
  material.density = max(material.density, 1e-25);
  const std::vector<double> densities = atomDensities(material);
  for (std::size_t i = 0; i < densities.size(); ++i) {
    const Constituent& part = material.constituents[i];
    if (densities[i] > 0) {
      const double logCubeRoot = log(part.z) / 3;
      atoms.push_back({part.z, part.molarMass, densities[i], exp(logCubeRoot), logCubeRoot,
                       coulombCorrection(part.z), modelLogarithms(part.z)});
    }
  }
  electronDensity = bt::electronDensity(material);
  radiationLength = bt::radiationLength(material);
  excitationEnergy = meanExcitationEnergy(material);
  densityEffect = bt::densityEffect(material);
  meanZ = electronDensity / sum([](const Atoms&) { return 1.0; });
  dielectric = 4 * pi<double> * constants::electronRadius * electronDensity * square(constants::hbarC / mass);
  lpmEnergy = constants::fineStructure * mass * mass * radiationLength / (4 * pi<double> * constants::hbarC);
}

}  // namespace bt::em::detail

#include "Core/Material/Material.h"

#include <array>

#include "Core/Base/Error.h"
#include "Core/Compute/Math.h"
#include "Core/Material/Constants.h"

namespace bt {
namespace {

double sumOfFractions(const Material& material) {
  double sum = 0;
  for (const Constituent& part : material.constituents) {
    sum += part.massFraction;
  }
  return sum;
}

}  // namespace

void checkMaterial(const Material& material) {
  const auto refuse = [&](const auto&... cause) {
    throw InputError{concat("material '", material.name, "': ", cause...)};
  };
  const auto needPositive = [&](double value, const char* what) {
    if (!(value > 0) || !isFinite(value)) {
      refuse("the ", what, " must be positive and finite, not ", value);
    }
  };
  needPositive(material.density, "density");
  needPositive(material.temperature, "temperature");
  needPositive(material.pressure, "pressure");
  needPositive(material.meanExcitationEnergy.value_or(1), "mean excitation energy");
  if (material.constituents.empty()) {
    refuse("it has no elements");
  }
  for (const Constituent& part : material.constituents) {
    if (!(part.z >= 1) || part.z >= heaviestElement + 0.5) {
      refuse("Z = ", part.z, " is not from 1 to ", heaviestElement);
    }
    needPositive(part.molarMass, "molar mass");
    if (!(part.massFraction >= 0)) {
      refuse("a mass fraction is ", part.massFraction);
    }
  }
  if (const double sum = sumOfFractions(material); !(abs(sum - 1) <= 0.01)) {
    refuse("the mass fractions add up to ", sum, ", not 1");
  }
}

bool isGas(const Material& material) {
  return material.state == MatterState::unstated ? material.density <= 0.01
                                                 : material.state == MatterState::gas;
}

std::vector<double> atomDensities(const Material& material) {
  const double gramsPerMm3 = material.density * 1e-3 / sumOfFractions(material);
  std::vector<double> densities;
  densities.reserve(material.constituents.size());
  for (const Constituent& part : material.constituents) {
    densities.push_back(constants::avogadro * gramsPerMm3 * part.massFraction / part.molarMass);
  }
  return densities;
}

double electronDensity(const Material& material) {
  const std::vector<double> atoms = atomDensities(material);
  double sum = 0;
  for (std::size_t i = 0; i < atoms.size(); ++i) {
    sum += atoms[i] * material.constituents[i].z;
  }
  return sum;
}

// Review of Particle Physics, "Passage of particles through matter", radiation length.
double radiationLength(const Material& material) {
  const std::vector<double> atoms = atomDensities(material);
  double sum = 0;
  for (std::size_t i = 0; i < atoms.size(); ++i) {
    const double z = material.constituents[i].z;
    const RadiationLogarithms logarithm = radiationLogarithms(z);
    sum += atoms[i] * z * (z * (logarithm.elastic - coulombCorrection(z)) + logarithm.inelastic);
  }
  return 1 / (4 * constants::fineStructure * square(constants::electronRadius) * sum);
}

double coulombCorrection(double z) {
  const double a2 = square(constants::fineStructure * z);
  return a2 * (1 / (1 + a2) + 0.20206 + a2 * (-0.0369 + a2 * (0.0083 - 0.002 * a2)));
}

RadiationLogarithms radiationLogarithms(double z) {
  constexpr std::array<RadiationLogarithms, 4> lightest{
      {{5.31, 6.144}, {4.79, 5.621}, {4.74, 5.805}, {4.71, 5.924}}};
  if (z < 4.5) {
    return lightest.at(static_cast<std::size_t>(round(z)) - 1);
  }
  const double logCubeRoot = log(z) / 3;
  return {log(184.15) - logCubeRoot, log(1194.0) - 2 * logCubeRoot};
}

}  // namespace bt

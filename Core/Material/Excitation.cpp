#include "Core/Material/Excitation.h"

#include <numbers>
#include <numeric>

#include "Core/Compute/Math.h"
#include "Core/Material/Constants.h"
#include "Core/Material/StandardMaterials.h"

namespace bt {
namespace {

constexpr double twoLn10 = 2 * std::numbers::ln10;

struct Listed {
  const char* name;
  double excitationEv;
  DensityEffect effect;
};

constexpr Listed sternheimerList[]{
#include "Core/Material/detail/DensityEffects.inc"
};

const Listed* findListed(std::string_view name) {
  for (const Listed& listed : sternheimerList) {
    if (name == listed.name) {
      return &listed;
    }
  }
  return nullptr;
}

const ChemicalElement& nearestElement(const Constituent& part) {
  return chemicalElement(static_cast<int>(round(part.z)));
}

double defaultExcitationEnergy(const Material& material) {
  if (const Listed* listed = findListed(material.name)) {
    return listed->excitationEv * units::eV;
  }
  const std::vector<double> atoms = atomDensities(material);
  double sum = 0;
  for (std::size_t i = 0; i < atoms.size(); ++i) {
    const Constituent& part = material.constituents[i];
    sum += atoms[i] * part.z * log(nearestElement(part).meanExcitationEnergy);
  }
  return exp(sum / electronDensity(material));
}

/// The effect depends on beta gamma times the plasma energy over the excitation energy, so another density or
/// excitation energy moves the curve along x.
DensityEffect shifted(DensityEffect effect, double shift) {
  effect.c += shift;
  effect.x0 += shift / twoLn10;
  effect.x1 += shift / twoLn10;
  return effect;
}

std::optional<DensityEffect> listedEffect(const Material& material) {
  if (const Listed* listed = findListed(material.name)) {
    return listed->effect;
  }
  const std::vector<double> atoms = atomDensities(material);
  const double allAtoms = std::accumulate(atoms.begin(), atoms.end(), 0.0);
  for (std::size_t i = 0; i < atoms.size(); ++i) {
    const ChemicalElement& element = nearestElement(material.constituents[i]);
    if (atoms.size() == 1 && element.z == 1 && material.state == MatterState::liquid) {
      return findListed("G4_lH2")->effect;
    }
    const double thinning = log(element.density / material.density);
    const Listed* listed = findListed(std::string{"G4_"} + element.symbol);
    if (atoms[i] > 0.9 * allAtoms && abs(thinning) <= 1 && listed != nullptr) {
      return shifted(listed->effect, thinning);
    }
  }
  return std::nullopt;
}

DensityEffect generalEffect(const Material& material, double excitation) {
  const double plasmaEnergy =
      constants::hbarC * sqrt(4 * pi<double> * constants::electronRadius * electronDensity(material));
  const double c = 1 + 2 * log(excitation / plasmaEnergy);
  const int onlyElement = material.constituents.size() == 1 ? nearestElement(material.constituents[0]).z : 0;
  const auto effect = [c](double x0, double x1, double m = 3) { return DensityEffect{c, x0, x1, 0, m, 0}; };
  if (!isGas(material)) {
    if (onlyElement == 1) {
      return effect(0.425, 2, 5.949);
    }
    return excitation < 100 * units::eV ? effect(c < 3.681 ? 0.2 : 0.326 * c - 1, 2)
                                        : effect(c < 5.215 ? 0.2 : 0.326 * c - 1.5, 3);
  }
  if (onlyElement == 1 || onlyElement == 2) {
    return onlyElement == 1 ? effect(1.837, 3, 4.754) : effect(2.191, 3, 3.297);
  }
  if (c <= 12.25) {
    return effect(1.6 + 0.1 * clamp(-floor((10 - c) / 0.5), 0.0, 4.0), 4);
  }
  // The rule's x0 passes its x1 in a vacuum, where the effect is nil anyway.
  const double x0 = max(0.326 * c - 2.5, 2.0);
  return effect(x0, max(5.0, x0 + 0.1));
}

}  // namespace

double meanExcitationEnergy(const Material& material) {
  return material.meanExcitationEnergy ? *material.meanExcitationEnergy : defaultExcitationEnergy(material);
}

double DensityEffect::delta(double betaGammaSquared) const {
  const double x = log(betaGammaSquared) / twoLn10;
  if (x < x0) {
    return delta0 * exp(twoLn10 * (x - x0));
  }
  return max(twoLn10 * x - c + (x < x1 ? a * exp(m * log(x1 - x)) : 0), 0.0);
}

DensityEffect densityEffect(const Material& material) {
  const double excitation = defaultExcitationEnergy(material);
  DensityEffect effect = listedEffect(material).value_or(generalEffect(material, excitation));
  if (isGas(material)) {
    const Material normal;
    effect =
        shifted(effect, log(normal.pressure / material.pressure * material.temperature / normal.temperature));
  }
  if (effect.delta0 == 0) {  // an insulator's effect starts from 0
    effect.a = (effect.c - twoLn10 * effect.x0) / pow(effect.x1 - effect.x0, effect.m);
  }
  return shifted(effect, 2 * log(meanExcitationEnergy(material) / excitation));
}

}  // namespace bt

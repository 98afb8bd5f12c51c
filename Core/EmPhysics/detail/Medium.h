#pragma once

// What the models share while they fill the tables, on the host and in double.

#include <numbers>
#include <vector>

#include "Core/Compute/Math.h"
#include "Core/Material/Constants.h"
#include "Core/Material/Excitation.h"

namespace bt::em::detail {

inline constexpr double mass = constants::electronMass;
inline constexpr double barn = 1e-22;
/// 2 pi r^2 m, the unit of the collision formulae.
inline constexpr double collisionUnit =
    2 * pi<double> * constants::electronRadius * constants::electronRadius * mass;
/// alpha r^2, the unit of bremsstrahlung and pair production.
inline constexpr double radiationUnit =
    constants::fineStructure * constants::electronRadius * constants::electronRadius;

inline double momentumSquaredOf(double energy) {
  return energy * (energy + 2 * mass);
}

inline double betaSquaredOf(double energy) {
  return momentumSquaredOf(energy) / square(energy + mass);
}

/// The atoms of one element in a material.
struct Atoms {
  double z, molarMass;
  double density;                                   ///< per mm^3
  double cubeRoot, logCubeRoot, coulombCorrection;  ///< of Z
  RadiationLogarithms logarithms;
};

struct Medium {
  /// Checks the material. One that is thinner than intergalactic space counts as that, so that its ranges fit
  /// a float.
  explicit Medium(Material material);

  /// Of density times perAtom(atoms).
  template <class PerAtom>
  double sum(PerAtom perAtom) const {
    double total = 0;
    for (const Atoms& some : atoms) {
      total += some.density * perAtom(some);
    }
    return total;
  }

  std::vector<Atoms> atoms;
  double electronDensity, radiationLength, excitationEnergy;
  DensityEffect densityEffect;
  double meanZ;       ///< of the atoms
  double dielectric;  ///< (plasma energy / electron mass)^2
  double lpmEnergy;
};

}  // namespace bt::em::detail

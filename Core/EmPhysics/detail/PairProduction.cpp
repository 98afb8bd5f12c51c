#include "Core/EmPhysics/detail/PairProduction.h"

#include "Core/EmPhysics/detail/Lpm.h"

namespace bt::em::detail {
namespace {

using units::MeV;

/// The fit to the tables of Hubbell, Gimm and Overbo (1980) in Geant4's Physics Reference Manual: microbarns,
/// by rising power of ln(energy / m).
constexpr double fit[3][6]{{878.42, -1962.5, 1294.9, -200.28, 12.575, -0.28333},
                           {-10.342, 17.692, -8.2381, 1.3063, -0.090815, 0.0023586},
                           {-452.63, 1116.1, -867.49, 217.73, -20.467, 0.65372}};
constexpr double firstFitted = 1.5 * MeV;
constexpr double lastFitted = 30;

}  // namespace

double pairDensity(const Medium& medium, double energy, double share) {
  const double product = share * (1 - share);
  return 4 * radiationUnit * medium.sum([&](const Atoms& atoms) {
    const double delta = 136 * mass / (atoms.cubeRoot * energy * product);
    const double unscreened = delta > 1.4 ? 21.019 - 4.145 * log(delta + 0.958) : 0;
    const double phi1 = delta > 1.4 ? unscreened : 20.806 - delta * (3.19 - 0.571 * delta);
    const double phi2 = delta > 1.4 ? unscreened : 20.234 - delta * (2.126 - 0.0903 * delta);
    const double offset = atoms.logCubeRoot + (energy > 50 * MeV ? atoms.coulombCorrection : 0);
    const auto [flip, noFlip] =
        energy > 100 ? lpmSuppression(atoms, sqrt(medium.lpmEnergy / (8 * energy * product)), 1)
                     : Suppression{1, 1};
    const double terms = (1 - 2 * product) * (flip + 2 * noFlip) * (phi1 / 4 - offset) +
                         2 * product * flip * (phi2 / 4 - offset);
    const double onElectrons =
        atoms.logarithms.inelastic / (atoms.logarithms.elastic - atoms.coulombCorrection);
    return atoms.z * (atoms.z + onElectrons) * max(terms, 0.0) / 3;
  });
}

PairProduction::PairProduction(const Medium& medium)
    : weights_{medium.sum([](const Atoms& atoms) { return (atoms.z + 1) * atoms.z; }),
               medium.sum([](const Atoms& atoms) { return (atoms.z + 1) * atoms.z * atoms.z; }),
               medium.sum([](const Atoms& atoms) { return atoms.z + 1; })} {
  for (int node = 0; node < PairGrid::nodes; ++node) {
    const double energy = PairGrid::node(node);
    const double least = mass / energy;
    // Near the threshold the formula fails, and the energy is shared evenly.
    spectra_.push_back(spectrumOf([&](double x) {
      return energy < 2 * MeV ? 0 : (1 - 2 * least) * pairDensity(medium, energy, between(least, 0.5, x));
    }));
    integrals_.add(energy, spectra_.back().integral);
  }
}

double PairProduction::rate(double energy) const {
  if (energy >= lastFitted) {
    return integrals_(energy);
  }
  const double x = log(max(energy, firstFitted) / mass);
  double microbarns = 0;
  for (int term = 0; term < 3; ++term) {
    const double* c = fit[term];
    microbarns += weights_[term] * (c[0] + x * (c[1] + x * (c[2] + x * (c[3] + x * (c[4] + x * c[5])))));
  }
  const double onset = clamp((energy - 2 * mass) / (firstFitted - 2 * mass), 0.0, 1.0);
  return max(microbarns, 0.0) * 1e-6 * barn * onset * onset;
}

}  // namespace bt::em::detail

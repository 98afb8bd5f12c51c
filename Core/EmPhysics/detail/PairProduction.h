#pragma once

#include "Core/EmPhysics/detail/Medium.h"
#include "Core/EmPhysics/detail/Tabulation.h"

namespace bt::em::detail {

/// dN/dx per mm for one lepton's share x of the photon's energy: Bethe and Heitler's cross section with
/// screening, the Coulomb correction above 50 MeV and the LPM effect above 100 GeV.
double pairDensity(const Medium& medium, double energy, double share);

class PairProduction {
public:
  explicit PairProduction(const Medium& medium);

  /// Per mm.
  double rate(double energy) const;
  /// One for each node of PairGrid, in twice the softer lepton's share of the kinetic energy.
  const std::vector<Spectrum>& spectra() const { return spectra_; }

private:
  /// Sums over the atoms of (Z + 1) times Z, Z^2 and 1.
  std::array<double, 3> weights_;
  std::vector<Spectrum> spectra_;
  CoarseCurve integrals_;
};

}  // namespace bt::em::detail

#pragma once

#include "Core/EmPhysics/detail/Medium.h"
#include "Core/EmPhysics/detail/Tabulation.h"

namespace bt::em::detail {

/// The photoelectric effect and Rayleigh scattering in a medium, from XCOM's cross sections. Rates are per
/// mm.
class PhotonOnAtoms {
public:
  explicit PhotonOnAtoms(const Medium& medium);

  double photoelectricRate(double energy) const;
  double rayleighRate(double energy) const;

  /// A shell's share of its element's cross section follows from the jump at its edge.
  Shells shellsAt(double energy) const;

  /// Straight lines between knots, on logarithmic axes.
  struct Curve {
    std::vector<double> logEnergies, logRates;

    double operator()(double logEnergy) const;
  };

private:
  struct Edge {
    double energy, jump;
  };

  struct Element {
    Curve photoelectric, rayleigh;
    std::vector<Edge> edges;  ///< from the K shell outwards
  };

  std::vector<Element> elements_;
};

/// Compton scattering per mm, by the fit in Geant4's Physics Reference Manual, which allows for binding.
double comptonRate(const Medium& medium, double energy);

/// Thomson's cross section times the square of Moliere's form factor; see rayleighScale.
Spectrum rayleighSpectrum(const Medium& medium, double energy);

}  // namespace bt::em::detail

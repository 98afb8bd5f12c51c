#pragma once

// What Bethe's formula needs to know of a material.

#include "Core/Material/Material.h"

namespace bt {

/// In GeV: the material's own value, else the one tabulated under its name, else Bragg's average.
double meanExcitationEnergy(const Material& material);

/// Sternheimer's parametrisation of the density effect, in x = log10(beta gamma).
struct DensityEffect {
  double c, x0, x1, a, m, delta0;

  double delta(double betaGammaSquared) const;
};

/// The parameters of Sternheimer, Berger and Seltzer (1984) for a material of their list, or for one that is
/// nearly a pure element at about its usual density. Else the general rule of Sternheimer and Peierls (1971).
DensityEffect densityEffect(const Material& material);

}  // namespace bt

#pragma once

// The Landau-Pomeranchuk-Migdal effect, in Migdal's form with the approximations of Stanev et al., Phys. Rev.
// D25 (1982) 1291.

#include "Core/EmPhysics/detail/Medium.h"

namespace bt::em::detail {

/// Migdal's xi G and xi phi, which multiply the terms with and without a spin flip. Both are 1 without the
/// effect.
struct Suppression {
  double flip, noFlip;
};

/// `bare` is Migdal's s for xi = 1: sqrt(E_LPM k / (8 E E')), for a photon k and leptons E and E'.
/// `polarisation` is Ter-Mikaelian's 1 + kp^2 / k^2.
inline Suppression lpmSuppression(const Atoms& atoms, double bare, double polarisation) {
  const double logLeast = 2 * (atoms.logCubeRoot - 5.21575);  // of s1 = (Z^(1/3) / 184.15)^2
  const double logRootTwoLeast = logLeast + std::numbers::ln2 / 2;
  const double h = clamp(log(bare) / logRootTwoLeast, 0.0, 1.0);
  const double s = polarisation * bare / sqrt(1 + h - 0.08 * (1 - h) * h * (2 - h) / logRootTwoLeast);
  const double s2 = s * s;
  const double phi =
      s < 1.55 ? 1 - exp(-6 * s * (1 + (3 - pi<double>)*s) + s * s2 / (0.623 + 0.796 * s + 0.658 * s2))
               : 1 - 0.01190476 / (s2 * s2);
  double g = 1 - 0.0230655 / (s2 * s2);
  if (s < 0.415827) {
    const double psi = 1 - exp(-4 * s - 8 * s2 / (1 + s * (3.936 + s * (4.97 + s * (-0.05 + 7.5 * s)))));
    g = 3 * psi - 2 * phi;
  } else if (s < 1.9156) {
    g = 1 - 2 / (1 + exp(2 * (-0.160723 + s * (3.75503 + s * (-1.798138 + s * (0.672827 - 0.120772 * s))))));
  }
  // The approximations must not turn the suppression into a gain.
  const double xi = s > 0.57 ? 1 / phi : min(1 + clamp(log(s) / logLeast, 0.0, 1.0), 1 / phi);
  return {xi * g, xi * phi};
}

}  // namespace bt::em::detail

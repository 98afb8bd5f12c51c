#pragma once

// Electrons and positrons on the electrons of a medium. Rates and losses are per mm.

#include "Core/EmPhysics/detail/Medium.h"

namespace bt::em::detail {

/// The loss in collisions below the threshold, by Berger and Seltzer's formula (ICRU Report 37).
double collisionLoss(const Medium& medium, double energy, double threshold, bool positron);

/// Moller or Bhabha scattering above the threshold.
double ionisationRate(const Medium& medium, double energy, double threshold, bool positron);

/// Annihilation into two photons, by Heitler's formula.
double annihilationRate(const Medium& medium, double energy);

}  // namespace bt::em::detail

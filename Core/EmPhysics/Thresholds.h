#pragma once

#include "Core/Material/Material.h"

namespace bt::em {

/// Ranges in mm, below which secondaries of bremsstrahlung and ionisation count as continuous loss.
struct RangeCuts {
  double photon = 0.7;
  double electron = 0.7;
};

/// The same as energies in GeV.
struct Thresholds {
  double photon, electron;
};

inline constexpr double lowestThreshold = 0.99e-6;
inline constexpr double highestThreshold = 10;

/// By the rough formulae that Geant4 keeps for this purpose, so that a cut means the same in both programs.
/// Throws an InputError for a bad material, and for a cut that is negative or not a number.
Thresholds thresholdsFor(const Material& material, const RangeCuts& cuts);

}  // namespace bt::em

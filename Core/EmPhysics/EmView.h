#pragma once

// What kernels see of the physics tables. Energies are kinetic and in GeV; lengths are in mm.

#include "Core/Base/Units.h"
#include "Core/EmPhysics/detail/Layout.h"

namespace bt::em {

/// Electrons and positrons stop at this energy.
inline constexpr float lowestEnergy = 1e-6F;
/// The tables end here.
inline constexpr float highestEnergy = 16384.0F;
/// The electron mass with which the energies of every final state add up exactly.
inline constexpr float electronMass = static_cast<float>(constants::electronMass);

/// Each table has a row for each couple, or for its electron and then its positron.
struct EmView {
  Span<const detail::LeptonConstants> constants;
  Span<const detail::Node> slowing;       ///< range, stopping power, transport length, bound on the rates
  Span<const detail::Node> leptonRates;   ///< ionisation, bremsstrahlung, annihilation; Urban's charge factor
  Span<const detail::Node> rangeGuesses;  ///< the energies at the two ends of a bin in range
  Span<const float> bremsstrahlungSpectra;

  Span<const detail::Node> photonRates;  ///< photoelectric, Compton, pair, Rayleigh
  Span<const detail::Shells> shells;
  Span<const float> pairSpectra;
  Span<const float> rayleighSpectra;
  Span<const detail::Node> majorants;  ///< a row for each group: the values at the two ends of a bin
};

/// An electron or a positron in a couple: a material with its production thresholds.
template <class Real>
struct Lepton {
  Real energy;
  IntOf<Real> couple;
  MaskOf<Real> positron;

  BT_KERNEL IntOf<Real> row() const { return couple + couple + oneIf<IntOf<Real>>(positron); }
};

template <class Real>
struct Photon {
  Real energy;
  IntOf<Real> couple;
};

/// What happens to a particle next. Lanes hold these as ints.
struct Process {
  static constexpr int none = 0;
  static constexpr int ionisation = 1;
  static constexpr int bremsstrahlung = 2;
  static constexpr int annihilation = 3;
  static constexpr int annihilationAtRest = 4;
  static constexpr int photoelectric = 5;
  static constexpr int compton = 6;
  static constexpr int pairProduction = 7;
  static constexpr int rayleigh = 8;
};

}  // namespace bt::em

#pragma once

#include "Core/Base/Units.h"

namespace bt::units {

inline constexpr double eV = 1e-9;

}  // namespace bt::units

/// Values from the Review of Particle Physics.
namespace bt::constants {

inline constexpr double avogadro = 6.02214076e23;
inline constexpr double fineStructure = 1 / 137.035999084;
inline constexpr double electronRadius = 2.8179403262e-12;  ///< the classical one, in mm
inline constexpr double hbarC = 1.973269804e-13;            ///< GeV mm

}  // namespace bt::constants

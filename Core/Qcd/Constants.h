#pragma once

namespace bt::qcd {

inline constexpr double colours = 3;
inline constexpr double cF = 4.0 / 3, cA = 3, tR = 0.5;

inline constexpr double zMass = 91.1876;
/// Default pole masses [GeV]. Lighter quarks have none.
inline constexpr double charmMass = 1.5, bottomMass = 4.8;

/// Just above the masses of D+ D- and B0 anti-B0 [GeV]: below them the flavour cannot end in open mesons.
inline constexpr double openCharm = 3.74, openBottom = 10.56;

}  // namespace bt::qcd

#pragma once

/// Inside the program, energies are in GeV, lengths in mm, times in ns and fields in tesla.
namespace bt::units {

inline constexpr double mm = 1;
inline constexpr double um = 1e-3;
inline constexpr double cm = 10;
inline constexpr double m = 1e3;
inline constexpr double GeV = 1;
inline constexpr double keV = 1e-6;
inline constexpr double MeV = 1e-3;
inline constexpr double TeV = 1e3;
inline constexpr double ns = 1;
inline constexpr double tesla = 1;

}  // namespace bt::units

/// Values from the Review of Particle Physics.
namespace bt::constants {

/// A unit charge bends with radius pT / (bending * B); GeV / (tesla mm).
inline constexpr double bending = 0.299792458e-3;
inline constexpr double electronMass = 0.51099895e-3;
inline constexpr double pionMass = 0.13957039;
inline constexpr double lightSpeed = 299.792458;  ///< mm / ns

}  // namespace bt::constants

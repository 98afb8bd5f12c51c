#pragma once

#include <array>
#include <string>

#include "Core/Data/Particles.h"
#include "Core/Geometry/Geometry.h"

namespace bt {

/// A test beam: equal particles from one point, in GeV and mm.
struct Beam {
  int pdgId = 11;
  double energy = 10;  ///< kinetic
  std::array<double, 3> position{};
  std::array<double, 3> direction{1, 0, 0};  ///< of any length but 0
  int multiplicity = 1;
};

/// The PDG code of an electron, positron or photon, from its name in any case or from that code as text.
/// Throws InputError for anything else.
int beamParticleNamed(const std::string& name);

/// Throws InputError, with the world's name and place, if the beam starts outside it.
void checkStartsInside(const Beam& beam, const geo::Geometry& geometry);

/// So many events, all alike.
Particles particlesOf(const Beam& beam, int events);

}  // namespace bt

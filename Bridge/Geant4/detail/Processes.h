#pragma once

// This thread's particles and processes in Geant4.

#include <array>

#include "Core/Transport/Handover.h"

class G4HadronicProcess;
class G4Material;
class G4ParticleDefinition;
class G4VProcess;

namespace bt::geant4 {

inline constexpr std::array offloadedParticles{11, -11, 22};
inline constexpr const char* handoverName = "bunchtrain";

G4ParticleDefinition* particleOf(int pdgId);

/// The process that takes a track from Geant4, and counts as the creator of one that returns.
const G4VProcess* handoverProcess(int pdgId);

/// Geant4's own process of that kind, or else the handover process.
const G4VProcess* processOf(int pdgId, transport::ReportedStep::End end);

/// The gamma- or electro-nuclear process; null if the physics list has no active one.
G4HadronicProcess* nuclearProcess(int pdgId);

/// Per mm, at that energy in GeV.
double nuclearRate(G4HadronicProcess& process, int pdgId, const G4Material& material, double energy);

}  // namespace bt::geant4

#pragma once

// Particle tables as JSON; see docs/particles.md. Bad input throws InputError with file, line and cause.

#include <string>

#include "Core/Species/ParticleTable.h"

namespace bt {

ParticleTable readParticleTable(const std::string& path);

ParticleTable shippedParticleTable();

}  // namespace bt

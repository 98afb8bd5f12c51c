#pragma once

#include "Core/Species/ParticleTable.h"

namespace bt {

/// A small table from the constituent quark model, for checks that read no file: the pseudoscalar and vector
/// mesons and the ground-state baryons, with modes of every kind. It is not for physics.
ParticleTable modelParticleTable();

}  // namespace bt

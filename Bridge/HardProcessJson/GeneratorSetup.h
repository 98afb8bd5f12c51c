#pragma once

#include "Bridge/Framework/Setup.h"
#include "Bridge/HardProcessJson/HardProcessKeys.h"
#include "Core/HardProcess/PartonGenerator.h"

namespace bt {

/// With the job's model.
Integrand makeIntegrand(const HardProcessKeys& keys, Setup& setup);

/// Builds the generator with the job's model. Adapts it on the job's device and threads, or loads its state.
PartonGenerator makePartonGenerator(const HardProcessKeys& keys, Setup& setup);

}  // namespace bt

#pragma once

#include "Core/SelfCheck/Stage.h"

namespace bt::detail {

/// Triplets and quadruplets from pixel layers and crossed strips, with a hit mask.
Stage seedingStage(int events, int particlesPerEvent);

}  // namespace bt::detail

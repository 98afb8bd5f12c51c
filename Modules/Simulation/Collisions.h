#pragma once

#include "Bridge/Framework/Plugin.h"

namespace bt {

/// Adds MinimumBias and PileUp.
void addCollisionModules(Registry& registry);

}  // namespace bt

#pragma once

#include "Bridge/Framework/Plugin.h"

namespace bt {

/// Events that together hold enough rows to be worth a launch.
int eventsPerBatch(Backend backend, std::int64_t rowsPerEvent);

/// Adds MinimumBias and PileUp.
void addCollisionModules(Registry& registry);

}  // namespace bt

#pragma once

#include <vector>

#include "Core/SelfCheck/Stage.h"

namespace bt::detail {

/// Pile-up, and the tracker simulation on modules with maps.
std::vector<Stage> simulationStages(int events, int particlesPerEvent);

}  // namespace bt::detail

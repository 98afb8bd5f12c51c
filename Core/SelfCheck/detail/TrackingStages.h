#pragma once

#include <vector>

#include "Core/SelfCheck/Stage.h"

namespace bt::detail {

/// Gun, simulation, seeds, both kinds of finding, and the fit, in a barrel with endcaps and material.
/// Each gets the inputs that `scalar` made, so a fault shows in its own stage only.
std::vector<Stage> trackingStages(int events, int particlesPerEvent);

}  // namespace bt::detail

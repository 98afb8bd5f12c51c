#pragma once

#include "Core/SelfCheck/Stage.h"

namespace bt::detail {

/// The way to the calorimeter, clusters and V0s.
std::vector<Stage> reconstructionStages(int events, int particlesPerEvent);

}  // namespace bt::detail

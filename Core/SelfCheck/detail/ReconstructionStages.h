#pragma once

#include "Core/SelfCheck/Stage.h"

namespace bt::detail {

/// The way to the calorimeter, clusters, V0s, and jets and lepton pairs.
std::vector<Stage> reconstructionStages(int events, int particlesPerEvent);

}  // namespace bt::detail

#pragma once

#include <vector>

#include "Core/SelfCheck/Stage.h"

namespace bt::detail {

/// The final fit, selection, masking and merging.
std::vector<Stage> selectionStages(int events, int particlesPerEvent);

}  // namespace bt::detail

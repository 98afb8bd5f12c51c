#pragma once

#include "Core/SelfCheck/Stage.h"

namespace bt::detail {

/// From e+ e- at the Z pole to histograms.
std::vector<Stage> generatorStages(int events);

}  // namespace bt::detail

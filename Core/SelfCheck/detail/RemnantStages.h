#pragma once

#include "Core/SelfCheck/Stage.h"

namespace bt::detail {

/// Top pairs with a jet, through their decays and the beam remnants to hadrons.
std::vector<Stage> remnantStages(int events);

}  // namespace bt::detail

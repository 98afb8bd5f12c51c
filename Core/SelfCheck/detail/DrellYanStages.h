#pragma once

#include "Core/SelfCheck/Stage.h"

namespace bt::detail {

/// Lepton pairs from protons at NLO, and the shower of their incoming and final partons.
std::vector<Stage> drellYanStages(int events);

}  // namespace bt::detail

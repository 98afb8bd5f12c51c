#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "Core/Process/StandardModel.h"

namespace bt {

/// Random on-shell momenta of some hundred GeV, in the centre-of-mass frame, for checks and timings. They
/// follow no physical density. The layout is that of PointMomenta, with `count` as the stride.
std::vector<double> trialPoints(const StandardModel& model, std::span<const int> pdgIds, int count,
                                std::uint64_t seed);

}  // namespace bt

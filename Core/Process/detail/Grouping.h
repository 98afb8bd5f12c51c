#pragma once

#include <vector>

#include "Core/Process/Process.h"

namespace bt::detail {

/// Joins the subprocesses that differ only by the names of flavours with equal couplings, by the order of the
/// final particles, by the exchange of the beams, or by CP. A group's first member is the group's own legs.
std::vector<SubprocessGroup> groupSubprocesses(const std::vector<std::vector<int>>& subprocesses);

}  // namespace bt::detail

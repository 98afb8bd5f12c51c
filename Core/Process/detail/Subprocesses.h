#pragma once

#include <vector>

#include "Core/Process/detail/ProcessText.h"

namespace bt::detail {

/// Every choice of particles for the legs that has a tree diagram at the lowest electroweak order, with each
/// final state in one order only. Throws InputError with the bare cause if there is none.
std::vector<std::vector<int>> findSubprocesses(const std::vector<NamedLeg>& legs);

}  // namespace bt::detail

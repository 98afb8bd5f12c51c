#pragma once

#include "Core/SelfCheck/Stage.h"

namespace bt::detail {

/// Prefix sums, compaction and grouping of that many random numbers.
Stage primitivesStage(int items);

}  // namespace bt::detail

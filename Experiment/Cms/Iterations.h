#pragma once

#include "Core/Tracking/IterationConfig.h"

namespace bt {

/// One pass over any seeds, for either of CMS's trackers. It needs none of CMS's own standard functions.
IterationConfig cmsDefaultIteration(const Detector& tracker);

}  // namespace bt

#pragma once

#include <vector>

#include "Core/SelfCheck/Stage.h"

namespace bt {

/// Every stage that launches kernels, each on one batch of that size. A stage that joins this list joins
/// `bunchtrain selfcheck`, `make gpu-check` and the tests of the backends.
std::vector<Stage> selfCheckStages(int events, int particlesPerEvent);

}  // namespace bt

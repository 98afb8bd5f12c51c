#pragma once

#include "Core/SelfCheck/Stage.h"

namespace bt::detail {

/// Soft photons and their showers in rings of lead and argon with a grid, in a mapped field.
Stage transportStage(int events, int particlesPerEvent);

}  // namespace bt::detail

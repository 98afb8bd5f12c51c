#pragma once

#include <cstdint>
#include <vector>

#include "Core/Data/EventInfo.h"
#include "Core/Data/Particles.h"

namespace bt::hepmc3 {

/// What is read of some events.
struct Events {
  std::vector<std::uint64_t> numbers;  ///< as in the file; negative ones wrap around
  Particles particles;
  EventInfo info;
  /// Particles whose stated mass did not fit their energy, and gave way to it.
  std::int64_t massesFromEnergy = 0;
};

}  // namespace bt::hepmc3

#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "Core/Data/EventInfo.h"
#include "Core/Data/HardInfo.h"
#include "Core/Data/Particles.h"

namespace bt::hepmc3 {

/// The hard process behind a record. Either part may be missing.
struct HardEvents {
  const HardInfo* info = nullptr;
  const Particles* particles = nullptr;  ///< before the shower, which replaces the incoming partons
};

/// The lines of these events, with the shortest digits that read back exactly. Without `info`, weights are 1
/// and the cross section is 0. Throws InputError for a value that is not finite or a history that is broken.
std::string formatEvents(std::span<const std::uint64_t> numbers, const Particles& particles,
                         const EventInfo* info, const HardEvents& hard = {});

}  // namespace bt::hepmc3

#pragma once

#include "Core/Decay/Decayer.h"

namespace bt::detail::cascade {

/// Decays one batch, a generation at a time.
DecayedEvents runCascade(Queue& queue, const DecayModel& model, const Particles& events,
                         const RandomKey<>& key, std::span<const std::uint64_t> numbers);

}  // namespace bt::detail::cascade

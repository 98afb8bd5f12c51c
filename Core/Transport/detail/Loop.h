#pragma once

#include <array>

#include "Core/Compute/Queue.h"
#include "Core/Data/Particles.h"
#include "Core/Transport/detail/PoolKernels.h"
#include "Core/Transport/detail/Tables.h"

namespace bt::transport {

/// What a batch's showers leave, on the host and in no particular order.
struct Harvest {
  std::vector<EventStart> starts;
  std::vector<std::int64_t> sums;
  std::vector<Deposit> deposits;  ///< one for each key
  std::vector<Track> escapes;
};

/// Runs one batch to its end. Only counters reach the host before that.
Harvest runLoop(Queue& queue, const Tables& tables, const Particles& particles, const RandomKey<>& key,
                std::span<const std::uint64_t> events);

}  // namespace bt::transport

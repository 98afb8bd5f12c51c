#pragma once

#include "Core/Compute/Queue.h"
#include "Core/Data/Particles.h"
#include "Core/Transport/detail/Tables.h"

namespace bt::transport {

/// What a batch's showers leave, in no particular order.
struct Harvest {
  Buffer<EventStart> starts;
  Buffer<Primary> primaries;
  Buffer<std::int64_t> sums;
  Buffer<Deposit> deposits;
  Buffer<Escape> escapes;
  Tallies tallies;  ///< shows the used part of these, with one deposit for each key
};

/// Runs one batch to its end. Only counters reach the host.
Harvest runLoop(Queue& queue, const Tables& tables, const Particles& particles, const RandomKey<>& key,
                std::span<const std::uint64_t> events);

/// What handed tracks leave, on the host and in no particular order.
struct HandedHarvest {
  std::vector<ReportedStep> steps;
  std::vector<Escape> escapes;
  std::vector<std::int64_t> sums;
  int flushes = 0;  ///< of the steps, before the end
};

HandedHarvest runLoop(Queue& queue, const Tables& tables, std::span<const HandedTrack> tracks,
                      double unitsPerGeV, int hitLimit);

}  // namespace bt::transport

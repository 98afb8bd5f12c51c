#pragma once

#include <span>
#include <vector>

#include "Core/Compute/Lineage.h"
#include "Core/Compute/Queue.h"

namespace bt {

/// The events' numbers as lanes load them: all lower halves, then all upper ones.
inline Buffer<std::uint32_t> uploadEventHalves(Queue& queue, std::span<const std::uint64_t> numbers) {
  std::vector<std::uint32_t> halves(2 * numbers.size());
  for (std::size_t event = 0; event < numbers.size(); ++event) {
    const Lineage<> lineage = eventLineage(numbers[event]);
    halves[event] = lineage.eventLow;
    halves[numbers.size() + event] = lineage.eventHigh;
  }
  return queue.upload(halves);
}

}  // namespace bt

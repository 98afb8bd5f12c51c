#pragma once

#include <cstdint>
#include <numeric>

#include "Core/Data/Product.h"

namespace bt {

/// One row for each event that is read from a file in which events are missing, as after a filter or in a
/// shard. A source numbers its events from 0, so this keeps the numbers that they had.
struct EventOrigin final : Product {
  static constexpr const char* typeName = "EventOrigin";
  static constexpr int version = 1;

  Column<std::uint64_t> event;

  static EventOrigin of(const std::vector<std::uint64_t>& numbers) {
    EventOrigin origin;
    const std::span<int> rows = origin.offsets.reset(std::ssize(numbers) + 1);
    std::iota(rows.begin(), rows.end(), 0);
    origin.event = numbers;
    return origin;
  }

protected:
  void describe(Layout& layout) override { layout.column("event", event); }
};

/// The numbers that a batch's events had in their file, if they come with an origin; else `numbers`.
inline std::span<const std::uint64_t> originalNumbers(const EventOrigin* origin,
                                                      std::span<const std::uint64_t> numbers) {
  return origin != nullptr && origin->size() == std::ssize(numbers) ? origin->event.host() : numbers;
}

}  // namespace bt

#pragma once

#include <cstdint>

#include "Core/Data/Product.h"

namespace bt {

/// One row for each event that is read from a file in which events are missing, as after a filter or in a
/// shard. A source numbers its events from 0, so this keeps the numbers that they had.
struct EventOrigin final : Product {
  static constexpr const char* typeName = "EventOrigin";
  static constexpr int version = 1;

  Column<std::uint64_t> event;

protected:
  void describe(Layout& layout) override { layout.column("event", event); }
};

}  // namespace bt

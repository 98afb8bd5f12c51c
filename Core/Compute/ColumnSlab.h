#pragma once

#include "Core/Compute/Queue.h"

namespace bt {

/// Columns of one length, cut from one allocation. A vector may be loaded from any row, also the last.
class ColumnSlab {
public:
  /// Room for columns whose elements add up to that many bytes.
  ColumnSlab(Queue& queue, int rows, int rowBytes)
      : rows_{rows},
        // An odd number of cache lines keeps the columns in different cache sets.
        stride_{(rows / 32 + 1) * std::int64_t{32} + 16},
        lines_{queue.allocate<Line>(stride_ * rowBytes / std::int64_t{sizeof(Line)})} {}

  template <class T>
  Span<T> take() {
    static_assert(sizeof(T) % 4 == 0);
    auto* start = reinterpret_cast<T*>(lines_.span().data() + used_);
    used_ += stride_ * std::int64_t{sizeof(T)} / std::int64_t{sizeof(Line)};
    assert(used_ <= lines_.size());
    return {start, rows_};
  }

private:
  struct Line {
    std::byte bytes[64];
  };

  int rows_;
  std::int64_t stride_;
  std::int64_t used_ = 0;
  Buffer<Line> lines_;
};

}  // namespace bt

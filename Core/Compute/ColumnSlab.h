#pragma once

#include "Core/Compute/Queue.h"

namespace bt {

/// Columns of one length, cut from one allocation. A vector may be loaded from any row, also the last.
class ColumnSlab {
public:
  /// Room for columns whose elements add up to that many bytes.
  ColumnSlab(Queue& queue, int rows, int rowBytes)
      : rows_{rows},
        stride_{strideFor(rows)},
        lines_{queue.allocate<Line>(stride_ * rowBytes / std::int64_t{sizeof(Line)})} {}

  /// From one column to the next. An odd number of cache lines keeps them in different cache sets.
  static int strideFor(int rows) { return (rows / 32 + 1) * 32 + 16; }

  template <class T>
  Span<T> take() {
    return takeSeveral<T>(1).first(rows_);
  }

  template <class T>
  Span<T> takeSeveral(int columns) {
    static_assert(sizeof(T) % 4 == 0);
    detail::checkElementCount(columns * stride_);
    auto* start = reinterpret_cast<T*>(lines_.span().data() + used_);
    used_ += columns * stride_ * std::int64_t{sizeof(T)} / std::int64_t{sizeof(Line)};
    assert(used_ <= lines_.size());
    return {start, static_cast<int>(columns * stride_)};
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

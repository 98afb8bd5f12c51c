#pragma once

#include <string_view>
#include <vector>

#include "Core/Compute/Column.h"
#include "Core/Pdf/detail/AxisLanes.h"

namespace bt::detail {

/// The column on the queue's device, or on the host if there is no queue.
template <class T>
Span<const T> spanOf(const Column<T>& column, Queue* queue) {
  return queue != nullptr ? column.on(*queue) : column.onHost();
}

/// The tables behind an AxisView.
class Axis {
public:
  /// Throws InputError, with `name`, unless the knots are positive, not all equal, and none falls.
  Axis(std::string_view name, const std::vector<double>& knots, bool cubic, bool logarithmic);

  AxisView view(Queue* queue) const;

private:
  AxisView constants_;
  Column<Packed<double>> intervals_;
  Column<double> ends_;
  Column<Packed<double>> cells_;
};

}  // namespace bt::detail

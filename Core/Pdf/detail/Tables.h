#pragma once

// What a Pdf owns. Views are of a queue's device, or of the host if there is no queue.

#include <optional>

#include "Core/Pdf/PdfGrid.h"
#include "Core/Pdf/detail/AlphaSLanes.h"
#include "Core/Pdf/detail/Axis.h"
#include "Core/Pdf/detail/DensityLanes.h"

namespace bt::detail {

class DensityTables {
public:
  explicit DensityTables(const PdfGrid& grid);
  DensityView view(Queue* queue) const;

private:
  Axis x_, q2_;
  Column<Packed<double>> values_;
  DensityView constants_;
};

class AlphaSTables {
public:
  explicit AlphaSTables(const AlphaSTable& table);
  explicit AlphaSTables(const AlphaSSeries& series);
  AlphaSView view(Queue* queue) const;

private:
  std::optional<Axis> q2_;
  Column<Packed<double>> values_;
  Column<SeriesRange> ranges_;
  AlphaSView constants_;
};

}  // namespace bt::detail

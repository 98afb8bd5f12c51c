#pragma once

#include "Core/Compute/Column.h"
#include "Core/Simulation/detail/TrackerView.h"

namespace bt::detail {

/// Owns what a TrackerView shows.
class TrackerTables {
public:
  explicit TrackerTables(const Detector& detector);

  TrackerView on(Queue& queue) const;

private:
  void addLayers(const Detector& detector);
  void fillGrid(const Detector& detector);

  TrackerView view_{};  // without its spans
  Column<TrackerLayer> layers_;
  Column<Surface> cylinders_, discs_;
  Column<Plane> planes_;
  Column<int> gridOffsets_, gridPlanes_;
  Column<DeadRegion> deadRegions_;
  Column<FieldCell> field_;
  Column<MaterialCell> material_;
};

}  // namespace bt::detail

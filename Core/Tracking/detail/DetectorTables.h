#pragma once

#include "Core/Field/FieldTable.h"
#include "Core/Tracking/detail/DetectorView.h"

namespace bt::detail {

/// Owns what a DetectorView shows. It goes to a device once.
class DetectorTables {
public:
  explicit DetectorTables(const Detector& detector);

  DetectorView on(Queue& queue) const;
  /// For plain code on the host.
  DetectorView host() const;

private:
  template <class ToSpan>
  DetectorView view(ToSpan toSpan) const;

  Column<LayerRecord> layers_;
  Column<ModuleRecord> modules_;
  Column<DeadRecord> deadRegions_;
  Column<float> radiationLengths_, xi_;
  FieldTable field_;
  MaterialMapView materialMap_;
};

}  // namespace bt::detail

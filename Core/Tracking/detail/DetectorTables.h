#pragma once

#include "Core/Compute/Column.h"
#include "Core/Tracking/IterationConfig.h"
#include "Core/Tracking/detail/Records.h"

namespace bt::detail {

/// A detector as kernels read it. It goes to a device once.
class DetectorTables {
public:
  DetectorTables(const Detector& detector, const std::vector<LayerWindow>& windows);

  Column<LayerRecord> layers;
  SolenoidField field;
};

}  // namespace bt::detail

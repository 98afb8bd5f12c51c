#pragma once

#include "Core/Tracking/Detector.h"

namespace bt::trackml {

/// A thin coil without iron, about the z axis. In mm and tesla.
struct Solenoid {
  double radius, halfLength, central;
  double centreZ = 0;
};

/// Its field out to `rMax`, which must lie inside the coil, and to `zMax` on either side.
RzGrid<FieldCell> fieldMapOf(const Solenoid& coil, float rMax, float zMax);

}  // namespace bt::trackml

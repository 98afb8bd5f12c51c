#pragma once

#include <array>

#include "Core/Tracking/Detector.h"

namespace bt {

/// normal x u.
std::array<double, 3> vAxisOf(const SensorModule& module);

/// The corners of the module's middle plane, in order around it.
std::array<std::array<double, 3>, 4> cornersOf(const SensorModule& module);

struct RzBox {
  double rMin, rMax, zMin, zMax;

  void include(const RzBox& other);
};

/// The smallest box that holds the module's middle plane.
RzBox boundsOf(const SensorModule& module);

}  // namespace bt

#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "Core/SelfCheck/Stage.h"

namespace bt {

/// `scalar` at the narrowest instruction set, which is the reference, and then every other backend and
/// instruction set that can run here.
std::vector<DeviceOptions> devicesPresent(int gpu);

/// Prints a row for each stage on each device, and returns how many differ from the first device or throw.
int compareStages(std::ostream& out, const std::vector<Stage>& stages, const std::vector<Device>& devices);

/// The kernels that the device has launched and that were not compiled for CUDA.
std::vector<std::string> kernelsWithoutCudaTwin(const Device& device);

}  // namespace bt

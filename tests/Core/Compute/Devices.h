#pragma once

#include <string>
#include <vector>

#include "Core/Compute/Device.h"

namespace bt {

/// `scalar` first; then `cpu` in each instruction set that was built, `emulated`, and `cuda` if a GPU
/// answers.
inline std::vector<Device> everyDevice() {
  std::vector<Device> devices{Device{{.backend = "scalar"}}};
  for (const std::string& set : usableInstructionSets()) {
    devices.push_back(Device{{.backend = "cpu", .instructionSet = set}});
  }
  devices.push_back(Device{{.backend = "emulated"}});
  if (whyNoCuda().empty()) {
    devices.push_back(Device{{.backend = "cuda"}});
  }
  return devices;
}

inline std::string labelOf(const Device& device) {
  return nameOf(device.backend()) + (" " + device.instructionSet());
}

}  // namespace bt

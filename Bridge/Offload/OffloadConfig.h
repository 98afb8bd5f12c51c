#pragma once

// Internal: the settings of an offload. docs/geant4.md explains them.

#include "Core/Compute/Device.h"
#include "Core/Transport/TransportConfig.h"

namespace bt::offload {

struct OffloadConfig {
  std::vector<std::string> regions;
  DeviceOptions device;
  TransportConfig transport{.profile = {.bins = 0}};
  int trackBuffer = 16'384;
  int hitBuffer = 1 << 20;
  double flushThreshold = 0.5;
  int maxCrossings = 100;
  int fieldCells = 256;
  double fieldTolerance = 0.01;
  bool steppingAction = false;
  bool summary = true;
};

/// From a JSON file, with its includes, or from JSON text. Throws InputError.
OffloadConfig readOffloadConfig(const std::string& fileOrText);

}  // namespace bt::offload

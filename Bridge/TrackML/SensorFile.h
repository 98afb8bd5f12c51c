#pragma once

#include <string>
#include <vector>

#include "Core/Tracking/Detector.h"

namespace bt::trackml {

/// The layers of a detectors.csv, ordered by volume_id and then layer_id, without material. `subdetector` is
/// the volume, resolutions are the pitches over sqrt(12), and a module's `id` is
/// 2^24 volume_id + 2^16 layer_id + module_id. Throws InputError.
std::vector<Layer> readLayers(const std::string& path);

}  // namespace bt::trackml

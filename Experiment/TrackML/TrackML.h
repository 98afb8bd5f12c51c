#pragma once

#include <vector>

#include "Core/Tracking/Detector.h"

namespace bt::trackml {

/// The detector of the TrackML challenge (arXiv:1904.06778), from the layers of its detectors.csv in any
/// order, each with its volume as `subdetector`. They are numbered from the inside out: barrels 0-9; at +z
/// pixel discs 10-16, short-strip discs 17-22 and long-strip discs 23-28; at -z the same from 29.
/// Throws InputError unless the layers are those 48.
Detector detectorFrom(std::vector<Layer> layers);

}  // namespace bt::trackml

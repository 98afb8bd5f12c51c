#pragma once

// The binary geometry file of CMSSW's stand-alone mkFit, version 3. docs/detectors.md says what it holds.

#include <string>

#include "Core/Tracking/Detector.h"

namespace bt::mkfit {

/// The file has no field and no resolutions; the detector gets mkFit's field and typical resolutions.
/// Throws InputError with the file, the byte and the cause.
Detector readGeometry(const std::string& path);

/// The bytes of such a file. Throws InputError for a detector that the format cannot hold.
std::string encodeGeometry(const Detector& detector);

}  // namespace bt::mkfit

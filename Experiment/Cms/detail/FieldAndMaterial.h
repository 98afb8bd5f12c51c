#pragma once

#include "Core/Tracking/Detector.h"

namespace bt::detail {

/// Gives the detector mkFit's field and its material map of the Phase-1 tracker.
void addCmsFieldAndMaterial(Detector& detector);

}  // namespace bt::detail

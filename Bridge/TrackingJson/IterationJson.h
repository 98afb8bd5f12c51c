#pragma once

// Iteration files, which keep mkFit's keys and centimetres; docs/iterations.md lists the keys.

#include "Bridge/Framework/Json.h"
#include "Core/Base/Catalog.h"
#include "Core/Tracking/IterationConfig.h"

namespace bt {

/// `base` with the keys that `patch` has; null changes nothing. A whole file, which has the lists
/// m_region_order, m_steering_params and m_layer_configs, takes nothing from `base`. Throws InputError, with
/// file and line, for an unknown key or function, or for settings that do not suit the detector.
IterationConfig patchIteration(const IterationConfig& base, const Json& given, const Detector& detector,
                               const Catalogs& catalogs);

/// A whole file: all of mkFit's keys, and those of ours that are in use.
Json iterationToJson(const IterationConfig& iteration, const Detector& detector);

}  // namespace bt

#pragma once

// Iteration files, which keep mkFit's keys and centimetres; docs/formats.md lists the keys.

#include "Bridge/Framework/Json.h"
#include "Core/Base/Catalog.h"
#include "Core/Tracking/IterationConfig.h"

namespace bt {

/// `base` with the keys that `patch` has; null changes nothing. Throws InputError, with file and line, for an
/// unknown key or function, or for settings that do not suit the detector.
IterationConfig patchIteration(const IterationConfig& base, const Json& patch, const Detector& detector,
                               const Catalogs& catalogs);

/// Every key, so that it gives this iteration when patched over any other.
Json iterationToJson(const IterationConfig& iteration, const Detector& detector);

}  // namespace bt

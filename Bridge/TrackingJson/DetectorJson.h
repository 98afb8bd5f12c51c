#pragma once

// Detector files; docs/detectors.md has their keys. Faults throw InputError with file, line and key.

#include <string>

#include "Bridge/Framework/Json.h"
#include "Core/Tracking/Detector.h"

namespace bt {

inline constexpr int detectorFormat = 1;

/// The file's optional `iteration` is left to patchIteration.
Detector detectorFromJson(const Json& json);
Json detectorToJson(const Detector& detector);

// Each replaces a map. An empty object removes it, and null changes nothing.

void setFieldMap(Detector& detector, const Json& map, const std::string& path);
void setMaterialMap(Detector& detector, const Json& map, const std::string& path);

// Each changes the keys that `patch` has; null changes nothing. `path` names the patch in messages.

void patchField(Detector& detector, const Json& patch, const std::string& path);
void patchAllLayers(Detector& detector, const Json& patch, const std::string& path);
/// The keys of `patch` are layer numbers.
void patchLayers(Detector& detector, const Json& patch, const std::string& path);

}  // namespace bt

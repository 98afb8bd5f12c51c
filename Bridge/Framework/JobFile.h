#pragma once

#include <string>

#include "Bridge/Framework/Json.h"

namespace bt {

/// Patches `job` by a file's includes and then by the file. A name that is no file is looked up among the
/// shipped jobs. Starting from a null `job`, this loads one.
void applyFile(Json& job, const std::string& name);

/// The same for a file's name or for JSON text, as `--overlay` takes them.
void applyOverlay(Json& job, const std::string& fileOrText);

/// Applies "a.b=VALUE". A value that is not JSON counts as text. Errors name `option` as the place.
void applySetting(Json& job, const std::string& setting, const std::string& option = "--set");

}  // namespace bt

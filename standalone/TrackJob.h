#pragma once

#include "Bridge/Framework/Json.h"
#include "CommandLine.h"

namespace bt {

/// The job of the `track` command, before overlays and settings. Throws InputError.
Json trackJob(const CommandLine& line);

/// The key of setup.detector that takes this file, by its first bytes.
const char* keyOfDetectorFile(const std::string& path);

}  // namespace bt

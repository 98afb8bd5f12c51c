#pragma once

#include "Bridge/Framework/Json.h"
#include "CommandLine.h"

namespace bt {

/// The job of the `track` command, before overlays and settings. Throws InputError.
Json trackJob(const CommandLine& line);

/// The key of setup.detector that takes this value of --detector. A file's follows from its first bytes.
std::string keyOfDetector(const std::string& nameOrFile);

}  // namespace bt

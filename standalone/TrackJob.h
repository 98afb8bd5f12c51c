#pragma once

#include "Bridge/Framework/Json.h"
#include "CommandLine.h"

namespace bt {

/// The job of the `track` command, before overlays and settings. Throws InputError.
Json trackJob(const CommandLine& line);

}  // namespace bt

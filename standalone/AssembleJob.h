#pragma once

#include "Bridge/Framework/Json.h"
#include "CommandLine.h"

namespace bt {

/// The job that a `run`, `config`, `track` or `me` command describes, with all its options applied.
Json assembleJob(const CommandLine& line);

}  // namespace bt

#pragma once

#include "Bridge/Framework/Json.h"
#include "CommandLine.h"
#include "Core/Base/Catalog.h"

namespace bt {

/// For `bunchtrain iteration`: the detector's default iteration after every patch, as a whole file.
Json assembleIteration(const CommandLine& line, const Catalogs& catalogs);

}  // namespace bt

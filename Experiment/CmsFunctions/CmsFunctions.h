#pragma once

#include "Core/Base/Catalog.h"

namespace bt {

/// Adds the standard functions of CMSSW's RecoTracker/MkFitCMS, under their names there. The rules and
/// thresholds are the work of the mkFit team; docs/iterations.md states them.
void addCmsFunctions(Catalogs& catalogs);

}  // namespace bt

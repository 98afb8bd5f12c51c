#pragma once

// Approximations of the CMS tracker, with mkFit's layer numbers. docs/detectors.md gives their sources.

#include "Core/Base/Catalog.h"
#include "Core/Tracking/IterationConfig.h"

namespace bt {

/// Pixel barrel 0-3, inner barrel 4-9, outer barrel 10-17. At +z, pixel discs 18-20, inner discs 21-26 and
/// endcap 27-44; the same at -z from 45. A stereo layer follows its mono partner.
Detector cmsPhase1();

/// Pixel barrel 0-3, tilted barrel 4-9, outer barrel 10-15. At +z, pixel discs 16-27 and double discs 28-37;
/// the same at -z from 38. Each outer module has two sensors, and the first of its two layers is "stereo".
Detector cmsPhase2();

/// Adds the detectors "cms-phase1" and "cms-phase2".
void addCmsDetectors(Catalogs& catalogs);

}  // namespace bt

#pragma once

#include "Core/Base/Catalog.h"
#include "Core/Tracking/IterationConfig.h"

namespace bt {

/// The ideal barrel of "Kalman Filter Tracking on Parallel Architectures" (Cerati et al., 2015): ten
/// cylinders 4 cm apart in a uniform 3.8 T, measuring to 0.1 mm in r-phi and 1 mm in z, with no material.
Detector toyBarrel();
IterationConfig toyBarrelIteration();

/// mkFit's toy geometry CylCowWLids, with its layer numbers: cylinders 0-9, discs 10-18 at +z and 19-27 at
/// -z. The dimensions and the field are the mkFit team's.
Detector mkFitToy();
IterationConfig mkFitToyIteration();

/// Adds the detectors "toy-barrel" and "mkfit-toy", and the seed partitioner "mkfit-toy:eta".
void addToyDetectors(Catalogs& catalogs);

}  // namespace bt

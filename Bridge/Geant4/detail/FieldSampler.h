#pragma once

#include "Bridge/Geant4/detail/LiveGeometry.h"
#include "Core/Transport/TransportConfig.h"

namespace bt::geant4 {

/// This thread's field in the chosen regions: uniform if it is, else as a map of `cells` by `cells` in r and
/// z. Throws InputError if that misses it by more than the tolerance, or if it is not purely magnetic.
MagneticField sampleField(const LiveGeometry& live, int cells, double tolerance);

}  // namespace bt::geant4

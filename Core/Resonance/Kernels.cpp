#include "Core/Compute/ExportKernels.h"
#include "Core/Resonance/detail/ResonanceKernels.h"

using namespace bt::detail;

BT_EXPORT_KERNELS(CountResonanceRows, DecayResonances, WeighForcedDecays)

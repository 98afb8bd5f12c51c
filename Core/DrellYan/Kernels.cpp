#include "Core/Compute/ExportKernels.h"
#include "Core/DrellYan/detail/EventKernels.h"
#include "Core/DrellYan/detail/SetupKernels.h"

using namespace bt::detail;

BT_EXPORT_KERNELS(CorrectDensities, FindPairRates, DrawPairs, WritePairs)

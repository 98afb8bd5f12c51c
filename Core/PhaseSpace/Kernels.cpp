#include "Core/Compute/ExportKernels.h"
#include "Core/PhaseSpace/detail/MapKernel.h"
#include "Core/PhaseSpace/detail/WeighKernel.h"

using namespace bt::detail;

BT_EXPORT_KERNELS(MapPoints, WeighPoints)

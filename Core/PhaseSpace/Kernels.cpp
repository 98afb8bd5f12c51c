#include "Core/Compute/ExportKernels.h"
#include "Core/PhaseSpace/detail/DrawKernel.h"
#include "Core/PhaseSpace/detail/MapKernel.h"
#include "Core/PhaseSpace/detail/WeighKernel.h"

using namespace bt::detail;

BT_EXPORT_KERNELS(DrawCoordinates, MapPoints, CollectPoints, WeighPoints)

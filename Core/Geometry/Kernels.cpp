#include "Core/Compute/ExportKernels.h"
#include "Core/Geometry/detail/RayKernel.h"

BT_EXPORT_KERNELS(bt::geo::detail::TraceRays)

#include "Core/Compute/ExportKernels.h"
#include "Core/Remnant/detail/RemnantKernels.h"

using namespace bt::detail;

BT_EXPORT_KERNELS(PlanRemnants, WriteRemnants)

#include "Core/Compute/ExportKernels.h"
#include "PickKernel.h"

BT_EXPORT_KERNELS(bt::PickRows)

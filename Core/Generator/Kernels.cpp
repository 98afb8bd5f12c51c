#include "Core/Compute/ExportKernels.h"
#include "Core/Generator/detail/AnnihilationKernels.h"

using namespace bt::detail;

BT_EXPORT_KERNELS(DrawUnweighted, DrawFixedOrder, WriteHardEvents)

#include "Core/Analysis/detail/CountKernels.h"
#include "Core/Compute/ExportKernels.h"

using namespace bt::detail;

BT_EXPORT_KERNELS(FindUsedDigits, AddDigits, FoldCopies)

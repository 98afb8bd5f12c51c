#include "Core/Compute/ExportKernels.h"
#include "Core/Lep/detail/FillKernel.h"
#include "Core/Lep/detail/RecordKernel.h"

using namespace bt::detail;

BT_EXPORT_KERNELS(ReadRecords, ListFills)

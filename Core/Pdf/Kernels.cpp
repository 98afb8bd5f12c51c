#include "Core/Compute/ExportKernels.h"
#include "Core/Pdf/detail/PdfKernels.h"

using namespace bt::detail;

BT_EXPORT_KERNELS(FindDensities, FindDensitiesAtScale, FindAlphaS)

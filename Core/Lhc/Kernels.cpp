#include "Core/Compute/ExportKernels.h"
#include "Core/Lhc/detail/LhcKernels.h"

using namespace bt::detail;

BT_EXPORT_KERNELS(FindLeptonPairs, ListJetInputs, BinLhcEvents)

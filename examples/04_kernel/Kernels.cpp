#include "Core/Compute/ExportKernels.h"
#include "FindPtAndEta.h"

BT_EXPORT_KERNELS(bt::kinematics::FindPtAndEta)

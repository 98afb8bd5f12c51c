#include "Core/Compute/ExportKernels.h"
#include "SlabShower.h"
#include "TestKernels.h"

BT_EXPORT_KERNELS(bt::em::Interact, bt::em::Step, bt::em::SlabShower)

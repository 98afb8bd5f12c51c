#include "Core/Compute/ExportKernels.h"
#include "TestKernels.h"

BT_EXPORT_KERNELS(bt::MoveInts, bt::MoveIntsTwice, bt::MoveDoubles, bt::MoveDoublesTwice)

#include "Core/Compute/ExportKernels.h"
#include "TestKernels.h"

using namespace bt;

BT_EXPORT_KERNELS(Evaluate<float>, Evaluate<double>, DrawUntilLucky<float>, DrawUntilLucky<double>,
                  MoveData<float>, MoveData<double>, CarryCovariance, MovePacked, RecordOrder)

#include "Core/Compute/ExportKernels.h"
#include "PickerKernels.h"
#include "TestKernels.h"

using namespace bt;

BT_EXPORT_KERNELS(Evaluate<float>, Evaluate<double>, DrawUntilLucky<float>, DrawUntilLucky<double>,
                  MoveData<float>, MoveData<double>, CarryCovariance, MovePacked, RecordOrder,
                  Twice<Evaluate<float>>, Twice<Evaluate<double>>, Twice<DrawUntilLucky<float>>,
                  Twice<DrawUntilLucky<double>>, Twice<MoveData<float>>, Twice<MoveData<double>>,
                  Twice<MovePacked>, TurnRecords<1>, TurnRecords<2>)

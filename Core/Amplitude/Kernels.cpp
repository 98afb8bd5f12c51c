#include "Core/Amplitude/detail/AmplitudeKernels.h"
#include "Core/Compute/ExportKernels.h"

BT_EXPORT_KERNELS(bt::amplitude::RunOnCore, bt::amplitude::RunOnDevice, bt::amplitude::DrawLabels)

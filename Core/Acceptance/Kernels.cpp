#include "Core/Acceptance/detail/CountKernel.h"
#include "Core/Acceptance/detail/EntryKernel.h"
#include "Core/Compute/ExportKernels.h"

BT_EXPORT_KERNELS(bt::detail::CountChosenParticles, bt::detail::FlyToCalorimeter)

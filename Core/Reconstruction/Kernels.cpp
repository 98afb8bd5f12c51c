#include "Core/Compute/ExportKernels.h"
#include "Core/Reconstruction/detail/ClusterKernels.h"
#include "Core/Reconstruction/detail/V0Kernels.h"

using namespace bt::detail;

BT_EXPORT_KERNELS(FindTowers, SumTowers, MarkSeeds, ListSeeds, MeasureClusters, MarkDisplaced, PairTracks)

#include "Core/Compute/ExportKernels.h"
#include "Core/Compute/detail/PrimitiveKernels.h"
#ifdef __CUDACC__
#include "Core/Compute/detail/CubScans.h"
#endif

using namespace bt::detail;

BT_EXPORT_KERNELS(SumPrefixes, ListFlagged, CountKeys, PlaceByKey, RankWithinKey, InvertPermutation, FindRows,
                  PickOffsets, Fill)

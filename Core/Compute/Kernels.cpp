#include "Core/Compute/ExportKernels.h"
#include "Core/Compute/detail/PrimitiveKernels.h"

using namespace bt::detail;

BT_EXPORT_KERNELS(SumTiles, ScanTiles, CountFlags, ListFlagged, CountKeys, PlaceByKey, RankWithinKey,
                  InvertPermutation, FindRows, Fill)

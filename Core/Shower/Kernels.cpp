#include "Core/Compute/ExportKernels.h"
#include "Core/Shower/detail/EvolutionKernels.h"
#include "Core/Shower/detail/RecordKernels.h"
#include "Core/Shower/detail/VariationKernels.h"

using namespace bt::detail;

BT_EXPORT_KERNELS(FindMostPartons, LoadPartons, NarrowToFloat, SetStartLevels, FindEmissions, FindMomenta,
                  InsertPartons, CopyStore, CountShoweredRows, WriteShowered, StartVariations, VaryScales,
                  WriteVariedInfo)

#include "Core/Compute/ExportKernels.h"
#include "Core/Shower/detail/SystemEvolutionKernels.h"
#include "Core/Shower/detail/SystemRecordKernels.h"

using namespace bt::detail;

BT_EXPORT_KERNELS(SurveyEvents, LoadPartons, NarrowToFloat, SetStartLevels, FindEmissions, MovePartons,
                  InsertPartons, CopyStore, CountShoweredRows, WriteShowered, StartVariations, VaryScales,
                  WriteVariedInfo, LoadSystems, FindSystemEmissions, VarySystemScales, FindBeamMomenta,
                  InsertAtBeams, SumSystems, WriteSystems)

#include "Core/Compute/ExportKernels.h"
#include "Core/Seeding/detail/ChoiceKernels.h"
#include "Core/Seeding/detail/DoubletKernels.h"
#include "Core/Seeding/detail/ExtensionKernels.h"
#include "Core/Seeding/detail/StripKernels.h"

using namespace bt::detail;

BT_EXPORT_KERNELS(FlagSeedingHits, MakePoints, FindPointCells, PlacePoints, CrossStrips, FindDoubletWindows,
                  ListDoublets, TestDoublets, ExtendStubs, BranchStubs, FlagBestOfPoint, CopyStubs,
                  ClaimSeedHits, JudgeSeeds, CountSeedHits, ListSeedHits, ListLandmarks)

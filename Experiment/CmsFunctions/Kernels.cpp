#include "Core/Compute/ExportKernels.h"
#include "Experiment/CmsFunctions/detail/DuplicateKernels.h"
#include "Experiment/CmsFunctions/detail/PartitionKernels.h"
#include "Experiment/CmsFunctions/detail/SeedCleaningKernels.h"

using namespace bt::cms;

BT_EXPORT_KERNELS(PartitionByCrossings, PartitionByExit, ScoreCandidates, FilterTracks, FindDirections,
                  ChainRows, TrimChains, RankSeeds, JudgeSeeds, SettleSeeds, RankTracks, DropDuplicates)

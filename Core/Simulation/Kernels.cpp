#include "Core/Compute/ExportKernels.h"
#include "Core/Simulation/detail/GroupKernels.h"
#include "Core/Simulation/detail/GunKernel.h"
#include "Core/Simulation/detail/TrackerKernels.h"

using namespace bt::detail;

BT_EXPORT_KERNELS(ShootParticles, FollowParticles, MakeNoise, CountCells, ChooseBuckets, WriteHits, TakeEvery,
                  FindOwners, SizeGroups, FillGroups, PackGroups, LookUp)

#include "Core/Compute/ExportKernels.h"
#include "Core/Simulation/detail/GroupKernels.h"
#include "Core/Simulation/detail/GunKernel.h"
#include "Core/Simulation/detail/MinimumBiasKernel.h"
#include "Core/Simulation/detail/OverlayKernel.h"
#include "Core/Simulation/detail/SortKernels.h"
#include "Core/Simulation/detail/TrackerKernels.h"

using namespace bt::detail;

BT_EXPORT_KERNELS(ShootParticles, MakeMinimumBias, OverlayCollisions, FindDaughters, FollowParticles,
                  MakeNoise, CountCells, ChooseBuckets, WriteHits, TakeEvery, FindOwners, SizeGroups,
                  FillGroups, PackGroups, LookUp)

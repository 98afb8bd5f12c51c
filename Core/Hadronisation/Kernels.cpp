#include "Core/Compute/ExportKernels.h"
#include "Core/Hadronisation/detail/FissionKernels.h"
#include "Core/Hadronisation/detail/FormationKernels.h"
#include "Core/Hadronisation/detail/PartonKernels.h"
#include "Core/Hadronisation/detail/RecordKernels.h"

using namespace bt::detail;

BT_EXPORT_KERNELS(CountPartons, ListPartons, PreparePartons, FitChains, FitSystems, SplitGluons, FormClusters,
                  ReconnectClusters, SplitClusters, CopyClusters, CountClusters, OrderClusters, ChoosePairs,
                  ChooseSingles, FitSingles, DecayClusters, CountHadrons, CollectHadrons, ReviewEvents,
                  WriteHadrons)

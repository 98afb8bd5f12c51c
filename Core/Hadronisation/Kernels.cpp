#include "Core/Compute/ExportKernels.h"
#include "Core/Hadronisation/detail/FissionKernels.h"
#include "Core/Hadronisation/detail/HadronKernels.h"
#include "Core/Hadronisation/detail/PartonKernels.h"
#include "Core/Hadronisation/detail/RecordKernels.h"

using namespace bt::detail;

BT_EXPORT_KERNELS(CountPartons, ListPartons, PreparePartons, SplitGluons, PairEnds, FormClusters, DrawFission,
                  SplitClusters, CopyClusters, OpenChannels, TryPairs, DrawHadronMasses, SettleSingleHadrons,
                  DecayClusters, CollectHadrons, ReviewEvents, WriteHadrons)

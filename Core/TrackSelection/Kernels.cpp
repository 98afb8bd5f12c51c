#include "Core/Compute/ExportKernels.h"
#include "Core/TrackSelection/detail/ChainKernels.h"
#include "Core/TrackSelection/detail/FitKernel.h"
#include "Core/TrackSelection/detail/SelectionKernels.h"

using namespace bt::detail::selection;

BT_EXPORT_KERNELS(LinkLists, CountKeptHits, PlaceTracks, PlaceListEnds, CopyTracks, CopyMask, MarkUsedHits,
                  ClaimTrackHits, FindDuplicates, PackListedHits, ListSites, KeyBySites, FitToPerigee,
                  RejectOutliers, FindFeatures, ScoreByTrees, ApplyCuts, CopyScores)

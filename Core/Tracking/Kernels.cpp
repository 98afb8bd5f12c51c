#include "Core/Compute/ExportKernels.h"
#include "Core/Tracking/detail/FitKernels.h"
#include "Core/Tracking/detail/HitKernels.h"
#include "Core/Tracking/detail/OutputKernels.h"
#include "Core/Tracking/detail/RetryKernels.h"
#include "Core/Tracking/detail/SearchKernels.h"
#include "Core/Tracking/detail/SeedKernels.h"
#include "Core/Tracking/detail/StandardKernels.h"

using namespace bt::detail;

BT_EXPORT_KERNELS(FindHitCells, PackHits, LinkHits, LoadSeeds, FindSeedKeys, PickEvery, PlaceSeeds,
                  StartCandidates, SearchLayer, ListOptions, RankRivals, TakeOptions, TakeWinners, TraceHits,
                  MarkUsers, KeepContestedSeeds, OfferToYield, AdoptRetries, GuessFromHits, FitHits, MarkKept,
                  PickAt, WriteHitLists, WriteTracks, WriteSeeds, ScoreLinearly, PartitionByEta,
                  KeepLongTracks, ClaimHits, DropOutclaimed)

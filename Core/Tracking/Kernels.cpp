#include "Core/Compute/ExportKernels.h"
#include "Core/Tracking/detail/BackwardKernels.h"
#include "Core/Tracking/detail/FitKernels.h"
#include "Core/Tracking/detail/HitKernels.h"
#include "Core/Tracking/detail/LayerKernel.h"
#include "Core/Tracking/detail/MergeKernels.h"
#include "Core/Tracking/detail/OutputKernels.h"
#include "Core/Tracking/detail/RetryKernels.h"
#include "Core/Tracking/detail/SearchKernels.h"
#include "Core/Tracking/detail/SeedKernels.h"
#include "Core/Tracking/detail/StandardKernels.h"
#include "Core/Tracking/detail/WinnerKernels.h"

using namespace bt::detail;

BT_EXPORT_KERNELS(FindHitCells, PackHits, LinkHits, LoadSeeds, FindSeedKeys, PickEvery, PlaceSeeds,
                  StartCandidates, SearchLayer, ListOptions, RankRivals, TakeOptions, RetireSeeds,
                  ListCandidates, MeasurePlan, ListRoutes, SortSeedHits, TrimTracks, OpenBackwardRoutes,
                  AddHoles, MarkUsers, KeepContestedSeeds, OfferToYield, AdoptRetries, GuessFromHits, FitHits,
                  MarkKept, PickAt, WriteHitLists, WriteTracks, WriteSeeds, ScoreLinearly, PartitionByEta,
                  KeepLongTracks, ClaimHits, DropOutclaimed, FlagFinalists, DraftFinalists, ChainDonors,
                  InheritHits, MoveToMergedHits)

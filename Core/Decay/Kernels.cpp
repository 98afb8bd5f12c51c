#include "Core/Compute/ExportKernels.h"
#include "Core/Decay/detail/ChoiceKernels.h"
#include "Core/Decay/detail/DaughterKernels.h"
#include "Core/Decay/detail/ListKernels.h"
#include "Core/Decay/detail/ParentKernels.h"
#include "Core/Decay/detail/PartonicKernels.h"
#include "Core/Decay/detail/RecordKernels.h"

using namespace bt::detail::cascade;

BT_EXPORT_KERNELS(PlantRoots, ReadQuads, FindParents, RepeatParents, ChooseModes, DecayToPairs, DecayToTwo,
                  DecayToThree, DecayToMany, DrawPartons, CountPartons, ListPartons, CountHadrons,
                  CollectHadrons, KeepFinal, CountInputRows, PlaceInputRows, PlaceDaughters, WriteLabels,
                  WriteQuads, ExpandEntries, FlagPartonic, ReadEvents, ClaimRows, PickDecays,
                  MoveRecords<int>, MoveRecords<bt::Packed<int>>, MoveRecords<bt::Packed<double>>)

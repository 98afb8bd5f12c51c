#include "Core/Compute/ExportKernels.h"
#include "Core/Decay/detail/ChoiceKernels.h"
#include "Core/Decay/detail/DaughterKernels.h"
#include "Core/Decay/detail/PartonicKernels.h"
#include "Core/Decay/detail/RecordKernels.h"

using namespace bt::detail::cascade;

BT_EXPORT_KERNELS(FindUnstableRows, PlantRoots, FlagUnstableNodes, ChooseModes, FlyToDecay, DecayToOne,
                  DecayToPair, DecayToTwo, DecayToThree, DecayToMany, FlagPartonic, PickDecays, DrawPartons,
                  CountPartons, ListPartons, CountHadrons, CollectHadrons, WithdrawDecays, PlaceInputRows,
                  PlaceRoots, PlaceNewNodes, NameVertices, WriteRows, MoveRecords<int>,
                  MoveRecords<bt::Packed<int>>, MoveRecords<bt::Packed<double>>)

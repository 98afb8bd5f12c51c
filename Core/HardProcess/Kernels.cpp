#include "Core/Compute/ExportKernels.h"
#include "Core/HardProcess/detail/EventKernels.h"
#include "Core/HardProcess/detail/PointKernels.h"
#include "Core/HardProcess/detail/TrialKernels.h"
#include "Core/HardProcess/detail/WeightKernels.h"

using namespace bt::detail;

BT_EXPORT_KERNELS(ChooseScales, RunCoupling, FinishWeights, DrawTrials, JudgeTrials, TakeFirstAccepted,
                  ChooseMembers, WritePartons, WriteEventInfo, WriteVariation, TakeUserPoints,
                  PlaceUserPoints, SumWeights)

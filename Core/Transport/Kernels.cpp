#include "Core/Compute/ExportKernels.h"
#include "Core/Transport/detail/DepositKernels.h"
#include "Core/Transport/detail/InteractionKernel.h"
#include "Core/Transport/detail/LeptonKernels.h"
#include "Core/Transport/detail/LeptonNavigation.h"
#include "Core/Transport/detail/PhotonKernels.h"
#include "Core/Transport/detail/PoolKernels.h"
#include "Core/Transport/detail/ProductKernels.h"

BT_EXPORT_KERNELS(bt::transport::SurveyEvents, bt::transport::StartPrimaries, bt::transport::StartHanded,
                  bt::transport::BeginRound, bt::transport::NumberSlots, bt::transport::CopyRecords,
                  bt::transport::PlanSteps, bt::transport::FlyLeptons, bt::transport::FinishSteps,
                  bt::transport::CloseSteps, bt::transport::SettleSteps, bt::transport::StepPhotons,
                  bt::transport::FlyPhotons, bt::transport::Interact, bt::transport::MergeDeposits,
                  bt::transport::KeepDeposits, bt::transport::RankDeposits, bt::transport::RankEscapes,
                  bt::transport::MergeRuns, bt::transport::FindEventStarts, bt::transport::WriteHits,
                  bt::transport::WriteEscapes, bt::transport::WriteSums, bt::transport::WriteLayers)

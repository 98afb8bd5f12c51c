#include "Core/Compute/ExportKernels.h"
#include "Core/Transport/detail/DepositKernels.h"
#include "Core/Transport/detail/InteractionKernel.h"
#include "Core/Transport/detail/LeptonKernel.h"
#include "Core/Transport/detail/PhotonKernel.h"
#include "Core/Transport/detail/PoolKernels.h"
#include "Core/Transport/detail/ProductKernels.h"

BT_EXPORT_KERNELS(bt::transport::SurveyEvents, bt::transport::StartPrimaries, bt::transport::Admit,
                  bt::transport::NumberSlots, bt::transport::CopyRecords, bt::transport::StepLeptons,
                  bt::transport::StepPhotons, bt::transport::Interact, bt::transport::MergeDeposits,
                  bt::transport::KeepDeposits, bt::transport::RankDeposits, bt::transport::RankEscapes,
                  bt::transport::MergeRuns, bt::transport::FindEventStarts, bt::transport::WriteHits,
                  bt::transport::WriteEscapes, bt::transport::WriteSums, bt::transport::WriteLayers)

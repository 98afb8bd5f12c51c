#include "Core/Compute/ExportKernels.h"
#include "Core/Lep/detail/BinKernels.h"
#include "Core/Lep/detail/RecordKernels.h"

using namespace bt::detail;

BT_EXPORT_KERNELS(ClassifyRows, ReadRecords, BinTracks, BinEvents)
